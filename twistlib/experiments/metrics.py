"""Human twisters beside ordinary prose of the same length, for the two chapters on metrics."""

import pandas as pd

from twistlib import corpora
from twistlib.errors import check_at_least
from twistlib.metrics import score
from twistlib.results import step
from twistlib.text import words


def matched_texts(size: int, seed: int) -> pd.DataFrame:
    """Up to `size` human twisters, each with a Brown sentence of as many words.

    Returns a row a text: `source`, `pair`, `part`, its `row` in its corpus, and `text`. Every third
    row of both corpora is the `part` that was "held out" when `twist` was designed.
    """
    check_at_least(1, size=size)
    sides = [corpora.twistlist().query("clean").twister, corpora.brown()]
    twisters, prose = (_shuffled(side, seed) for side in sides)
    keys = ["part", "length", "turn"]  # the nth twister of a length meets the nth such sentence
    twisters = twisters.merge(prose[keys]).head(size)
    sources = {"Human twisters": twisters, "Brown": twisters[keys].merge(prose)}
    table = pd.concat(sources, names=["source", "pair"]).reset_index()
    return table[["source", "pair", "part", "row", "text"]]


def _shuffled(texts: pd.Series, seed: int) -> pd.DataFrame:
    table = texts.sample(frac=1, random_state=seed).rename("text").reset_index()
    table["part"] = (table.row % 3 == 2).map({True: "held out", False: "tuning"})
    table["length"] = table.text.map(lambda text: len(words(text)))
    return table.assign(turn=table.groupby(["part", "length"]).cumcount())


@step(files=corpora.TWISTLIST + corpora.BROWN)
def score_matched(size: int = 1912, seed: int = 0) -> pd.DataFrame:
    """The rows of `matched_texts` with the columns of `score`, and without the texts."""
    texts = matched_texts(size, seed)
    table = texts.drop(columns="text").join(score(texts.text).drop(columns="text"))
    return table.astype(dict.fromkeys(table.select_dtypes(float), "float32"))
