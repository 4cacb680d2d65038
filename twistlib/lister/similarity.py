"""Two ways to tell that a text is nearly a copy of another. Each gives a ratio from 0 to 100.

The paper's token-sort ratio sorts each text's words and compares the letters. Two short texts on
the same sounds exceed its limit with no word in common, so they are compared by whole words.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process, utils

from twistlib.metrics.roots import root
from twistlib.progress import progress
from twistlib.text import FUNCTION_WORDS, words

MAX_RATIO = 60
RUN = 5  # this many words in a row are a quotation

_MIN_SHARED = 3  # words; "big black bears" is no copy of "big black bugs"
_RESPELT = 90  # a ratio of letters, in their own order, that only another spelling reaches
_BLOCK = 256  # texts compared at a time, so that memory grows with the texts and not the pairs


class _Key(NamedTuple):
    """A text in the forms that are compared."""

    tokens: str  # its words, sorted
    roots: list[str]  # the same without their endings
    content: list[str]  # those of them that are no function words, once each
    letters: str  # without spaces or punctuation


def sort_tokens(texts: Iterable[str]) -> list[str]:
    """Each text in lower case, without punctuation, its words in alphabetical order."""
    return [" ".join(sorted(utils.default_process(text).split())) for text in texts]


def near_duplicates(
    texts: Iterable[str], limit: float = MAX_RATIO, by_words: bool | Iterable[bool] = False
) -> np.ndarray:
    """Go through the texts in order, keeping each whose ratio with no kept one is over the limit.

    `by_words` says, for all texts or for each, whether to compare whole words in place of letters.
    Returns -1 for a kept text, and for any other the place of the kept one that is most like it.
    """
    keys = _keys(texts)
    wordwise = _for_each(by_words, len(keys))
    originals, kept = np.full(len(keys), -1), list[int]()
    for start in progress(range(0, len(keys), _BLOCK), "near-duplicates"):
        block = range(start, min(start + _BLOCK, len(keys)))
        rivals, rows = [*kept, *block], slice(start, block.stop)
        ratios = _ratios(keys[rows], [keys[place] for place in rivals], limit, wordwise[rows])
        is_kept = np.arange(len(rivals)) < len(kept)
        for column, (place, row) in enumerate(zip(block, ratios, strict=True), len(kept)):
            if (live := row * is_kept).any():
                originals[place] = rivals[live.argmax()]
            else:
                is_kept[column] = True
                kept.append(place)
    return originals


def resembles(
    texts: Iterable[str],
    others: Iterable[str],
    limit: float = MAX_RATIO,
    by_words: bool | Iterable[bool] = False,
) -> np.ndarray:
    """Whether each text's ratio with any of the others is over the limit."""
    keys, rivals = _keys(texts), _keys(others)
    wordwise, found = _for_each(by_words, len(keys)), np.zeros(len(keys), bool)
    for start in range(0, len(keys), _BLOCK):
        rows = slice(start, start + _BLOCK)
        found[rows] = _ratios(keys[rows], rivals, limit, wordwise[rows]).any(1)
    return found


def quotes(texts: Iterable[str], others: Iterable[str]) -> np.ndarray:
    """Whether each text shares five words in a row with any of the others."""
    known = {run for other in others for run in _runs(other)}
    return np.array([not known.isdisjoint(_runs(text)) for text in texts], bool)


def _runs(text: str) -> list[tuple[str, ...]]:
    found = words(text.lower())
    return [tuple(found[at : at + RUN]) for at in range(len(found) - RUN + 1)]


def _for_each(choice: bool | Iterable[bool], size: int) -> np.ndarray:
    return np.full(size, choice) if isinstance(choice, bool) else np.fromiter(choice, bool)


def _keys(texts: Iterable[str]) -> list[_Key]:
    keys = []
    for text in texts:
        found = words(text.lower())
        roots = sorted(map(root, found))
        content = {root(word) for word in found if word not in FUNCTION_WORDS}
        if len(content) < _MIN_SHARED:  # too few to tell by, so every word counts
            content = set(roots)
        tokens = utils.default_process(text).split()
        keys.append(_Key(" ".join(sorted(tokens)), roots, sorted(content), "".join(tokens)))
    return keys


def _ratios(some: list[_Key], others: list[_Key], limit: float, by_words: np.ndarray) -> np.ndarray:
    """The ratio of each of some texts with each other text, or 0 where it is not over the limit."""
    ratios = np.zeros((len(some), len(others)), np.float32)
    measure: Callable[..., np.ndarray]
    for measure, chosen in (_word_ratios, by_words), (_letter_ratios, ~by_words):
        if chosen.any():
            ratios[chosen] = measure([some[at] for at in np.flatnonzero(chosen)], others, limit)
    return ratios


def _letter_ratios(some: list[_Key], others: list[_Key], limit: float) -> np.ndarray:
    return _over([key.tokens for key in some], [key.tokens for key in others], limit)


def _word_ratios(some: list[_Key], others: list[_Key], limit: float) -> np.ndarray:
    """The percentage of two texts' content words that both have, or how alike they are spelt.

    Unless those words are the very same, the texts must share three of them, and be over the limit
    in all their words too: twisters on the same sounds draw on the same few words.
    """
    ratios = _over([key.content for key in some], [key.content for key in others], limit)
    for row, column in np.argwhere((ratios > 0) & (ratios < 100)):
        one, other = some[row], others[column]
        shared = set(one.content) & set(other.content)
        if len(shared) < _MIN_SHARED or fuzz.ratio(one.roots, other.roots) <= limit:
            ratios[row, column] = 0
    letters = [key.letters for key in some], [key.letters for key in others]
    return np.maximum(ratios, _over(*letters, max(limit, _RESPELT)))


def _over(
    some: Sequence[Sequence[str]], others: Sequence[Sequence[str]], limit: float
) -> np.ndarray:
    ratios = process.cdist(some, others, scorer=fuzz.ratio, score_cutoff=limit, workers=-1)
    return np.where(ratios > limit, ratios, 0)
