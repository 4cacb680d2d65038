"""The benchmark on texts whose answer is known: one author twice, and two reading levels."""

import pandas as pd

from twistlib import corpora
from twistlib.complexity.uniformity import uctg
from twistlib.experiments.uctg_published import COMPARISONS
from twistlib.experiments.uctg_splits import same_author
from twistlib.phonology import norms
from twistlib.results import in_parts, step

_ESTIMATES = ["effect", "low", "high", "p", "p_adjusted"]


def _test(prompts: pd.Series, continuations: pd.Series, protocol: str, seed: int) -> pd.DataFrame:
    norms.require()
    comparisons = COMPARISONS if protocol == "paper" else None
    table = uctg(prompts, continuations, protocol, seed=seed, comparisons=comparisons)
    kept = table.filter(["feature", "family", *_ESTIMATES, "verdict", "margin", "words"])
    return kept.astype(dict.fromkeys(_ESTIMATES, "float32")).assign(pairs=len(prompts))


@step(files=corpora.UCTG + corpora.ONESTOP + norms.FILES)
def uctg_same_author(
    corpus: str,
    order: str = "shuffled",
    split: str = "whole sentences",
    protocol: str = "calibrated",
    seeds: int = 1,
    rows: int = 0,
) -> pd.DataFrame:
    """The verdicts on two parts of each text of a corpus, for each `seed`. See `same_author`."""

    def run(part: range) -> pd.DataFrame:
        pairs = same_author(corpus, order, split, rows, seed := part[0])
        return _test(pairs.prompt, pairs.continuation, protocol, seed).assign(seed=seed)

    table = in_parts(range(seeds), run, 1).reset_index(drop=True)
    return table.assign(corpus=corpus, order=order, split=split, protocol=protocol)


@step(files=corpora.ELG + norms.FILES)
def uctg_levels(prompt_level: str = "A2", seed: int = 0) -> pd.DataFrame:
    """The prompts of one of ELG's reading levels against the continuations of each `level`."""
    levels = dict(list(corpora.elg().groupby("level")))
    prompts = levels[prompt_level].prompt
    tables = [
        _test(prompts, texts.continuation, "calibrated", seed).assign(level=level)
        for level, texts in levels.items()
    ]
    return pd.concat(tables, ignore_index=True)
