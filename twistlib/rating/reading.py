"""Reading filled sheets back, however a spreadsheet saved them."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import nan
from os import PathLike
from pathlib import Path

import pandas as pd

from twistlib.errors import InputError, check_choice
from twistlib.rating.forms import FORMS, SCALE
from twistlib.rating.sheets import INSTRUCTIONS
from twistlib.tables import read_columns
from twistlib.tables.reading import File

log = logging.getLogger(__name__)

_NOT_RATED = ("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none")


def read_ratings(sheets: File | Iterable[File] | Mapping[str, File], key: File) -> pd.DataFrame:
    """Read filled sheets, and join them to the key that says which system wrote each item.

    Args:
        sheets: A folder, one or more files, or a dict of raters' files. A file's name is its
            rater's. A sheet left blank is passed over.
        key: The `key.csv` that `export_sheets` wrote with these sheets.

    Returns:
        A row for each `rater`, `item` and `criterion`, with its `system`, `input` and `rating`.
        The rating of an empty cell or a deleted row is NaN.

    Example:
        >>> ratings = read_ratings("study/sheets", "study/key.csv")
    """
    form = FORMS[_form_of(key)]
    items = read_columns(key, ["item", "system", form.shown[0]])
    items = items.set_axis(["item", "system", "input"], axis=1).set_index("item")
    items = items[items.index != ""]  # blank rows
    _check_unique(items.index, key)
    tables: dict[str, pd.DataFrame] = {}
    for rater, path in _raters(sheets, key):
        table = _read_sheet(path, list(form.criteria), items.index)
        if table.isna().all(axis=None):
            log.info("%s holds no ratings", path)
        elif tables.setdefault(rater, table) is not table:
            raise InputError(f"two filled sheets are named {rater!r}; remove or rename {path}")
        elif gaps := table.isna().sum().sum():
            log.warning("%d of %d ratings are missing from %s", gaps, table.size, path)
    if not tables:
        raise InputError("no sheet holds a rating")
    ratings = pd.concat(tables, names=["rater"]).rename_axis(columns="criterion").stack()
    ratings = ratings.rename("rating").reset_index().join(items, on="item")
    return ratings[["rater", "item", "system", "input", "criterion", "rating"]]


def _form_of(key: File) -> str:
    form = read_columns(key, ["item", "form"]).form.max()
    check_choice("form", form, FORMS)
    return form


def _raters(
    sheets: File | Iterable[File] | Mapping[str, File], key: File
) -> list[tuple[str, File]]:
    if isinstance(sheets, Mapping):
        return list(sheets.items())
    if isinstance(sheets, str | PathLike):
        place = Path(sheets).expanduser()
        files = sorted(place.iterdir()) if place.is_dir() else None
        sheets = [place] if files is None else [path for path in files if _is_sheet(path)]
    key = Path(key).expanduser().resolve()
    return [(Path(path).stem, path) for path in sheets if Path(path).resolve() != key]


def _is_sheet(path: Path) -> bool:
    """An open spreadsheet leaves a lock file, whose name starts with "~$" or "."."""
    return path.is_file() and path.name != INSTRUCTIONS and not path.name.startswith(("~$", "."))


def _read_sheet(path: File, criteria: list[str], items: pd.Index) -> pd.DataFrame:
    cells = read_columns(path, ["item", *criteria])
    cells = cells[(cells != "").any(axis=1)]
    cells = cells.set_index(cells.pop("item").str.upper())
    if "" in cells.index:
        raise InputError(f"{path} has ratings without an item; delete that row, or give its code")
    if len(unknown := cells.index.difference(items, sort=False)):
        raise InputError(
            f"{path} has the item {unknown[0]!r:.40}, which the key lacks; "
            "delete that row, or use the key that was written with this sheet"
        )
    _check_unique(cells.index, path)
    ratings = {
        name: [_rating(cell, f"{path}, item {item}, {name}") for item, cell in cells[name].items()]
        for name in criteria
    }
    return pd.DataFrame(ratings, cells.index, dtype=float).reindex(items)


def _check_unique(items: pd.Index, path: File) -> None:
    if items.has_duplicates:
        raise InputError(f"{path} has the item {items[items.duplicated()][0]} twice; keep one row")


def _rating(cell: str, where: str) -> float:
    if cell.casefold() in _NOT_RATED:
        return nan
    with suppress(ValueError):
        if (value := float(cell.lstrip("'").removesuffix("/5").replace(",", "."))) in SCALE:
            return value
    raise InputError(f"{where}: {cell!r:.40} is not a whole number from 1 to 5")
