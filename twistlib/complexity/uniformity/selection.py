"""Choosing prompts and continuations by their lengths, as in section 3.1 of the paper."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from twistlib.complexity.uniformity.writing_prompts import SUFFIXES, read_writing_prompts
from twistlib.errors import InputError, check_at_least
from twistlib.tables import read_columns
from twistlib.text import as_texts, words

log = logging.getLogger(__name__)


def select_pairs(
    pairs: pd.DataFrame | str | PathLike[str],
    prompt: str = "prompt",
    continuation: str | Sequence[str] = "continuation",
    *,
    min_prompt_words: int = 30,
    min_words: int = 150,
    max_words: int = 300,
    distinct: bool = False,
) -> pd.DataFrame:
    """Keep the rows whose prompt and continuation are within the paper's limits of length.

    Args:
        pairs: A table, a file that holds one, or the WritingPrompts corpus: one of its files, or
            its folder for the test split.
        prompt: The prompts' column.
        continuation: The continuations' column. Of several, the first is measured.
        min_prompt_words: The fewest words in a prompt.
        min_words: The fewest words in a continuation.
        max_words: The most words in a continuation. A longer one is left out, not cut.
        distinct: Keep only the first remaining row of each prompt.

    Returns:
        The columns named by `prompt` and `continuation`, for the rows kept, with their index.

    Example:
        >>> table = pd.DataFrame({"prompt": ["Go.", "We go."], "continuation": ["No.", "Yes."]})
        >>> select_pairs(table, min_prompt_words=2, min_words=1).index.tolist()
        [1]
    """
    check_at_least(0, min_prompt_words=min_prompt_words, min_words=min_words)
    check_at_least(min_words, max_words=max_words)
    names = [prompt, *([continuation] if isinstance(continuation, str) else continuation)]
    if len(set(names)) < max(len(names), 2):
        raise InputError("name a continuation column that is not the prompts', and each only once")
    table = pairs if isinstance(pairs, pd.DataFrame) else _read(pairs, names)
    if missing := [name for name in names if name not in table]:
        raise InputError(f"no column is named {missing[0]!r}; there are {list(table)}")
    before, after = (_lengths(table[name], name) for name in names[:2])
    short_prompt, short, long = before < min_prompt_words, after < min_words, after > max_words
    kept = table.loc[~(short_prompt | short | long), names]
    kept = kept.drop_duplicates(prompt) if distinct else kept
    log.log(
        logging.INFO if len(kept) else logging.WARNING,
        "kept %d of %d rows; %d prompts are too short, %d continuations too short and %d too long",
        *(len(kept), len(table), short_prompt.sum(), short.sum(), long.sum()),
    )
    return kept


def _lengths(texts: pd.Series, name: str) -> pd.Series:
    return pd.Series([len(words(text)) for text in as_texts(texts, name)], texts.index, int)


def _read(path: str | PathLike[str], names: list[str]) -> pd.DataFrame:
    if Path(path).suffix in SUFFIXES or Path(path).expanduser().is_dir():
        return read_writing_prompts(path)
    return read_columns(path, names)
