"""Reading texts from a user's file. A file is read rightly, or refused with the cause.

Each format's reader yields the names of the wanted columns, and then their cells in each row.
A blank row is an empty list.
"""

import io
import re
import sys
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import TextIO

import pandas as pd

from twistlib.errors import InputError, reading
from twistlib.tables.delimited import delimited_rows
from twistlib.tables.header import Row, Wanted, log, plain
from twistlib.tables.structured import excel_rows, json_rows, parquet_rows
from twistlib.text import as_text

type File = str | PathLike[str]

_BINARY = {".parquet": parquet_rows, ".xlsx": excel_rows}
_TEXTUAL = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".txt", "")
_DEBRIS = re.compile(r"\x00|\x1b\[[0-9;]*m")  # padding, and a terminal's colours
_SPREADSHEET_ERROR = re.compile(
    r"#(N/A|NAME\?|(NULL|DIV/0|VALUE|REF|NUM|SPILL|CALC|FIELD|ERROR)!)|Err:\d{3}"
)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_COLUMN_NAME = re.compile(r"(\w+([ .-]\w+)*)?")


def read_texts(path: File, column: str | None = None, default: str = "text") -> list[str]:
    """Read the texts of one column of a table, or the lines of a .txt file.

    Args:
        path: A CSV, TSV, JSON Lines, Parquet, xlsx or .txt file, or "-" for standard input.
        column: The column's name, whatever its case. With it, a .txt file is read as a table.
        default: The column to take when none is named; failing that, "text" or the only one.

    Returns:
        A text for each row. That of a blank row, or of a cell such as `#N/A`, is empty.

    Example:
        >>> read_texts("twisters.xlsx", "twister")
    """
    return list(_texts(path, _text_column(column, default)))


def read_columns(path: File, names: Sequence[str], optional: str = "") -> pd.DataFrame:
    """Read the named columns of a table.

    Args:
        path: A CSV, TSV, JSON Lines, Parquet or xlsx file, or "-" for standard input.
        names: The columns. They match whatever their case or padding.
        optional: One more column, which is read if the file has it.

    Returns:
        Those columns as strings, with a row for each of the file's. An empty cell is "", as is one
        such as `#N/A`, while "NA", "null" and "007" stay as written.

    Example:
        >>> read_columns("stories.csv", ["prompt", "continuation"])
    """
    names = [names] if isinstance(names, str) else list(dict.fromkeys(names))
    wanted = Wanted([[name] for name in names], "" if optional in names else optional)
    return _table(path, wanted, names)


def read_text_table(path: File, column: str | None, optional: str) -> pd.DataFrame:
    """What `read_texts` gives, as the column `text`, and an `optional` one if the file has it."""
    return _table(path, _text_column(column, "text")._replace(optional=optional), ["text"])


def read_table(path: File, some_names: Sequence[str]) -> pd.DataFrame:
    """Every column of a table, as strings. Its header is the row that has one of these names."""
    header, *rows = _rows(path, Wanted([some_names], everything=True))
    return pd.DataFrame(rows, columns=header, dtype=str)


def stream_texts(path: File, column: str | None = None, default: str = "text") -> Iterator[str]:
    """`read_texts`, one text at a time. The whole file is checked first, so none fails late."""
    if str(path) == "-" or not Path(path).is_file():  # a pipe can be read only once
        return iter(read_texts(path, column, default))
    log.addFilter(silent := lambda record: False)  # the second reading gives the notes
    try:
        deque(_texts(path, _text_column(column, default)), maxlen=0)
    finally:
        log.removeFilter(silent)
    return _texts(path, _text_column(column, default))


def _text_column(column: str | None, default: str) -> Wanted:
    return Wanted([[column]]) if column else Wanted([[default, "text"]], any_name=True)


def _texts(path: File, wanted: Wanted) -> Iterator[str]:
    return (text for (text,) in islice(_rows(path, wanted), 1, None))


def _table(path: File, wanted: Wanted, names: list[str]) -> pd.DataFrame:
    header, *rows = _rows(path, wanted)
    return pd.DataFrame(rows, columns=[*names, wanted.optional][: len(header)], dtype=str)


def _rows(path: File, wanted: Wanted) -> Iterator[Row]:
    """The header, and then each row. Every fault is an `InputError` that names the file."""
    name = "standard input" if str(path) == "-" else path
    seen: Counter[str] = Counter()
    with reading(name):
        rows = _file_rows(Path(path).expanduser(), wanted)
        yield (header := next(rows))
        for row in _with_blanks_filled(rows, len(header)):
            row = [_DEBRIS.sub("", cell).replace("\u00a0", " ") for cell in row]
            cells = ["" if _SPREADSHEET_ERROR.fullmatch(cell) else cell for cell in row]
            seen.update(rows=1, empty=not any(cells), errors=cells != row)
            yield [as_text(cell, f"text {seen['rows']}") for cell in cells]
        if not seen["rows"]:
            raise InputError("it holds no texts")
    if seen["errors"]:
        note = "an error such as #N/A is read as an empty cell in %d of the %d rows of %s"
        log.warning(note, seen["errors"], seen["rows"], name)
    if seen["empty"]:
        log.warning("no text in %d of the %d rows of %s", seen["empty"], seen["rows"], name)


def _with_blanks_filled(rows: Iterator[Row], width: int) -> Iterator[Row]:
    """A blank row becomes empty cells, so that later rows keep their places. Last ones go."""
    blanks = 0
    for row in rows:
        if row:
            yield from [[""] * width] * blanks
            yield row
        blanks = 0 if row else blanks + 1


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
    """A file is read by its suffix. A pipe has none, so there its start decides."""
    start = file.read(4096)
    file.seek(0)
    if "\0" in start[:2]:  # UTF-16 can pass for UTF-8
        raise UnicodeError
    is_json = "json" in suffix or _JSON.match(start)
    is_list = suffix == ".txt" or not (suffix or is_json or _starts_with_header(start, wanted))
    if is_list and wanted.any_name:
        return chain([["text"]], ([line.strip()] if line.strip() else [] for line in file))
    return json_rows(file, wanted) if is_json else delimited_rows(file, wanted)


def _starts_with_header(start: str, wanted: Wanted) -> bool:
    """Whether the first line is like `topic,text,sounds`. Prose has a space after its commas."""
    cells = [cell.strip('"') for cell in re.split("[,;\t]", start.partition("\n")[0])]
    is_wanted = any(plain(cell) in wanted.columns[0] for cell in cells)
    return len(cells) > 1 and is_wanted and all(map(_COLUMN_NAME.fullmatch, cells))
