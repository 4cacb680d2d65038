"""Reading sets of twisters: the project's own, and anyone's."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from twistlib import corpora
from twistlib.datasets import PROJECT_DATA
from twistlib.errors import InputError, MissingData, check_choice
from twistlib.tables import read_columns
from twistlib.text import as_texts

OPEN_SET = PROJECT_DATA / "twisters"

_COLUMNS = ("topic", "twister", "paraphrase")


def open_set(name: str = "twisters") -> pd.DataFrame:
    """Read a table of the project's own, model-written set of twisters.

    Args:
        name: "twisters" for the rows that the paper's prompts gave, "twins" for the short ones of
            prompt C, or another file of `data/twisters` without its `.csv`.

    Returns:
        For both sets, by `id`: `topic`, `sounds`, `prompt`, `twister`, `paraphrase`, `model`,
        and both texts with `_arpabet` and `_ipa`. "twisters" also has `split` and `rank`, and
        "twins" has `focus` and `audience`.

    Example:
        >>> len(open_set())
        2790
    """
    path = OPEN_SET / ("twins/twisters.csv" if name == "twins" else f"{name}.csv")
    if OPEN_SET.is_dir():
        tables = (file.relative_to(OPEN_SET).with_suffix("") for file in OPEN_SET.rglob("*.csv"))
        check_choice("table", name, sorted(["twins", *map(Path.as_posix, tables)]))
    if not path.is_file():
        raise MissingData(
            f"{path} is not there: the set comes with twistlib's repository, not with the package"
        )
    return pd.read_csv(path, index_col=0, keep_default_na=False)


def held_out_set() -> pd.DataFrame:
    """Read the book's test set. It needs TwistList, which is downloaded.

    Returns:
        300 TwistList rows, by their number there: `topic`, `twister`, and a model-written
        `paraphrase`.

    Example:
        >>> len(held_out_set())
        300
    """
    paraphrases = open_set("test-paraphrases").paraphrase
    return corpora.twistlist().loc[paraphrases.index, ["topic", "twister"]].join(paraphrases)


def read_twisters(path: str | Path, columns: Sequence[str] = ()) -> pd.DataFrame:
    """Read anyone's table of twisters.

    Args:
        path: The file.
        columns: Its own names for the topic and the twister, and perhaps the paraphrase.

    Returns:
        `topic`, `twister` and, if the file has one, `paraphrase`. `id` counts the rows from 0.

    Example:
        >>> read_twisters("theirs.tsv", ["Topic", "tongue-twister"])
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
