"""The benchmark's inputs: distinct rows, from Brown's sentences of under 25 words."""

from collections.abc import Callable
from functools import cache
from random import Random
from string import ascii_lowercase

import pandas as pd

from twistlib import corpora
from twistlib.errors import InputError
from twistlib.phonology import lexicon
from twistlib.text import content_words, words
from twistlib.wordlists import is_offensive

OPENING = 6  # words


@cache
def _sentences() -> pd.Series:
    brown = corpora.brown().drop_duplicates().sample(frac=1, random_state=0)
    return brown[brown.map(lambda text: len(words(text))).between(1, 24)]


def _openings() -> pd.Series:
    return _sentences().map(lambda text: " ".join(text.split()[:OPENING]))


def _pairs() -> pd.DataFrame:
    texts = _openings().drop_duplicates()
    return pd.DataFrame(
        zip(texts[::2], texts[1::2], strict=False), columns=["text", "continuation"]
    )


def _topics() -> pd.Series:
    usable = ([word for word in content_words(text) if word in lexicon()] for text in _sentences())
    return pd.Series([" ".join(found[-2:]) for found in usable if len(found) > 1])


def _short_sentences() -> pd.Series:
    plain = _sentences()[_sentences().str.fullmatch(r"[A-Z][a-z]*( [a-z]+){3,6}\.")]
    return plain[plain.map(lambda text: len(content_words(text)) > 1 and not is_offensive(text))]


def _unknown_words() -> pd.Series:
    draw = Random(0).choices
    made = ["".join(draw(ascii_lowercase, k=8)) for _ in range(30_000)]
    return pd.Series([" ".join(made[start : start + 5]) for start in range(0, len(made), 5)])


INPUTS: dict[str, Callable[[], pd.Series | pd.DataFrame]] = {
    "sentences": _sentences,
    "openings": _openings,
    "pairs": _pairs,
    "topics": _topics,
    "short sentences": _short_sentences,
    "unknown words": _unknown_words,
}


def inputs(kind: str, count: int) -> pd.DataFrame:
    """So many different items, in a column `text`; a pair also has a `continuation`."""
    found = INPUTS[kind]().drop_duplicates()
    if count > len(found):
        raise InputError(f"there are {len(found):,} {kind} to time; cannot take {count:,}")
    return (found.to_frame("text") if isinstance(found, pd.Series) else found).head(count)
