"""The four phonetic metrics of Train & Constrain, section 5.3. Lower means more alike in sound.

Sounds are held one to a byte, so that a whole batch of texts is measured in a few array operations.
"""

from collections.abc import Iterable
from functools import cache
from itertools import chain, pairwise

import numpy as np

from twistlib.phonology import PHONEMES, SEGMENTS, pronounce_ahead, segment_distances
from twistlib.phonology.pronunciation import WITHOUT_STRESS, symbols_of
from twistlib.text import chunks, words

PHONETIC = ("ipo", "po", "iped", "oped")
BATCH = 500_000  # characters that are measured together, which bounds the memory

_REMEMBERED = 200_000  # words
_CODES = {symbol: PHONEMES.index(phoneme) for symbol, phoneme in WITHOUT_STRESS.items()}
_SILENCE = bytes([len(PHONEMES)])  # parts two texts
_INITIAL = 128  # is added to the code of a word's first phoneme
_UNMARKED = bytes(code % _INITIAL for code in range(256))
_NOT_INITIAL = bytes(range(len(PHONEMES)))


def ipo(text: str) -> float:
    """Init-PO: distinct word-initial phonemes over words."""
    return _of_one(text, "ipo")


def po(text: str) -> float:
    """Phoneme overlap: distinct phonemes over all phonemes."""
    return _of_one(text, "po")


def iped(text: str) -> float:
    """The mean distance from each word's first segment to the next word's."""
    return _of_one(text, "iped")


def oped(text: str) -> float:
    """The mean distance from each segment to the next, across word boundaries too."""
    return _of_one(text, "oped")


def _of_one(text: str, metric: str) -> float:
    return float(measure([words(text)])[0, PHONETIC.index(metric)])


def phonetic_metrics(texts: Iterable[str]) -> np.ndarray:
    """The four metrics of many texts, a row each, in the order of `PHONETIC`."""
    parts = [measure(list(map(words, batch))) for batch in chunks(texts, BATCH)]
    return np.vstack(parts or [measure([])])


def measure(texts: list[list[str]]) -> np.ndarray:
    """`phonetic_metrics` for one batch of texts that are already split into words."""
    coded = _codes_with(set(chain.from_iterable(texts))).__getitem__
    said = _SILENCE.join([b"", *(b"".join(map(coded, found)) for found in texts), b""])
    ipos, ipeds = _compare(said.translate(_UNMARKED, delete=_NOT_INITIAL), segments=1)
    pos, opeds = _compare(said.translate(_UNMARKED), segments=2)
    return np.column_stack([ipos, pos, ipeds, opeds])


def _codes_with(found: set[str]) -> dict[str, bytes]:
    """The codes of the words met so far, with these among them."""
    if len(_known_codes()) > _REMEMBERED:
        _known_codes.cache_clear()
    known = _known_codes()
    pronounce_ahead(new := found.difference(known))
    known.update(zip(new, map(_coded, new), strict=True))
    return known


@cache
def _known_codes() -> dict[str, bytes]:
    return {}


def _coded(word: str) -> bytes:
    if codes := list(map(_CODES.__getitem__, symbols_of(word)[0])):
        codes[0] += _INITIAL
    return bytes(codes)


@cache
def _steps(segments: int) -> tuple[np.ndarray, np.ndarray]:
    """For phonemes cut to so many segments: their sizes, and the way through one into another."""
    cut, distances = [SEGMENTS[phoneme][:segments] for phoneme in PHONEMES], segment_distances()
    ways = [
        [sum(map(distances.__getitem__, pairwise(one + other[:1]))) for other in (*cut, ())]
        for one in (*cut, ())
    ]
    return np.array([*map(len, cut), 0], np.uint8), np.array(ways, np.float32)  # eighths are exact


def _compare(said: bytes, segments: int) -> tuple[np.ndarray, np.ndarray]:
    """Between each two silences: the share of distinct phonemes, and the mean step of segments."""
    sizes, ways = _steps(segments)
    codes = np.frombuffer(said, np.uint8)
    starts = np.flatnonzero(codes == ord(_SILENCE))
    distance = np.add.reduceat(ways[codes[:-1], codes[1:]], starts[:-1], dtype=float)
    steps = np.add.reduceat(sizes[codes], starts[:-1], dtype=int) - 1
    heard = np.bitwise_or.reduceat(np.int64(1) << codes, starts[:-1])  # a bit for each phoneme
    distinct = np.bitwise_count(heard) - 1
    with np.errstate(invalid="ignore"):  # 0 / 0 is NaN
        return distinct / (np.diff(starts) - 1), distance / steps.clip(0)
