"""The rows to train and to validate on."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from twistlib.errors import InputError, check_at_least
from twistlib.tables import read_columns, read_texts
from twistlib.text import as_text, as_texts
from twistlib.training.settings import INPUTS, TEXT, Settings

Pairs: TypeAlias = pd.DataFrame | pd.Series | Sequence[str] | str | PathLike[str]

_CHECKED_ROWS = 256  # of the training rows, when none is held out

log = logging.getLogger(__name__)


def split_pairs(
    pairs: Pairs, validation: Pairs | int | None, settings: Settings, column: str | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and the validation rows, with the task's columns.

    With no `validation`, rows are trained on as given, except those whose `split` is "validation".
    If there are none, the loss on some of the training rows stands in. No run sees "test" rows.
    """
    table = read_pairs(pairs, settings.task, column)
    split = table.pop("split").str.strip().str.lower()
    marked = split.isin(["validation", "valid", "val", "dev"])
    rows, held_out = table[~marked & (split != "test")], table[marked]
    if isinstance(validation, Sequence | PathLike | pd.DataFrame | pd.Series):
        held_out = read_pairs(validation, settings.task, column).drop(columns="split")
    elif validation is not None:
        check_at_least(1, validation=validation)
        if validation >= len(rows):
            raise InputError(f"holding out {validation} of {len(rows)} rows leaves none to learn")
        held_out = rows.sample(validation, random_state=settings.seed)
        rows = rows.drop(held_out.index)
    if rows.empty:
        raise InputError("there is no row to train on: `split` marks them all for other uses")
    if held_out.empty:
        log.warning("no rows are held out, so the best checkpoint is chosen on training rows")
        held_out = rows.sample(min(len(rows), _CHECKED_ROWS), random_state=settings.seed)
    return rows, held_out


def read_pairs(pairs: Pairs, task: str, column: str | None = None) -> pd.DataFrame:
    """A task's columns and `split`, without the rows that lack a text."""
    if column is not None and task != TEXT:
        raise InputError(f"a column is chosen only for the {TEXT} task, not for {task}")
    names = [column or TEXT] if task == TEXT else [INPUTS[task], "twister"]
    if isinstance(pairs, pd.DataFrame):
        table = pairs
    elif isinstance(pairs, str | PathLike):
        table = _read_plain(pairs, column) if task == TEXT else _read_file(pairs, names)
    else:
        table = pd.DataFrame({column or TEXT: as_texts(pairs)})
    if missing := [name for name in names if name not in table]:
        raise InputError(f"the {task} task needs a column {missing[0]!r}")
    columns = table.reindex(columns=[*names, "split"]).items()
    table = pd.DataFrame({name: as_texts(texts, str(name)) for name, texts in columns}, dtype=str)
    whole = table[names].map(str.strip).ne("").all(axis="columns")
    if not whole.any():
        needed = "a text" if task == TEXT else f"both a {names[0]} and a twister"
        raise InputError(f"no row has {needed}")
    if not whole.all():
        log.warning("left out %d rows that lack a %s", (~whole).sum(), " or a ".join(names))
    return table[whole].rename(columns={column or TEXT: TEXT})


def _read_file(path: str | PathLike[str], names: list[str]) -> pd.DataFrame:
    if str(path) == "-":  # standard input can be read only once
        return read_columns(path, names)
    try:
        return read_columns(path, [*names, "split"])
    except InputError:
        return read_columns(path, names)


def _read_plain(path: str | PathLike[str], column: str | None) -> pd.DataFrame:
    name = column or TEXT
    if str(path) and (folder := Path(path).expanduser()).is_dir():
        if not (files := sorted(folder.rglob("*.txt"))):
            raise InputError(f"{path} holds no .txt file")
        return pd.DataFrame({name: list(map(_read_whole, files))})
    if str(path) != "-":
        with suppress(InputError):  # it need not be a table, nor have a split
            return read_columns(path, [name, "split"])
    return pd.DataFrame({name: read_texts(path, column)})


def _read_whole(path: Path) -> str:
    try:
        return as_text(path.read_text("utf-8-sig"), str(path))
    except UnicodeError as error:
        raise InputError(f"cannot read {path}: it is not UTF-8 text") from error
