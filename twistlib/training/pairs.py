"""The rows to train and to validate on."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from twistlib.errors import InputError, check_at_least, reading
from twistlib.models.tasks import INPUTS, TEXT
from twistlib.tables import read_columns, read_text_table
from twistlib.text import as_text, as_texts
from twistlib.training.settings import Settings

type Pairs = pd.DataFrame | pd.Series | Sequence[str] | str | PathLike[str]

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
        table = _read_plain(pairs, column) if task == TEXT else read_columns(pairs, names, "split")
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


def _read_plain(path: str | PathLike[str], column: str | None) -> pd.DataFrame:
    name = column or TEXT
    if str(path) and (folder := Path(path).expanduser()).is_dir():
        if not (files := sorted(folder.rglob("*.txt"))):
            raise InputError(f"{path} holds no .txt file")
        return pd.DataFrame({name: list(map(_read_whole, files))})
    return read_text_table(path, column, "split").rename(columns={"text": name})


def _read_whole(path: Path) -> str:
    with reading(path):
        text = path.read_text("utf-8-sig")
    return as_text(text, str(path))
