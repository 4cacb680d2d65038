"""JSON Lines, Parquet and xlsx: formats that mark their own cells."""

import json
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any, BinaryIO, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
lazy import openpyxl
lazy from openpyxl.utils.escape import unescape

from twistlib.errors import InputError
from twistlib.tables.header import (
    HEAD,
    Row,
    Wanted,
    find_header,
    likely_header,
    log,
    no_such_column,
    note_titles,
    places,
    plain,
)

_UNSOLVED = (
    "cells that start with = are read as typed (%d); if they are formulas, save the file from a "
    "spreadsheet, which adds their values"
)


def _text(value: Any, where: str) -> str:
    if isinstance(value, list | dict | bytes):
        raise InputError(f"{where} holds {value!r:.40}, which is not a text")
    return "" if pd.isna(value) else str(value).replace("\r\n", "\n").strip()


def json_rows(file: TextIO, wanted: Wanted) -> Iterator[Row]:
    """The wanted keys, then their values in each object. A missing key is an empty cell."""
    keys = list({key: None for _, record in _objects(file) for key in record})
    yield (chosen := [keys[place] for place in places(keys, wanted)])
    for line, record in _objects(file):
        for key in set(chosen) - set(record):
            if other := next((name for name in record if plain(name) == plain(key)), None):
                raise InputError(f"line {line} has the key {other!r} where others have {key!r}")
        yield [_text(record.get(key), f"{key!r} on line {line}") for key in chosen]


def _objects(file: TextIO) -> Iterator[tuple[int, dict[str, Any]]]:
    file.seek(0)
    for line, text in enumerate(file, 1):
        if not text.strip():
            continue
        try:
            record = json.loads(text, parse_int=str, parse_float=str)
        except ValueError, RecursionError:
            record = None
        if not isinstance(record, dict) and text.lstrip().startswith("["):
            raise InputError(
                f"line {line} starts a JSON array, but JSON Lines has one object a line; "
                'pandas writes that with to_json(orient="records", lines=True)'
            )
        if not isinstance(record, dict):
            raise InputError(f'line {line} is not one whole JSON object, such as {{"text": "..."}}')
        yield line, record


def parquet_rows(file: BinaryIO, wanted: Wanted) -> Iterator[Row]:
    """The wanted columns' names, then their values in each row."""
    try:
        table = pq.ParquetFile(file)
        header = [name for name in table.schema_arrow.names if not name.startswith("__index_level")]
        yield (chosen := [header[place] for place in places(header, wanted)])
        for batch in table.iter_batches(1024, columns=list(dict.fromkeys(chosen))):
            for record in batch.to_pylist():
                yield [_text(record[name], f"the column {name!r}") for name in chosen]
    except (pa.ArrowException, OSError) as error:
        raise InputError("it is damaged, or not a Parquet file") from error


def excel_rows(file: BinaryIO, wanted: Wanted) -> Iterator[Row]:
    """The wanted cells of the header and each row, from the first sheet that has those columns."""
    try:
        with closing(_workbook(file, True)) as values, closing(_workbook(file, False)) as formulas:
            heads = {
                sheet.title: list(islice(_cells(sheet, formulas[sheet.title]), HEAD))
                for sheet in sorted(values, key=lambda sheet: sheet.sheet_state != "visible")
            }
            title, top, header = _sheet(heads, wanted)
            chosen = places(header, wanted)
            yield [header[place] for place in chosen]
            unsolved = 0
            for row in islice(_cells(values[title], formulas[title]), top + 1, None):
                cells = [row[at] if at < len(row) else "" for at in chosen]
                unsolved += sum(cell.startswith("=") for cell in cells)
                yield cells if any(row) and (row != header or len(header) == 1) else []
            if unsolved:
                log.warning(_UNSOLVED, unsolved)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise InputError("it is damaged, locked with a password, or not an xlsx file") from error


def _workbook(file: BinaryIO, values: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        return openpyxl.load_workbook(file, read_only=True, data_only=values)


def _cells(values: Any, formulas: Any) -> Iterator[Row]:
    """A sheet's rows. A text that starts with = may be saved as a formula that has no value."""
    values.reset_dimensions()  # some programs declare a smaller sheet than they write
    formulas.reset_dimensions()
    for shown, typed in zip(values.iter_rows(), formulas.values, strict=True):
        yield list(map(_cell_text, shown, typed, strict=True))


def _cell_text(cell: Any, formula: Any) -> str:
    if cell.data_type == "e":  # an error of any kind
        return "#N/A"
    value = formula if cell.value is None and cell.data_type == "n" else cell.value
    return _text(unescape(value) if isinstance(value, str) else value, "a cell")


def _sheet(heads: dict[str, list[Row]], wanted: Wanted) -> tuple[str, int, Row]:
    """The sheet's title, the number of rows above its header, and the header."""
    tops = {title: find_header(head, wanted) for title, head in heads.items()}
    found = [(title, top) for title, top in tops.items() if top is not None]
    if not found:
        rows = [row for head in heads.values() for row in head]
        raise no_such_column(likely_header(rows), wanted)
    title, top = found[0]
    if len(found) > 1:
        log.warning("%d sheets have these columns; reading only %r", len(found), title)
    note_titles(heads[title][:top])
    return title, top, heads[title][top]
