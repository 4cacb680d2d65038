"""Blind, shuffled rating sheets, and the key that says which system wrote each row."""

import hashlib
import re
import shutil
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from twistlib.errors import InputError, check_at_least, check_at_most, check_choice
from twistlib.files import replacing
from twistlib.rating.forms import FORMS, SCALE, Form, instructions
from twistlib.tables import for_spreadsheets
from twistlib.text import as_texts

KEY, SHEETS, INSTRUCTIONS = "key.csv", "sheets", "instructions.txt"

MAX_RATERS = 100
MAX_CELL = 32_767  # characters: Excel's limit

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # without vowels or digits, a code is no word, number or date
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")  # xlsx cannot hold these


def export_sheets(
    items: pd.DataFrame,
    folder: str | PathLike[str],
    form: str = "outputs",
    raters: int = 5,
    seed: int = 0,
) -> pd.DataFrame:
    """Write blind rating sheets, each rater's in its own order, and the key to them.

    Args:
        items: A table with a `system` column and those that the form shows.
        folder: It gets `key.csv`, and `sheets/rater-N` as .xlsx and .csv. One that already holds
            a study is refused, so no rating is ever overwritten.
        form: "outputs" shows `input` and `text`; "data" shows `topic`, `twister` and `paraphrase`.
        raters: How many sheets.
        seed: For the order of the rows.

    Returns:
        The key: each item's code as `item`, with the `form`, `system` and the form's columns.

    Example:
        >>> items = pd.DataFrame({"system": ["mine"], "input": ["sea"], "text": ["Seals sing."]})
        >>> export_sheets(items, "study", raters=3)
    """
    check_choice("form", form, FORMS)
    check_at_least(1, raters=raters)
    check_at_least(0, seed=seed)
    check_at_most(MAX_RATERS, raters=raters)
    folder = Path(folder).expanduser()
    key = _checked(items, ["system", *FORMS[form].shown])
    key.insert(0, "item", _codes(key, form, seed))
    key.insert(1, "form", form)
    if (folder / KEY).exists() or (folder / SHEETS).exists():
        raise InputError(f"{folder} already holds a study; choose another folder")
    try:
        (folder / SHEETS).mkdir(parents=True)
        try:
            _write_sheets(key, FORMS[form], folder / SHEETS, raters, seed)
            with replacing(folder / KEY) as partial:
                _write_csv(key, partial)
        except BaseException:  # half a study would be refused as a finished one
            shutil.rmtree(folder / SHEETS)
            raise
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
    return key


def _write_sheets(key: pd.DataFrame, form: Form, folder: Path, raters: int, seed: int) -> None:
    (folder / INSTRUCTIONS).write_text("\n".join([*instructions(form), ""]))
    blank = key.reindex(columns=["item", *form.shown, *form.criteria])
    rng = np.random.default_rng(seed)
    for rater in range(1, raters + 1):
        sheet = blank.sample(frac=1, random_state=rng)
        _write_csv(sheet, folder / f"rater-{rater}.csv")
        _write_workbook(sheet, form, folder / f"rater-{rater}.xlsx")


def _checked(items: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if not isinstance(items, pd.DataFrame) or any(list(items).count(name) != 1 for name in names):
        raise InputError(f"the items must be a table with the columns {', '.join(names)}")
    table = pd.DataFrame(
        {
            name: [_UNWRITABLE.sub(" ", text).strip() for text in as_texts(items[name], name)]
            for name in names
        }
    )
    table = table[(table != "").any(axis=1)]  # a file's blank row is no item
    if table.empty:
        raise InputError("there are no items to rate")
    if (table.system == "").any():
        raise InputError(f"item {(table.system == '').idxmax() + 1} names no system")
    if (too_long := table.map(len).max(axis=1) >= MAX_CELL).any():
        raise InputError(f"item {too_long.idxmax() + 1} is longer than a spreadsheet's cell")
    return table.reset_index(drop=True)


def _codes(items: pd.DataFrame, form: str, seed: int) -> list[str]:
    """A code for each item. They depend on the whole study, so another's key fits none of them."""
    digest = hashlib.sha256(f"{form} {seed} {items.to_json()}".encode()).digest()
    shape = (len(_LETTERS),) * 6
    numbers = np.random.default_rng(list(digest)).choice(np.prod(shape), len(items), replace=False)
    return ["".join(_LETTERS[at] for at in np.unravel_index(number, shape)) for number in numbers]


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    for_spreadsheets(table).to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\n")


def _write_workbook(table: pd.DataFrame, form: Form, path: Path) -> None:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Ratings", "B2"
    sheet.append(list(table))
    for row in table[["item", *form.shown]].itertuples(index=False):
        sheet.append([text or None for text in row])

    widths = dict.fromkeys(form.shown, 55) | {form.shown[0]: 28}  # characters; inputs are short
    wrapped = Alignment(wrap_text=True, vertical="top")
    for head, *cells in sheet.columns:
        head.font = Font(bold=True)
        fitted = max(len(head.value) + 3, 10)
        sheet.column_dimensions[head.column_letter].width = widths.get(head.value, fitted)
        for cell in cells:
            cell.alignment = wrapped
            if cell.value:  # "=1+1" stays text, even after it is edited
                cell.data_type, cell.quotePrefix = "s", True
        if question := form.criteria.get(head.value):
            rule = DataValidation("whole", SCALE[0], SCALE[-1], operator="between", allowBlank=True)
            rule.prompt, rule.error = question, "Give a whole number from 1 to 5."
            rule.showInputMessage = rule.showErrorMessage = True
            rule.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
            sheet.add_data_validation(rule)

    notes = book.create_sheet("Instructions")
    for line in instructions(form):
        notes.append([line])
    book.save(path)
