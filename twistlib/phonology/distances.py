"""panphon's weighted feature edit distance between phonemes.

panphon builds an object for each of its 6,000 segments, and reads its tables in the locale's
encoding. So we read the rows for English ourselves; the tests compare every pair with panphon.
"""

import csv
from collections.abc import Iterable
from functools import cache

lazy import pandas as pd

from twistlib.errors import InputError
from twistlib.phonology.inventory import INITIAL_CONSONANTS, SEGMENTS, parse_sound, parse_sounds
from twistlib.wordlists import packaged_text

_VALUES = {"+": 1, "0": 0, "-": -1}
_ENGLISH = {segment for parts in SEGMENTS.values() for segment in parts}


def _table(name: str) -> list[list[str]]:
    """The rows of one of panphon's files, its header first."""
    return list(csv.reader(packaged_text("panphon", f"panphon/data/{name}.csv").splitlines()))


def distinctive_features() -> pd.DataFrame:
    """How panphon describes each sound of English.

    Returns:
        A row for each segment, by its IPA symbol, and a column for each of panphon's features, such
        as `voi` for voiced: "+" if the sound has it, "-" if not, and "0" if it does not apply.

    Example:
        >>> distinctive_features().voi[["s", "z"]].tolist()
        ['-', '+']
    """
    header, *rows = _table("ipa_all")
    english = [row for row in rows if row[0] in _ENGLISH]
    return pd.DataFrame(english, columns=header).set_index("ipa").rename_axis(None)


@cache
def _weights() -> list[float]:
    return [float(weight) for weight in _table("feature_weights")[1]]


@cache
def segment_distances() -> dict[tuple[str, str], float]:
    """The distance between every two segments of `SEGMENTS`: their weighted feature differences."""
    features = {
        segment: [_VALUES[value] for value in values]
        for segment, *values in _table("ipa_all")
        if segment in _ENGLISH
    }
    return {
        (one, other): sum(  # the two tone features come last, and have no weight
            weight * abs(first - second)
            for weight, first, second in zip(_weights(), ones, others, strict=False)
        )
        for one, ones in features.items()
        for other, others in features.items()
    }


@cache
def distance(first: str, second: str) -> float:
    """The phonemic edit distance: how far apart two sounds are.

    Args:
        first: A phoneme, in ARPABET ("SH") or IPA ("ʃ").
        second: Another. A diphthong is aligned as its two segments.

    Returns:
        The weighted sum of the features in which they differ, 0 for the same sound.

    Example:
        >>> distance("S", "Z"), distance("S", "SH")
        (0.25, 0.75)
    """
    return _align(SEGMENTS[parse_sound(first)], SEGMENTS[parse_sound(second)])


def _align(ones: tuple[str, ...], others: tuple[str, ...]) -> float:
    """The cheapest edit of one run of segments into another. A gap costs all the weights."""
    gap = sum(_weights())
    if not (ones and others):
        return gap * len(ones + others)
    return min(
        segment_distances()[ones[0], others[0]] + _align(ones[1:], others[1:]),
        gap + _align(ones[1:], others),
        gap + _align(ones, others[1:]),
    )


def nearest(sound: str) -> str:
    """Find the word-initial consonant that is closest to a sound.

    As in the paper, a tie goes to the first in the list. Ours is `INITIAL_CONSONANTS`: stops,
    affricates, fricatives, nasals, approximants, each from the front of the mouth to the back,
    voiceless first.

    Args:
        sound: A phoneme, in ARPABET or IPA.

    Returns:
        Another consonant, in ARPABET.

    Example:
        >>> nearest("S")
        'Z'
    """
    sound = parse_sound(sound)
    others = (other for other in INITIAL_CONSONANTS if other != sound)
    return min(others, key=lambda other: distance(sound, other))


def sound_pair(sounds: str | Iterable[str]) -> tuple[str, str]:
    """Two word-initial consonants; one alone is joined by its nearest neighbour."""
    parsed = parse_sounds(sounds)
    if len(parsed) not in (1, 2):
        raise InputError(f"give one or two sounds, such as S SH, not {len(parsed)}")
    return parsed[0], parsed[1] if len(parsed) == 2 else nearest(parsed[0])
