"""UCTG's tests of prose against its twisters, and against other prose. Records hold no text."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from twistlib import corpora
from twistlib.complexity import uniformity
from twistlib.complexity.uniformity.calibrated import FEWEST_PROMPTS
from twistlib.complexity.uniformity.pairs import filled, log, measure, stack
from twistlib.complexity.uniformity.windows import FEWEST_WORDS
from twistlib.errors import check_choice
from twistlib.experiments.uctg_published import COMPARISONS
from twistlib.metrics import score
from twistlib.phonology import norms
from twistlib.results import step
from twistlib.text import words

PAPER, WHOLE, WINDOWS, LONG = (
    "The paper's",
    "Paired, whole texts",
    "Calibrated",
    "Calibrated, longer pairs",
)
CONTROLS = OTHER, SHORTER = "Other prose", "Shorter prose"

_KEPT = ["feature", "family", "prompt_mean", "continuation_mean", "effect", "low", "high", "p"]


@step(files=norms.FILES)
def twisting(prose: pd.Series, twisted: pd.Series) -> pd.DataFrame:
    """Each of the four tests on prose and what a system made of it, matched by index.

    Beside the verdicts stand the `pairs` tested and the `words` of their windows. `attrs` holds
    the median lengths, the mean `twist` of each side, and the share of texts `copied` unchanged.
    """
    pairs = filled(pd.DataFrame({"prompt": prose, "continuation": twisted}).fillna(""))
    before, after = score(pairs.prompt), score(pairs.continuation)
    table = _verdicts(pairs)
    table.attrs = {
        "prose_words": before.words.median(),
        "words": after.words.median(),
        "prose_twist": before.twist.mean(),
        "twist": after.twist.mean(),
        "copied": (pairs.prompt.map(words) == pairs.continuation.map(words)).mean(),
    }
    return table


@step(files=corpora.TWISTLIST + norms.FILES)
def twisting_by_people(prose: pd.Series) -> pd.DataFrame:
    """The same against the human twisters of the prose's TwistList rows."""
    return twisting.__wrapped__(prose, corpora.twistlist().twister[prose.index])  # type: ignore[attr-defined]


@step(files=corpora.TWISTLIST + norms.FILES)
def twisting_control(prose: pd.Series, control: str, seeds: int) -> pd.DataFrame:
    """The verdicts when nothing is twisted, for each `seed`. See `untwisted_pairs`."""
    lengths = _lengths(corpora.twistlist().twister[prose.index])
    tables = []
    for seed in range(seeds):
        pairs = untwisted_pairs(prose, lengths, control, seed)
        before, after = (_lengths(pairs[side]).median() for side in pairs)
        tables.append(_verdicts(pairs).assign(seed=seed, prose_words=before, other_words=after))
    table = pd.concat(tables, ignore_index=True)
    return table.drop(columns=["prompt_mean", "continuation_mean", "low", "high"])


def untwisted_pairs(prose: pd.Series, lengths: pd.Series, control: str, seed: int) -> pd.DataFrame:
    """Pairs of different prose texts, none used twice.

    `OTHER` pairs them all at random. `SHORTER` takes a random third, and gives each the text
    among the rest whose length is nearest that of its own twister, which `lengths` holds.
    """
    check_choice("control", control, CONTROLS)
    shuffled = prose.sample(frac=1, random_state=seed)
    size = len(prose) // (2 if control == OTHER else 3)
    first, rest = shuffled.iloc[:size], shuffled.iloc[size:]
    partners = list(rest.index[:size])
    if control == SHORTER:
        free = _lengths(rest)
        for place, wanted in enumerate(lengths[first.index]):
            partners[place] = (free - wanted).abs().idxmin()
            free = free.drop(partners[place])
    return pd.DataFrame({"prompt": list(first), "continuation": list(rest[partners])})


def _verdicts(pairs: pd.DataFrame) -> pd.DataFrame:
    norms.require()
    values = measure({"": pairs})
    sides = values.loc[pairs.prompt], values.loc[pairs.continuation]
    paper = uniformity.paper_verdicts(stack({"": uniformity.welch_test(*sides)}), COMPARISONS)
    whole = stack({"": uniformity.paired_test(*sides, pairs.prompt)})
    long = pairs[pairs.apply(_lengths).min(axis="columns") >= FEWEST_WORDS]
    tests = {
        PAPER: paper.assign(pairs=len(pairs)),
        WHOLE: uniformity.calibrated_verdicts(whole).assign(pairs=len(pairs)),
        WINDOWS: _calibrated(pairs),
    }
    if len(long) >= FEWEST_PROMPTS:
        tests[LONG] = _calibrated(long, FEWEST_WORDS)
    table = pd.concat(tests, names=["test"]).reset_index("test").reset_index(drop=True)
    table = table[["test", *_KEPT, "verdict", "pairs", "words"]]
    return table.astype(dict.fromkeys(table.select_dtypes(float), np.float32))


def _calibrated(pairs: pd.DataFrame, length: int | None = None) -> pd.DataFrame:
    with _without_warnings():
        table = uniformity.uctg(pairs.prompt, pairs.continuation, words=length)
    return table.assign(pairs=len(pairs))


@contextmanager
def _without_warnings() -> Iterator[None]:
    """`uctg` warns of short windows, which the table's `words` shows."""
    log.disabled = True
    try:
        yield
    finally:
        log.disabled = False


def _lengths(texts: pd.Series) -> pd.Series:
    return texts.map(words).map(len)
