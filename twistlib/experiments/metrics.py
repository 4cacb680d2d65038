"""The metrics on human twisters and on Brown, and the ablation of `twist`."""

import pandas as pd

from twistlib import corpora
from twistlib.errors import check_at_least
from twistlib.metrics import score
from twistlib.metrics.twist import Recipe, twist
from twistlib.results import step
from twistlib.text import words

ABLATIONS = {
    "the full score": Recipe(),
    "no onsets": Recipe(onset=0),
    "no vowels or rhymes": Recipe(vowel=0, rhyme=0),
    "no clusters or runs": Recipe(cluster=0, run=0),
    "no single consonants": Recipe(consonant=0),
    "onsets alone": Recipe(vowel=0, rhyme=0, cluster=0, run=0, consonant=0),
    "no families of sounds": Recipe(families=False),
    "no refrains": Recipe(refrain=0),
    "function words in full": Recipe(function_word=1),
    "adjacent words only": Recipe(reach=1),
}


def long_sentences(size: int) -> pd.Series:
    """The first sentences of Brown that have 25 words or more: the paper takes 602 such."""
    check_at_least(1, size=size)
    brown = corpora.brown()
    return brown[brown.map(_length) >= 25].head(size)


def matched_texts(size: int, seed: int) -> pd.DataFrame:
    """Up to `size` human twisters, each with a Brown sentence of as many words, a row a text.

    Every third row of both corpora is the `part` that was held out when `twist` was designed.
    """
    check_at_least(1, size=size)
    sides = [corpora.twistlist().query("clean").twister, corpora.brown()]
    twisters, prose = (_shuffled(side, seed) for side in sides)
    keys = ["part", "length", "turn"]
    twisters = twisters.merge(prose[keys]).head(size)
    sources = {"Human twisters": twisters, "Brown": twisters[keys].merge(prose)}
    table = pd.concat(sources, names=["source", "pair"]).reset_index()
    return table[["source", "pair", "part", "row", "text"]]


def _shuffled(texts: pd.Series, seed: int) -> pd.DataFrame:
    table = texts.sample(frac=1, random_state=seed).rename("text").reset_index()
    table["part"] = (table.row % 3 == 2).map({True: "held out", False: "tuning"})
    table["length"] = table.text.map(_length)
    return table.assign(turn=table.groupby(["part", "length"]).cumcount())


def _length(text: str) -> int:
    return len(words(text))


def _without_texts(table: pd.DataFrame) -> pd.DataFrame:
    narrow = dict.fromkeys(table.select_dtypes(float), "float32")
    return table.drop(columns="text").astype(narrow)


@step(files=corpora.BROWN)
def score_brown(size: int = 602) -> pd.DataFrame:
    """The scores of Brown's first long sentences, by row."""
    return _without_texts(score(long_sentences(size)))


@step(files=corpora.TWISTLIST + corpora.BROWN)
def score_matched(size: int = 1912, seed: int = 0) -> pd.DataFrame:
    """The scores of human twisters and of Brown sentences of equal length."""
    texts = matched_texts(size, seed)
    return _without_texts(texts.drop(columns="text").join(score(texts.text)))


@step(files=corpora.TWISTLIST + corpora.BROWN)
def ablate_twist(size: int = 1912, seed: int = 0) -> pd.DataFrame:
    """The `twist` of the held-out texts under each recipe of `ABLATIONS`."""
    texts = matched_texts(size, seed).query("part == 'held out'")
    columns = {name: texts.text.apply(twist, recipe=recipe) for name, recipe in ABLATIONS.items()}
    return _without_texts(texts.assign(**columns))
