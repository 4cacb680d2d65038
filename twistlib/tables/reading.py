"""Reading texts from a user's file. A file is read rightly, or refused with the cause."""

import io
import re
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TextIO

import pandas as pd

from twistlib.errors import InputError, reading
from twistlib.tables.delimited import delimited_rows
from twistlib.tables.header import LONE_COLUMN, OPTIONAL, Row, Wanted, log
from twistlib.tables.structured import excel_rows, json_rows, parquet_rows
from twistlib.text import as_text

File = str | PathLike[str]

_BINARY = {".parquet": parquet_rows, ".xlsx": excel_rows}
_TEXTUAL = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".txt", "")
_DEBRIS = re.compile(r"\x00|\x1b\[[0-9;]*m")  # padding, and a terminal's colours


def read_columns(path: File, names: Sequence[str], optional: str = "") -> pd.DataFrame:
    """The named columns of a CSV, TSV, JSON Lines, Parquet or xlsx file, as strings.

    Names match whatever their case or padding. An empty cell is "", while "NA", "null" and "007"
    stay as written. Empty rows and titles above the header are left out. "-" is standard input.
    An `optional` column comes last, if the file has it.
    """
    names = [names] if isinstance(names, str) else names
    return _table(path, {name: [name] for name in names}, optional)


def read_text_table(path: File, column: str | None, optional: str) -> pd.DataFrame:
    """What `read_texts` gives, as the column `text`, and an `optional` one if the file has it."""
    return _table(path, {"text": _wanted(column, "text")[0]}, optional)


def _table(path: File, wanted: dict[str, Sequence[str]], optional: str) -> pd.DataFrame:
    if optional:
        wanted.setdefault(optional, [optional, OPTIONAL])
    rows = list(_rows(path, list(wanted.values())))
    return pd.DataFrame(rows, columns=list(wanted)[: len(rows[0])], dtype=str)


def read_texts(path: File, column: str | None = None, default: str = "text") -> list[str]:
    """The texts of one column, or the lines of a .txt file or of standard input ("-").

    With no `column`, a table's is `default`, or "text", or the only one.
    """
    return [text for (text,) in _rows(path, _wanted(column, default))]


def stream_texts(path: File, column: str | None = None, default: str = "text") -> Iterator[str]:
    """The same texts one at a time. The whole file is checked first, so none fails late."""
    if str(path) == "-" or not Path(path).is_file():  # a pipe can be read only once
        return iter(read_texts(path, column, default))
    log.addFilter(_silent)
    try:
        deque(_rows(path, _wanted(column, default)), maxlen=0)
    finally:
        log.removeFilter(_silent)
    return (text for (text,) in _rows(path, _wanted(column, default)))


def _silent(record: object) -> bool:
    return False


def _wanted(column: str | None, default: str) -> Wanted:
    return [[column]] if column else [[default, "text", LONE_COLUMN]]


def _rows(path: File, wanted: Wanted) -> Iterator[Row]:
    """The wanted cells of each row. Every fault is an `InputError` that names the file."""
    name = "standard input" if str(path) == "-" else path
    total = empty = 0
    with reading(name):
        for row in _file_rows(Path(path).expanduser(), wanted):
            row = [_DEBRIS.sub("", cell).replace("\u00a0", " ") for cell in row]
            total, empty = total + 1, empty + (not any(row))
            for cell in row:
                as_text(cell, f"text {total}")
            yield row
        if not total:
            raise InputError("it holds no texts")
        if empty:
            log.warning("no text in %d of the %d rows of %s", empty, total, name)


def _file_rows(path: Path, wanted: Wanted) -> Iterator[Row]:
    suffix = path.suffix.lower()
    with sys.stdin.buffer if str(path) == "-" else path.open("rb") as binary:
        if suffix in _BINARY:
            yield from _BINARY[suffix](binary, wanted)
        elif suffix in _TEXTUAL:
            content = binary if path.is_file() else io.BytesIO(binary.read())
            with io.TextIOWrapper(content, encoding="utf-8-sig") as file:
                yield from _text_rows(file, suffix, wanted)
        else:
            raise InputError("save it as .csv, .tsv, .jsonl, .parquet, .xlsx or .txt")


def _text_rows(file: TextIO, suffix: str, wanted: Wanted) -> Iterator[Row]:
    start = file.read(4096)
    file.seek(0)
    if "\0" in start[:2]:  # UTF-16 can pass for UTF-8
        raise UnicodeError
    if "json" in suffix or start.lstrip().startswith('{"'):
        return json_rows(file, wanted)
    first = re.split("[,;\t]", start.partition("\n")[0])
    headed = len(first) > 1 and not set(first).isdisjoint(wanted[0])  # such as topic,text,sounds
    if suffix in (".txt", "") and LONE_COLUMN in wanted[0] and not headed:
        return ([line.strip()] for line in file if line.strip())
    return delimited_rows(file, wanted)
