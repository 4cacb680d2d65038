"""Stage 4: the five filters of section 4.3, and ours for prompt C. They mark rows, not remove."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from twistlib.errors import InputError
from twistlib.lister.similarity import MAX_RATIO, near_duplicates, sort_tokens
from twistlib.metrics.phonetic import iped
from twistlib.results import in_cache, in_parts
from twistlib.text import words
from twistlib.wordlists import is_offensive
lazy from twistlib.models import context_length, load, perplexity

FILTERS = ("perplexity", "phonemic distance", "near-duplicate", "offensive", "repeated topic")
TWIN_FILTERS = ("length", "near-duplicate", "offensive", "repeated topic")

TWIN_WORDS = (5, 14)  # the length that prompt C asks for
_FEW_WORDS = 10  # in a shorter text, a comparison of letters finds copies that are none

JUDGE = "openai-community/gpt2"
_PART = 256  # perplexities are cached in parts of this many texts


@dataclass(frozen=True)
class Limits:
    """The highest values that pass the filters.

    The defaults of the first two are the mean plus one standard deviation of TwistList's 1,912
    training twisters, as `limits_of` gives them, so that filtering needs no copy of that set.

    Args:
        perplexity: Under GPT-2.
        iped: The mean distance between the first sounds of consecutive words.
        ratio: How alike two twisters may be, from 0 to 100.

    Example:
        >>> Limits(ratio=70).ratio
        70
    """

    perplexity: float = 1177.68
    iped: float = 4.886
    ratio: float = MAX_RATIO

    def __post_init__(self) -> None:
        for name, limit in asdict(self).items():
            if not limit >= 0:
                raise InputError(f"the limit on {name} must be 0 or more, not {limit}")
        if self.ratio > 100:
            raise InputError(f"the limit on ratio is a percentage, so it cannot be {self.ratio}")


TWISTLIST_LIMITS = Limits()


def limits_of(measured: pd.DataFrame) -> Limits:
    """The mean plus one standard deviation of a reference set's `perplexity` and `iped`."""
    values = measured[["perplexity", "iped"]].astype(float)
    return Limits(*(values.mean() + values.std()))


def drop(table: pd.DataFrame, reason: str, where: Iterable[bool]) -> pd.DataFrame:
    """Give a reason to those of the kept rows for which `where`, one value each, is true."""
    dropped = table.dropped.copy()
    dropped[kept(table).index[np.fromiter(where, bool)]] = reason
    return table.assign(dropped=dropped)


def kept(table: pd.DataFrame) -> pd.DataFrame:
    """Leave out the dropped rows.

    Args:
        table: A table from any stage, with the column `dropped`.

    Returns:
        The rows that no stage has dropped, with all their columns.

    Example:
        >>> len(kept(pd.DataFrame({"dropped": ["", "offensive"]})))
        1
    """
    return table[table.dropped == ""]


def filter_twisters(table: pd.DataFrame, limits: Limits = TWISTLIST_LIMITS) -> pd.DataFrame:
    """Stage 4: mark the rows that fail a filter, each with the first that it fails.

    The paper's filters, in order, are "perplexity", "phonemic distance", "near-duplicate",
    "offensive" and "repeated topic". For prompt C, "length" replaces the first two: its twisters
    must have 5 to 14 words.

    Args:
        table: Rows with `topic`, `twister` and `dropped`, as `write_twisters` gives them.
        limits: The highest values that pass.

    Returns:
        The table with the reasons in `dropped`, and `like`, what a near-duplicate resembles.
        The paper's filters also add `perplexity` and `iped`.

    Example:
        >>> table = pd.DataFrame({"topic": "sea", "twister": ["Ships."], "prompt": "C"})
        >>> filter_twisters(table.assign(dropped="")).dropped.tolist()
        ['length']
    """
    if is_twin_set(table):
        table = drop(table, "length", ~_lengths(kept(table).twister).between(*TWIN_WORDS))
    else:
        table = drop_perplexing(table, limits.perplexity)
        table = drop_untwisted(table, limits.iped)
    table = drop_near_duplicates(table, limits.ratio)
    return drop_repeated_topics(drop_offensive(table))


def is_twin_set(table: pd.DataFrame) -> bool:
    """Whether the rows were written under prompt C."""
    return "prompt" in table and set(table.prompt) == {"C"}


def compared_by_words(table: pd.DataFrame) -> pd.Series:
    """For each row, whether copies are looked for by whole words, and not by the paper's ratio.

    The paper's ratio is kept for what it was chosen for: the longer answers to its own prompts.
    """
    papers = table.prompt.isin(["A", "B"]) if "prompt" in table else False
    return ~((_lengths(table.twister) >= _FEW_WORDS) & papers)


def _lengths(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: len(words(text))).astype(int)


def drop_perplexing(table: pd.DataFrame, limit: float) -> pd.DataFrame:
    """Add GPT-2's `perplexity`, and drop what is over the limit or too long for it to read."""
    table = table.assign(perplexity=perplexities(kept(table).twister))
    return drop(table, "perplexity", ~(kept(table).perplexity <= limit))


def perplexities(texts: pd.Series) -> pd.Series:
    """Each text's perplexity under GPT-2, or NaN. An interrupted call resumes."""

    def cached(part: pd.Series) -> pd.DataFrame:
        return in_cache(_perplexities, texts=list(part), model=JUDGE).set_axis(part.index)

    return in_parts(texts, cached, _PART).perplexity if len(texts) else pd.Series(dtype=float)


def _perplexities(texts: list[str], model: str) -> pd.DataFrame:
    network, tokenizer = load(model)
    room = context_length(network)
    rows = tokenizer(texts, truncation=True, max_length=room).input_ids
    readable = [text if len(row) < room else "" for text, row in zip(texts, rows, strict=True)]
    return pd.DataFrame({"perplexity": perplexity(readable, model)})


def drop_untwisted(table: pd.DataFrame, limit: float) -> pd.DataFrame:
    """Add `iped`, and drop what is over the limit, or has too few words to have one."""
    table = table.assign(iped=kept(table).twister.map(iped).astype(float))
    return drop(table, "phonemic distance", ~(kept(table).iped <= limit))


def drop_near_duplicates(table: pd.DataFrame, limit: float = MAX_RATIO) -> pd.DataFrame:
    """Drop a twister whose ratio with an earlier kept one, `like`, is over the limit."""
    twisters = kept(table).twister
    originals = near_duplicates(twisters, limit, compared_by_words(kept(table)))
    like = pd.Series(twisters.index[originals], twisters.index)[originals >= 0]
    return drop(table.assign(like=like.convert_dtypes()), "near-duplicate", originals >= 0)


def drop_offensive(table: pd.DataFrame) -> pd.DataFrame:
    """Drop a row with an offensive word in its topic, twister or paraphrase."""
    texts = kept(table).filter(["topic", "twister", "paraphrase"]).to_numpy()
    return drop(table, "offensive", (any(map(is_offensive, row)) for row in texts))


def drop_repeated_topics(table: pd.DataFrame) -> pd.DataFrame:
    """Keep the first twister on each topic, whatever the case or order of the topic's words."""
    return drop(table, "repeated topic", pd.Index(sort_tokens(kept(table).topic)).duplicated())
