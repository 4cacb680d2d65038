"""The runs' results as one tidy table."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from twistlib.batch.planning import Run
from twistlib.notebook import tidy

_OURS = ("notebook", "run", "status", *tidy.COLUMNS)


def describe(runs: Sequence[Run]) -> pd.DataFrame:
    """A row a run: its notebook, each parameter that the grid sets, and its name."""
    table = pd.DataFrame({"notebook": [run.notebook.path.stem for run in runs]})
    for name in dict.fromkeys(name for run in runs for name in run.given):
        values = pd.Series([_flat(run.values.get(name)) for run in runs], dtype=object)
        column = f"parameter_{name}" if name in _OURS else name
        table[column] = values.convert_dtypes() if values.hasnans else values.infer_objects()
    return table.assign(run=[run.name for run in runs])


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def gather(runs: Sequence[Run], cells: Mapping[str, list[list[Any]]]) -> pd.DataFrame:
    """A row for each cell that a finished run showed, and one empty row if it showed none."""
    nothing = [[None] * len(tidy.COLUMNS)]
    rows = [[name, *cell] for name, shown in cells.items() for cell in shown or nothing]
    table = pd.DataFrame(rows, columns=["run", *tidy.COLUMNS])
    table = table.astype(dict.fromkeys(table, "str") | {"value": "float64"})
    return describe(runs).merge(table, on="run")
