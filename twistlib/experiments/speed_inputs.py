"""The benchmark's inputs: distinct rows, from Brown's sentences of under 25 words."""

from collections.abc import Callable
from functools import cache, partial
from random import Random
from string import ascii_lowercase

import pandas as pd

from twistlib import corpora
from twistlib.errors import InputError
from twistlib.phonology import lexicon
from twistlib.text import content_words, words
from twistlib.wordlists import is_offensive

_PASSAGES = 40_000


@cache
def _sentences() -> pd.Series:
    brown = corpora.brown().drop_duplicates().sample(frac=1, random_state=0)
    return brown[brown.map(lambda text: len(words(text))).between(1, 24)]


def _passages(sentences: int) -> pd.Series:
    """The corpus is too small to fill them, so a sentence can be drawn for several."""
    draw, pool = Random(sentences).choices, list(_sentences())
    return pd.Series([" ".join(draw(pool, k=sentences)) for _ in range(_PASSAGES)])


def _pairs() -> pd.DataFrame:
    return pd.DataFrame({"text": _passages(3), "continuation": _passages(11)})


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
    "prompts": partial(_passages, 3),
    "passages": partial(_passages, 9),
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
