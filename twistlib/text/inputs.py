"""Checking the texts that a function is given, and taking them in parts."""

from collections.abc import Iterable, Iterator, Mapping, Sized

import pandas as pd

from twistlib.errors import InputError

Texts = str | Iterable[str | None]

MAX_TEXT_LENGTH = 1_000_000  # characters: a long novel
MAX_TOPIC_LENGTH = 500


def as_texts(texts: Texts, name: str = "text") -> list[str]:
    """One string or any sequence of them as a list; a missing value becomes the empty text.

    `name` is what a refusal calls each. A "topic" has a lower limit on its length.
    """
    if isinstance(texts, str):
        texts = [texts]
    if isinstance(texts, bytes | Mapping | pd.DataFrame) or not isinstance(texts, Iterable):
        raise InputError(f"expected a {name} or a sequence of them, not {type(texts).__name__}")
    limit = MAX_TOPIC_LENGTH if name == "topic" else MAX_TEXT_LENGTH
    return [as_text(text, f"{name} {number}", limit) for number, text in enumerate(texts, 1)]


def as_text(text: object, name: str, limit: int = MAX_TEXT_LENGTH) -> str:
    """Check one text: a string within the length limit, or a missing value, which is empty."""
    if not isinstance(text, str):
        if pd.isna(text) is True:
            return ""
        raise InputError(f"{name} is not a string: {text!r:.60}")
    if len(text) > limit:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {limit:,}")
    return text


def chunks[T: Sized](items: Iterable[T], size: int, least: int = 1) -> Iterator[list[T]]:
    """Consecutive items in lists, each closed once their lengths, `least` or more, reach `size`."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        total += max(len(item), least)
        if total >= size:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk
