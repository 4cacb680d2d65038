"""Stage 5: transcriptions, and splits that share nothing with the test set."""

import hashlib

import pandas as pd

from twistlib.errors import InputError, check_at_least
from twistlib.lister.filters import compared_by_words, drop, kept
from twistlib.lister.similarity import quotes, resembles, sort_tokens
from twistlib.phonology import arpabet, ipa

TEST_OVERLAPS = ("test topic", "near a test twister")

# The paper validates on 2,124 of its 15,124 twisters.
_VALIDATION, _ALL = 2_124, 15_124


def drop_test_overlap(table: pd.DataFrame, test: pd.DataFrame, limit: float = 60) -> pd.DataFrame:
    """Mark the rows that would give away the test set.

    A row is dropped as "test topic" if it shares a topic with that set, and as "near a test
    twister" if it is a near-duplicate of one there. A twister that is compared by its words is
    also near one with which it shares five words in a row.

    Args:
        table: Rows with `topic`, `twister` and `dropped`.
        test: The test set, with `topic` and `twister`.
        limit: How alike two twisters may be, from 0 to 100.

    Returns:
        The table with the reasons in `dropped`.

    Example:
        >>> test = pd.DataFrame({"topic": ["sea"], "twister": ["Six ships sail."]})
        >>> drop_test_overlap(test.assign(topic="navy", dropped=""), test).dropped.tolist()
        ['near a test twister']
    """
    topics = set(sort_tokens(test.topic))
    table = drop(table, "test topic", map(topics.__contains__, sort_tokens(kept(table).topic)))
    twisters, by_words = kept(table).twister, compared_by_words(kept(table)).to_numpy()
    near = resembles(twisters, test.twister, limit, by_words)
    return drop(table, "near a test twister", near | (quotes(twisters, test.twister) & by_words))


def add_transcriptions(table: pd.DataFrame) -> pd.DataFrame:
    """Stage 5: spell out how the kept rows sound.

    Args:
        table: Rows with `twister`, `dropped` and perhaps `paraphrase`.

    Returns:
        The table with `twister_arpabet` and `twister_ipa`, and the same two for `paraphrase`. They
        are empty for a dropped row.

    Example:
        >>> table = pd.DataFrame({"twister": ["She sells."], "dropped": ""})
        >>> add_transcriptions(table).twister_ipa.tolist()
        ['ʃi sɛlz']
    """
    columns = {
        f"{name}_{transcribe.__name__}": texts.map(transcribe).reindex(table.index, fill_value="")
        for name, texts in kept(table).filter(["twister", "paraphrase"]).items()
        for transcribe in (arpabet, ipa)
    }
    return table.assign(**columns)


def add_splits(table: pd.DataFrame, seed: int = 0, validation: int | None = None) -> pd.DataFrame:
    """Shuffle the kept rows, and divide them for training and validation.

    Args:
        table: Rows with `twister` and `dropped`.
        seed: The order depends on it and the twisters alone, so it is the same on every machine.
        validation: How many rows to set aside. By default the paper's 14%, and at most its 2,124.

    Returns:
        The table with `split`, which is "train", "validation" or "" for a dropped row, and `rank`,
        the row's place in its split from 0.

    Example:
        >>> table = pd.DataFrame({"twister": ["Toy boat.", "Red lorry."], "dropped": ""})
        >>> sorted(add_splits(table, validation=1).split)
        ['train', 'validation']
    """
    twisters = kept(table).twister
    if validation is None:
        validation = min(len(twisters) * _VALIDATION // _ALL, _VALIDATION)
    check_at_least(0, validation=validation)
    if validation > len(twisters):
        raise InputError(f"validation is {validation}, but only {len(twisters)} twisters are left")
    digests = twisters.map(lambda text: hashlib.sha256(f"{seed} {text}".encode()).hexdigest())
    split = pd.Series("train", digests.sort_values(kind="stable").index)
    split.iloc[:validation] = "validation"
    rank = split.groupby(split).cumcount().astype("Int64")
    return table.assign(split=split.reindex(table.index, fill_value=""), rank=rank)


def training_split(table: pd.DataFrame, size: int) -> pd.DataFrame:
    """Take a training set of a given size. Each holds all the smaller ones.

    Args:
        table: A set with `split` and `rank`.
        size: How many rows.

    Returns:
        The first training rows by `rank`, with all their columns.

    Example:
        >>> len(training_split(open_set(), 2000))
        2000
    """
    check_at_least(1, size=size)
    if "split" not in table:
        raise InputError("the set has not been split; add_splits does that")
    rows = table[table.split == "train"].sort_values("rank")
    if size > len(rows):
        raise InputError(f"size is {size:,}, but the set has {len(rows):,} training rows")
    return rows.head(size)
