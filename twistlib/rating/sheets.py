"""Blind, shuffled rating sheets, and the key that says which system wrote each row."""

import hashlib
import re
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.datavalidation import DataValidation

from twistlib.errors import InputError, check_at_least, check_at_most, check_choice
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
    """Write `sheets/rater-N.xlsx` and `.csv`, each rater's in its own order, and `key.csv`.

    `items` has a `system` column and the form's: `input` and `text` for "outputs"; `topic`,
    `twister` and `paraphrase` for "data". Nothing is ever overwritten. Returns the key.
    """
    check_choice("form", form, FORMS)
    check_at_least(1, raters=raters)
    check_at_least(0, seed=seed)
    check_at_most(MAX_RATERS, raters=raters)
    folder, (shown, criteria) = Path(folder).expanduser(), FORMS[form]
    key = _checked(items, ["system", *shown])
    key.insert(0, "item", _codes(key, form, seed))
    key.insert(1, "form", form)
    if (folder / KEY).exists() or (folder / SHEETS).exists():
        raise InputError(f"{folder} already holds a study; choose another folder")
    try:
        (folder / SHEETS).mkdir(parents=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error

    _write_csv(key, folder / KEY)
    (folder / SHEETS / INSTRUCTIONS).write_text("\n".join([*instructions(FORMS[form]), ""]))
    blank, rng = key.reindex(columns=["item", *shown, *criteria]), np.random.default_rng(seed)
    for rater in range(1, raters + 1):
        sheet = blank.sample(frac=1, random_state=rng)
        _write_csv(sheet, folder / SHEETS / f"rater-{rater}.csv")
        _write_workbook(sheet, FORMS[form], folder / SHEETS / f"rater-{rater}.xlsx")
    return key


def _checked(items: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    if not isinstance(items, pd.DataFrame) or any(list(items).count(name) != 1 for name in names):
        raise InputError(f"the items must be a table with the columns {', '.join(names)}")
    if items.empty:
        raise InputError("there are no items to rate")
    table = pd.DataFrame(
        {
            name: [_UNWRITABLE.sub(" ", text).strip() for text in as_texts(items[name], name)]
            for name in names
        }
    )
    if (table.system == "").any():
        raise InputError(f"item {(table.system == '').argmax() + 1} names no system")
    if (too_long := table.map(len).max(axis=1) >= MAX_CELL).any():
        raise InputError(f"item {too_long.argmax() + 1} is longer than a spreadsheet's cell")
    return table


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

    wrapped = Alignment(wrap_text=True, vertical="top")
    for head, *cells in sheet.columns:
        head.font = Font(bold=True)
        width = 55 if head.value in form.shown[1:] else 28 if head.value in form.shown else 0
        sheet.column_dimensions[head.column_letter].width = width or max(len(head.value) + 3, 10)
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
