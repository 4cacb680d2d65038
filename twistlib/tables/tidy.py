"""What a notebook shows, as data: a row a cell. It travels in the outputs' metadata."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from math import nan
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML, Markdown

COLUMNS = ["table", "row", "column", "value", "text"]

_PRINTED_NUMBER = re.compile(r"-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?")
_LABELS = 3  # the most columns that together name a row


def with_data(html: str, table: pd.DataFrame, caption: str = "") -> HTML:
    """The HTML of a table, carrying the table's unrounded values."""
    columns = _distinct(table.columns)
    cells = [
        [row, column, *_value_and_text(cell)]
        for row, values in zip(_distinct(_row_names(table)), table.to_numpy(object), strict=True)
        for column, cell in zip(columns, values, strict=True)
    ]
    return HTML(html, metadata={"twistlib": json.dumps([caption or "untitled", cells])})


def prose(markdown: str) -> Markdown:
    """Markdown that carries itself as a table of one cell."""
    cell = ["0", "text", nan, " ".join(markdown.split())]
    return Markdown(markdown, metadata={"twistlib": json.dumps(["prose", [cell]])})


def shown_cells(notebook: Mapping[str, Any]) -> Iterator[list[Any]]:
    """The `COLUMNS` of each cell of each table that an executed notebook shows."""
    outputs = (output for cell in notebook["cells"] for output in cell.get("outputs", []))
    notes = (note for output in outputs for note in output.get("metadata", {}).values())
    tables = [json.loads(n["twistlib"]) for n in notes if isinstance(n, dict) and "twistlib" in n]
    names = _distinct(caption for caption, _ in tables)
    for name, (_, cells) in zip(names, tables, strict=True):
        yield from ([name, *cell] for cell in cells)


def _row_names(table: pd.DataFrame) -> Iterable[Any]:
    """The index if it says anything, else as many of the first text columns as tell rows apart."""
    names = list(table.index)
    if table.index.names == [None] and pd.api.types.is_integer_dtype(table.index):
        for width in range(1, min(_LABELS + 1, table.shape[1])):
            if not all(isinstance(cell, str) for cell in table.iloc[:, width - 1]):
                break
            names = list(table.iloc[:, :width].itertuples(index=False, name=None))
            if len(set(names)) == len(names):
                break
    return names


def _distinct(names: Iterable[Any]) -> list[str]:
    """Names as text, with " / " between levels, and a number after each repeat."""
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        label = " / ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)
        seen[label] += 1
        labels.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return labels


def _value_and_text(cell: Any) -> tuple[float, str | None]:
    """A number, a text, or both for a text that is a formatted number."""
    if isinstance(cell, Real | np.bool_):
        return float(cell), None
    if pd.isna(cell) is True:
        return nan, None
    text = str(cell)
    return float(text.replace(",", "")) if _PRINTED_NUMBER.fullmatch(text) else nan, text
