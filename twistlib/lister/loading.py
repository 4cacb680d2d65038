"""Reading sets of twisters: the project's own, and anyone's."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from twistlib import corpora
from twistlib.datasets import PROJECT_DATA
from twistlib.errors import InputError, MissingData
from twistlib.tables import read_columns
from twistlib.text import as_texts

OPEN_SET = PROJECT_DATA / "twisters"

_COLUMNS = ("topic", "twister", "paraphrase")


def open_set(name: str = "twisters") -> pd.DataFrame:
    """A table of the project's model-written set, by its file's name without `.csv`."""
    if not (path := OPEN_SET / f"{name}.csv").is_file():
        raise MissingData(
            f"{path} is not there: the set comes with twistlib's repository, not with the package"
        )
    return pd.read_csv(path, index_col=0, keep_default_na=False)


def held_out_set() -> pd.DataFrame:
    """The test set: 300 TwistList rows, `topic` and `twister`, and a model-written `paraphrase`."""
    paraphrases = open_set("test-paraphrases").paraphrase
    return corpora.twistlist().loc[paraphrases.index, ["topic", "twister"]].join(paraphrases)


def read_twisters(path: str | Path, columns: Sequence[str] = ()) -> pd.DataFrame:
    """Any table of twisters as `topic`, `twister` and, if it has one, `paraphrase`.

    `columns` gives the file's own names for the first two or all three. `id` counts rows from 0.
    """
    if (
        isinstance(columns, str)
        or len(columns) not in (0, 2, 3)
        or len(set(columns)) < len(columns)
    ):
        raise InputError("name different columns for the topic, the twister and any paraphrase")
    table = read_columns(path, columns or _COLUMNS[:2], optional="" if columns else "paraphrase")
    texts = {ours: as_texts(table[name], ours) for ours, name in zip(_COLUMNS, table, strict=False)}
    return pd.DataFrame(texts).rename_axis("id")
