"""CSV and TSV, as people and spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from twistlib.errors import InputError
from twistlib.tables.header import (
    HEAD,
    Row,
    Wanted,
    find_header,
    likely_header,
    no_such_column,
    note_titles,
    places,
)

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"  # for a file of one column, whose commas are part of its texts


def delimited_rows(file: TextIO, wanted: Wanted) -> Iterator[Row]:
    """The wanted cells of the header and each row. The separator is what splits the header."""
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    separator, top, header = _layout(file, wanted)
    chosen = places(header, wanted)
    yield [header[place] for place in chosen]
    if len(header) == 1:
        separator = _NO_SEPARATOR
    widths = set()
    for line, row in islice(_parse(file, separator, _quoting(file, separator)), top + 1, None):
        if len(header) == 1:
            yield [_NO_SEPARATOR.join(row)] if row else []
        elif not any(row) or row == header:  # files joined end to end repeat their header
            yield []
        else:
            widths.add(len(row))
            if len(widths) > 1 or any(header[len(row) :]) or any(row[len(header) :]):
                raise InputError(_ragged(line, row, header, separator, widths))
            yield [row[place] for place in chosen]


def _ragged(line: int, row: Row, header: Row, separator: str, widths: set[int]) -> str:
    other = min(widths - {len(row)}, default=None)
    expected = f"the rows above have {other}" if other else f"the header has {len(header)}"
    return (
        f"line {line} has {len(row)} {'cell' if len(row) == 1 else 'cells'} but {expected}; "
        f"complete or delete it, or quote the text that holds {separator!r} or a line break"
    )


def _layout(file: TextIO, wanted: Wanted) -> tuple[str, int, Row]:
    """The separator, the number of rows above the header, and the header."""
    heads = {
        separator: [row for _, row in islice(_parse(file, separator, strict=False), HEAD)]
        for separator in _SEPARATORS
    }
    found = [
        (separator, top, head[top])
        for separator, head in heads.items()
        if (top := find_header(head, wanted)) is not None
    ]
    if not found:
        raise no_such_column(_header_to_offer(heads), wanted)
    separator, top, header = max(found, key=lambda layout: (len(layout[2]) > 1, -layout[1]))
    note_titles(heads[separator][:top])
    return separator, top, header


def _header_to_offer(heads: dict[str, list[Row]]) -> Row:
    """The first full row under the separator that cuts most rows alike; else the first line."""

    def regular_rows(head: list[Row]) -> list[Row]:
        widths = [len(row) for row in head if len(row) > 1]
        return [row for row in head if widths and len(row) == max(widths, key=widths.count)]

    rows = max(map(regular_rows, heads.values()), key=len)
    filled = [row for row in heads["\t"] if any(row)]
    return likely_header(rows if 2 * len(rows) > len(filled) else filled[:1])


def _quoting(file: TextIO, separator: str) -> bool:
    """Whether quotation marks enclose cells, or are part of texts such as `"Stop!" she said`."""
    if separator not in ("\t", _NO_SEPARATOR):
        return True
    with suppress(InputError):
        deque(_parse(file, separator), maxlen=0)
        return True
    file.seek(0)
    return any(line.count('"') % 2 for line in file)


def _parse(
    file: TextIO, separator: str, quoted: bool = True, strict: bool = True
) -> Iterator[tuple[int, Row]]:
    """Each row from the top, with the line on which it starts."""
    file.seek(0)
    reader = csv.reader(
        (text if text.strip() else "\n" for text in file),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for row in reader:
            yield line, [cell.strip() for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"the row on line {line} has a stray or unclosed quotation mark; "
            'enclose the whole text in "..." and double the marks inside it'
        ) from error
