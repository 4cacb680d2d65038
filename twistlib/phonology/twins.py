"""Near twins: words whose phonemes differ in at most half their places, as brake, broke, black."""

from collections.abc import Sequence
from math import nan

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from twistlib.phonology.inventory import PHONEMES, VOWELS
from twistlib.phonology.pronunciation import pronounce
from twistlib.text import words as words_of

TWIN_DISTANCE = 0.5
_MIN_PHONEMES = 3  # nearly any two shorter words are twins

_LETTERS = {sound: chr(ord("A") + place) for place, sound in enumerate(PHONEMES)}


def twin_distances(words: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """For each word and each other word, the share of their phonemes that an edit must change."""
    rows, columns = (
        ["".join(_LETTERS[sound] for sound in pronounce(word).phonemes) for word in group]
        for group in (words, others)
    )
    return cdist(rows, columns, scorer=Levenshtein.normalized_distance)


def near_twin_share(text: str) -> float:
    """How much of a text consists of near twins.

    Args:
        text: Any text. Only its words of three phonemes or more count.

    Returns:
        The share of those words that have a near twin among them, from 0 to 1, or NaN if there are
        none. A word that sounds the same is no twin.

    Example:
        >>> near_twin_share("Black bricks break windows.")
        0.75
    """
    found = [word for word in words_of(text) if len(pronounce(word).phonemes) >= _MIN_PHONEMES]
    if not found:
        return nan
    distances = twin_distances(found, found)
    return float(((distances > 0) & (distances <= TWIN_DISTANCE)).any(axis=1).mean())


def onset(word: str) -> tuple[str, ...]:
    """The consonants before a word's first vowel: ("S", "T", "R") for "street"."""
    sounds = pronounce(word).phonemes
    return sounds[: next((at for at, sound in enumerate(sounds) if sound in VOWELS), len(sounds))]


def contrast(word: str, other: str) -> tuple[str, str, str] | None:
    """The two sounds that tell a minimal pair apart, and their place: initial, medial or final.

    None if the words differ in any other way than by one sound.
    """
    first, second = pronounce(word).phonemes, pronounce(other).phonemes
    if len(first) != len(second):
        return None
    places = [at for at, sound in enumerate(first) if sound != second[at]]
    if len(places) != 1:
        return None
    (at,) = places
    return first[at], second[at], {0: "initial", len(first) - 1: "final"}.get(at, "medial")
