"""Cutting a prompt and its continuation to windows that only their writing can tell apart.

Most features depend on length, and the obvious ways to match it are biased. A prompt of whole
sentences tends to end on a long one, since that is the one most likely to cross a length limit;
and a continuation cut to its prompt's own length ends mid-sentence where the prompt does not. So
both sides take one length, fixed for all pairs, and both are cut by the same function.
"""

import re
from collections.abc import Sequence
from itertools import islice
from random import Random

import numpy as np
import pandas as pd

from twistlib import text

FEWEST_WORDS = 10  # a shorter window shows too little of a sentence to vouch for uniformity

_WELL_UNDER = 0.8  # times the 5th percentile of the lengths
_SCRAP = 0.25  # times their median
_FINISHED = re.compile(r"[.!?…][\"'”»)\]]*\Z")


def match_lengths(
    prompts: Sequence[str], continuations: Sequence[str], words: int | None = None, seed: int = 0
) -> pd.DataFrame:
    """Cut each prompt and its continuation to windows of the same number of words.

    Where a window starts depends on its own pair and the seed, never on its row, so a repeated
    prompt starts at the same place.

    Args:
        prompts: The prompts.
        continuations: Their continuations, in the same order.
        words: The length of a window. By default, that of the shortest text on either side,
            outliers apart. A pair with a shorter text is cut to that text's length.
        seed: It decides at which sentence each window starts.

    Returns:
        A row for each pair: the window of its `prompt`, that of its `continuation`, and the
        `words` that each holds.

    Example:
        >>> match_lengths(["We ran home."], ["It was a long way."]).continuation.tolist()
        ['It was a.']
    """
    before = list(map(text.sentences, prompts))
    after = list(map(_own_sentences, before, continuations, strict=True))
    words = words or min(_shortest(before), _shortest(after))
    rows = []
    for pair in zip(before, after, strict=True):
        length = min(words, *map(_length, pair))
        rows.append([*(_window(side, length, f"{seed} {pair[0]}") for side in pair), length])
    return pd.DataFrame(rows, columns=["prompt", "continuation", "words"])


def _own_sentences(prompt: list[str], continuation: str) -> list[str]:
    """A continuation's sentences, less the one that may only finish the prompt's last."""
    sentences = text.sentences(continuation)
    unfinished = prompt and not _FINISHED.search(prompt[-1])
    return sentences[1:] if unfinished and len(sentences) > 1 else sentences


def _length(sentences: Sequence[str]) -> int:
    return sum(len(text.words(sentence)) for sentence in sentences)


def _shortest(side: list[list[str]]) -> int:
    """The least length among the distinct texts, outliers apart.

    An outlier is well under the 5th percentile, or is a scrap among far longer texts ("OK.").
    """
    lengths = np.array([_length(sentences) for sentences in set(map(tuple, side))] or [0])
    low, median = np.quantile(lengths, [0.05, 0.5], method="lower")
    not_outlier = lengths >= _WELL_UNDER * low
    not_scrap = lengths >= min(_SCRAP * median, FEWEST_WORDS)
    return int(lengths[not_outlier & not_scrap].min())


def _window(sentences: list[str], words: int, seed: str) -> str:
    """So many words from the start of a random sentence, wrapping round to the first.

    The last sentence stays last: it alone may be cut short, or be long because it crossed a limit.
    The others are interchangeable under the null hypothesis, so turning them changes no odds.
    """
    if not words:
        return ""
    *body, last = sentences
    start = Random(f"{seed} {sentences}").randrange(len(body) or 1)
    taken = []
    for sentence in [*body[start:], *body[:start], last]:
        found = list(islice(text.WORD.finditer(sentence), words + 1))
        if len(found) > words:
            sentence = sentence[: found[words - 1].end()]
        taken.append(sentence if _FINISHED.search(sentence) else sentence.rstrip(",;:") + ".")
        if (words := words - len(found)) <= 0:
            break
    return " ".join(taken)
