"""The words that the beam search chooses from, with all that it needs to know of each."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from twistlib.decoding.twisters.grammar import CLOSED_WORDS, DETERMINER, NUMERAL, PRONOUNS
from twistlib.models.semantics import word_vectors
from twistlib.phonology import VOWELS, pronounce
from twistlib.phonology.wordclasses import MASS, NAME, PLURAL, SINGULAR, frequencies, word_classes
from twistlib.text import FUNCTION_WORDS

_MIN_FREQUENCY = 3e-7  # rarer words are strange to most readers
_JITTER = 0.8  # nats: the spread of the noise that a seed gives each word


class Words(NamedTuple):
    """A table by spelling, and a vector for each row: zero for a word that bears on no topic."""

    table: pd.DataFrame
    vectors: np.ndarray

    def where(self, mask: Any) -> Words:
        """The rows where the mask is true."""
        return Words(self.table[np.asarray(mask)], self.vectors[np.asarray(mask)])

    def jittered(self, seed: int) -> Words:
        """The same words, each with a random amount added to its `bias`."""
        noise = np.random.default_rng(seed).normal(0, _JITTER, len(self.table))
        return Words(self.table.assign(bias=self.table.bias + noise), self.vectors)

    def on_sounds(self, sounds: tuple[str, str], own: Words) -> Words:
        """The function words, the words on two sounds, and every form of the `own` words."""
        table = self.table
        kept = table.initial.isin(sounds) | ~table.content | table.lemma.isin(own.table.lemma)
        return self.where(kept).joined(own)

    def joined(self, other: Words) -> Words:
        """These words and the other's, whose rows replace those with the same spelling."""
        if other.table.empty:
            return self
        own = self.where(~self.table.index.isin(other.table.index))
        return Words(pd.concat([own.table, other.table]), np.vstack([own.vectors, other.vectors]))


def describe(words: Iterable[str], vectors: np.ndarray) -> Words:
    """Pronounceable words with their classes and sounds.

    No word is yet `required`, has a `bias` (nats added to its score), or has a `place` to keep.
    """
    columns = ["word", "classes", "lemma", "frequency", "syllables", "initial", "opening", "rhyme"]
    table = pd.DataFrame(map(_row, words), columns=columns).set_index("word")
    table["content"] = np.array([word.lower() not in FUNCTION_WORDS for word in table.index], bool)
    return Words(
        table.assign(required=False, bias=0.0, place=np.nan),
        vectors * table.content.to_numpy()[:, None],
    )


def _row(word: str) -> tuple[Any, ...]:
    plain, said = word.lower(), pronounce(word)
    classes, lemma = word_classes().get(word, (_guess_classes(word), plain.removesuffix("'s")))
    vowel = next((place for place, sound in enumerate(said.phonemes) if sound in VOWELS), 0)
    return (
        word,
        CLOSED_WORDS.get(word, classes),
        lemma,
        frequencies().get(plain, _MIN_FREQUENCY),
        said.syllables,
        said.phonemes[0],
        " ".join(said.phonemes[1 : vowel + 1]),  # the opening, shared by "sea" and "sheep"
        " ".join(said.phonemes[vowel:]),  # the rhyme, shared by "sells" and "shells"
    )


def _guess_classes(word: str) -> str:
    if word.lower() in FUNCTION_WORDS:
        return PRONOUNS.get(word, "")  # the grammar has no place for the others
    if word[0].isdigit():
        return NUMERAL
    if word.endswith("'s"):
        return DETERMINER
    if not word.islower():
        return NAME
    return PLURAL if word.endswith("s") else SINGULAR + MASS


@cache
def vocabulary() -> Words:
    """The lexicon's familiar words, and the grammar's own."""
    known, vectors = word_vectors()
    places = {
        word: place
        for place, word in enumerate(known)
        if word in word_classes() and frequencies().get(word, 0) >= _MIN_FREQUENCY
    }
    familiar = describe(places, vectors[list(places.values())])
    closed = describe(CLOSED_WORDS, np.zeros((len(CLOSED_WORDS), vectors.shape[1]), np.float32))
    return familiar.where(familiar.table.content).joined(closed)
