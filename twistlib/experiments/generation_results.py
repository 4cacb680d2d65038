"""UCTG on generated continuations, beside those that their prompts came with.

`written` has a column of texts for each system, and the rows of `given_texts(pairs)` as its index.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from twistlib import corpora, text
from twistlib.complexity import features
from twistlib.complexity.uniformity import match_lengths, uctg
from twistlib.complexity.uniformity.calibrated import normal_scores
from twistlib.complexity.uniformity.cleaning import strip
from twistlib.complexity.uniformity.pairs import measure
from twistlib.experiments.generation import given_texts
from twistlib.experiments.uctg_published import COMPARISONS
from twistlib.metrics.resampling import DRAWS, interval
from twistlib.phonology import norms
from twistlib.results import step

WINDOW = 38  # words, for every system alike: the length of the shortest released prompt, cleaned
PLACINGS = 3  # of the windows

_ESTIMATES = ["prompt_mean", "continuation_mean", "effect", "low", "high", "p"]


def cleaned(written: pd.DataFrame, pairs: Path | None = None) -> pd.DataFrame:
    """`prompt` and every system, on one line and in letters and `!,.?`, as the released ones."""
    texts = given_texts(pairs).join(written, how="right")
    return texts.map(lambda passage: strip(" ".join(passage.split())))


@step(files=corpora.UCTG + norms.FILES)
def generation_verdicts(
    written: pd.DataFrame, protocol: str, pairs: Path | None = None
) -> pd.DataFrame:
    """A protocol's result for each `system` and `feature`. The paper's keeps its own level."""
    norms.require()
    texts = cleaned(written, pairs)
    options = {"comparisons": COMPARISONS} if protocol == "paper" else {"words": WINDOW}
    table = uctg(texts.pop("prompt"), texts, protocol, **options)  # type: ignore[arg-type]
    kept = table.filter(["system", "feature", "family", *_ESTIMATES, "verdict", "margin"])
    return kept.astype(dict.fromkeys(_ESTIMATES, "float32"))


@step(files=corpora.UCTG + norms.FILES)
def generation_sizes(
    written: pd.DataFrame, pairs: Path | None = None, commas: bool = True, seed: int = 0
) -> pd.DataFrame:
    """Each system's median absolute calibrated effect: in row 0, and then on resampled prompts.

    All systems share each draw, so the difference of two columns is a paired bootstrap. The `seed`
    places the windows. Without `commas`, the same windows are measured with those taken out, for
    the `written` systems alone.
    """
    norms.require()
    texts = cleaned(written, pairs)
    asked, size = list(texts.pop("prompt")), len(texts)
    windows = {name: match_lengths(asked, list(texts[name]), WINDOW, seed) for name in texts}
    if not commas:
        windows = {name: windows[name].replace(",", "", regex=True) for name in written}
    values = measure(windows)
    drawn = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), DRAWS)
    weights, sizes = np.vstack([np.ones(size), drawn]), {}
    for name, table in windows.items():
        sides = np.stack([values.loc[table.prompt], values.loc[table.continuation]])
        shifts = np.column_stack([_shifts(feature) for feature in sides.transpose(2, 0, 1)])
        counts = pd.DataFrame(weights @ np.isfinite(shifts))
        sizes[name] = (weights @ np.nan_to_num(shifts) / counts).abs().median(axis="columns")
    return pd.DataFrame(sizes, dtype="float32")


def _shifts(sides: np.ndarray) -> np.ndarray:
    """Each pair's difference in one feature, on the calibrated protocol's scale, or NaN."""
    defined = np.isfinite(sides).all(axis=0)
    values, shifts = sides[:, defined].ravel(), np.full(len(defined), np.nan)
    if defined.sum() > 1 and np.ptp(values):
        before, after = normal_scores(values, np.ones(len(values))).reshape(2, -1)
        shifts[defined] = after - before
    return shifts


def mean_sizes(
    written: pd.DataFrame, pairs: Path | None = None, commas: bool = True
) -> pd.DataFrame:
    """`generation_sizes`, averaged over `PLACINGS` seeds so that no one set of windows decides."""
    tables = [generation_sizes(written, pairs, commas, seed) for seed in range(PLACINGS)]
    return pd.concat(tables).groupby(level=0).mean()


def size_intervals(sizes: pd.DataFrame, less: str = "") -> pd.DataFrame:
    """By system, from `generation_sizes`: `value`, `low` and `high`, or those `less` one's."""
    drawn = sizes.sub(sizes[less], axis="index") if less else sizes
    low, high = drawn[1:].quantile([0.025, 0.975]).to_numpy()
    return pd.DataFrame({"value": drawn.iloc[0], "low": low, "high": high})


@step(files=corpora.UCTG)
def generation_profile(written: pd.DataFrame, pairs: Path | None = None) -> pd.DataFrame:
    """By `system` and `row`, the prompts too: each cleaned text's `words`, `commas` and `grade`."""
    texts = cleaned(written, pairs).rename_axis(columns="system").unstack()
    grade = features(texts, names="flesch_kincaid_grade").flesch_kincaid_grade.astype("float32")
    counts = {"words": texts.map(text.words).map(len), "commas": texts.str.count(",")}
    return pd.DataFrame(counts).assign(grade=grade)


def mean_intervals(table: pd.DataFrame, less: str = "") -> pd.DataFrame:
    """By column: its mean `value` from `low` to `high`, or that of its rows `less` one column's."""
    values = table.sub(table[less], axis="index") if less else table
    rows = {name: interval(column) for name, column in values.items()}
    return pd.DataFrame(rows, ["value", "low", "high"]).T
