"""Where a continuation ends."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from twistlib.text import WORD, split_sentences

_FULL_STOP = re.compile(r"""(?<!\.)\.["'”)]*\Z""")


@dataclass(frozen=True)
class Length:
    """How many words a text may have."""

    least: int
    most: int

    def finished(self, text: str) -> str | None:
        """The text up to the first sentence end after `least` words, or else cut at `most`.

        None until a word after that end has begun.
        """
        found = list(islice(WORD.finditer(text), self.most + 1))
        if len(found) <= self.least:
            return None
        for opening in _openings(text):
            if self.least <= _count(opening) <= self.most:
                return opening
        return text[: found[-2].end()] if len(found) > self.most else None

    def finished_well(self, text: str, miss: Callable[[str], float]) -> str | None:
        """The text up to the first full stop after `least` words at which its `miss` is under 1.

        None while there is room to find one, and after that the `best_ending`.
        """
        if _count(text) <= self.least:
            return None
        for opening in _openings(text):
            if (
                self.least <= _count(opening) <= self.most
                and _closed(opening)
                and miss(opening) < 1
            ):
                return opening
        return self.best_ending(text, miss) if _count(text) > self.most else None

    def best_ending(self, text: str, miss: Callable[[str], float]) -> str:
        """The whole sentences with the least `miss`, from `least` words on, or else the most.

        A text without one whole sentence is cut at `most` words.
        """
        fitting = [part for part in _openings(f"{text} It") if _count(part) <= self.most]
        fitting = [part for part in fitting if _closed(part)] or fitting
        long_enough = [part for part in fitting if _count(part) >= self.least]
        return min(long_enough or fitting[-1:], key=miss, default=self.finished(text) or text)


def _openings(text: str) -> list[str]:
    """The text up to the end of each sentence but the last, which may be unfinished."""
    end, openings = 0, []
    for sentence in split_sentences(text)[:-1]:
        end = text.index(sentence, end) + len(sentence)
        openings.append(text[:end])
    return openings


def _count(text: str) -> int:
    return len(WORD.findall(text))


def _closed(text: str) -> bool:
    """Whether a text ends at a full stop, and outside any quotation that it opened."""
    quoting = re.search(r"""(?:“|(?<!\S)")[^"”]*\Z""", text)
    return bool(_FULL_STOP.search(text)) and not quoting
