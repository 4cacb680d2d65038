"""The features of the UCTG paper's texts: ours, the authors', and how far the two agree."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from twistlib import corpora
from twistlib.complexity import catalogue, features
from twistlib.datasets import fetch
from twistlib.phonology import norms
from twistlib.results import in_parts, step
from twistlib.text import Texts, words

SYSTEMS = ("prompt", *corpora.UCTG_SYSTEMS.values())
RELEASED = {
    system: f"uctg/{column}.csv"
    for column, system in ({"prompt": "prompt"} | corpora.UCTG_SYSTEMS).items()
}
AOA_ALL_WORDS = "aoa_kuperman_all_words"

EXAMPLES = (
    "The dog ran to the river. The dog saw a big fish. The fish swam away, and the dog went home.",
    "Although the retriever had ventured towards the estuary, it hesitated when an enormous "
    "sturgeon surfaced nearby. Its owner, who was visiting from Lisbon, eventually abandoned the "
    "expedition.",
)


@step(files=norms.FILES)
def example_features(texts: Sequence[str] = EXAMPLES) -> pd.DataFrame:
    """All the features of a few texts."""
    return _all_features(texts)


def _all_features(texts: Texts) -> pd.DataFrame:
    norms.require()
    return features(texts).astype("float32")


@step(files=corpora.UCTG + norms.FILES)
def uctg_features(rows: int | None = None) -> pd.DataFrame:
    """Our 160 features of the released texts, or of their first rows, by `row` and `system`."""
    texts = corpora.uctg_texts()[list(SYSTEMS)][:rows].reset_index()
    long = texts.melt("row", var_name="system", value_name="text")
    distinct = long.text.drop_duplicates()
    values = in_parts(distinct, _all_features, 2_000).set_axis(distinct)
    return long.join(values, on="text").drop(columns="text")


def released_features(system: str) -> pd.DataFrame:
    """The authors' LingFeat values for the prompts or for one system, under our feature names."""
    codes = catalogue().lingfeat_code
    return pd.read_csv(fetch(RELEASED[system]))[codes].set_axis(codes.index, axis="columns")


@step(files=RELEASED.values(), after=[uctg_features])
def released_agreement(rows: int | None = None) -> pd.DataFrame:
    """By `system` and `feature`: the `spearman` of our values with the authors', and summaries.

    `AOA_ALL_WORDS` is one more feature, Kuperman's age with function words left in.
    """
    ours, texts = uctg_features(rows).set_index(["system", "row"]), corpora.uctg_texts()[:rows]
    ages = pd.Series(norms.age_of_acquisition())
    tables = {}
    for system in SYSTEMS:
        our, their = ours.loc[system], released_features(system)[:rows]
        each_word = texts[system].str.lower().map(words).explode()
        our = our.join(each_word.map(ages).groupby("row").mean().rename(AOA_ALL_WORDS))
        their = their.join(their.aoa_kuperman_per_word.rename(AOA_ALL_WORDS))
        varied = our.columns[(our.nunique() > 1) & (their.nunique() > 1)]
        tables[system] = pd.DataFrame(
            {
                "our_mean": our.mean(),
                "released_mean": their.mean(),
                "our_sd": our.std(),
                "released_sd": their.std(),
                "our_undefined": our.isna().mean(),
                "released_zero": (their == 0).mean(),
            }
        ).assign(spearman=our[varied].corrwith(their[varied], method="spearman"))
    return pd.concat(tables, names=["system", "feature"]).astype("float32")


def shifts(agreement: pd.DataFrame, system: str = "Human") -> pd.DataFrame:
    """How far each feature moves from the prompts to a system, in pooled standard deviations."""
    before, after = agreement.loc["prompt"], agreement.loc[system]
    moved = {
        side: (after[f"{side}_mean"] - before[f"{side}_mean"])
        / np.sqrt((after[f"{side}_sd"] ** 2 + before[f"{side}_sd"] ** 2) / 2)
        for side in ("our", "released")
    }
    return pd.DataFrame(moved).drop(AOA_ALL_WORDS)
