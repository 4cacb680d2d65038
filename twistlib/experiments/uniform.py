"""The prompts on which uniform decoding is tested. It was tuned on none of them."""

import pandas as pd

from twistlib import corpora
from twistlib.datasets import Excerpt
from twistlib.errors import check_choice
from twistlib.experiments.generation import uctg_distinct

TUNED_ON = 40  # the first UCTG prompts of the shuffle


def uctg_held_out() -> pd.DataFrame:
    """The UCTG paper's distinct prompts in a fixed random order, each with its `Human` text."""
    return uctg_distinct().sample(frac=1, random_state=0)[TUNED_ON:]


def elg_in_turns() -> pd.DataFrame:
    """ELG's texts in a fixed random order that takes each `level` in turn."""
    texts = corpora.elg().drop_duplicates("prompt").sample(frac=1, random_state=0)
    turns = texts.assign(turn=texts.groupby("level").cumcount()).sort_values(["turn", "level"])
    return turns.rename(columns={"continuation": "Human"})


def held_out(corpus: str, column: str, rows: int) -> Excerpt:
    """The first `rows` of a column of "uctg" or "elg", named for a `stored` call."""
    known = {"uctg": (uctg_held_out, corpora.UCTG), "elg": (elg_in_turns, corpora.ELG)}
    check_choice("corpus", corpus, known)
    return Excerpt(*known[corpus], {"column": column, "rows": rows})
