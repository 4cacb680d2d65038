"""A displayed table as data, a row a cell. It travels in the output's metadata, for batch runs."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from math import nan
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML

COLUMNS = ["table", "row", "column", "value", "text"]

_PRINTED_NUMBER = re.compile(r"-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?")
_LABELS = 3  # the most columns that together name a row


def with_data(html: str, table: pd.DataFrame, caption: str = "") -> HTML:
    """The HTML of a table, carrying the table's unrounded values."""
    columns = list(map(_label, table.columns))
    cells = [
        [row, column, *_value_and_text(cell)]
        for row, values in zip(_row_names(table), table.to_numpy(object), strict=True)
        for column, cell in zip(columns, values, strict=True)
    ]
    return HTML(html, metadata={"twistlib": json.dumps([caption, cells])})


def shown_cells(notebook: Mapping[str, Any]) -> Iterator[list[Any]]:
    """The `COLUMNS` of each cell of each table that an executed notebook shows."""
    seen: Counter[str] = Counter()
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
        if data := output.get("metadata", {}).get("text/html", {}).get("twistlib"):
            caption, cells = json.loads(data)
            seen[caption := caption or "untitled"] += 1
            name = caption if seen[caption] == 1 else f"{caption} ({seen[caption]})"
            yield from ([name, *cell] for cell in cells)


def _row_names(table: pd.DataFrame) -> list[str]:
    """The index if it says anything, else the first text columns that tell the rows apart."""
    if table.index.names == [None] and pd.api.types.is_integer_dtype(table.index):
        for width in range(1, min(_LABELS + 1, table.shape[1])):
            names = list(table.iloc[:, :width].itertuples(index=False, name=None))
            if not all(isinstance(name[-1], str) for name in names):
                break
            if len(set(names)) == len(names):
                return list(map(_label, names))
    return list(map(_label, table.index))


def _label(name: Any) -> str:
    return " / ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _value_and_text(cell: Any) -> tuple[float, str | None]:
    """A number, a text, or both for a text that is a formatted number."""
    if isinstance(cell, Real | np.bool_):
        return float(cell), None
    if pd.isna(cell) is True:
        return nan, None
    text = str(cell)
    return float(text.replace(",", "")) if _PRINTED_NUMBER.fullmatch(text) else nan, text
