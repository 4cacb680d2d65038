"""Grids of parameters: lists of values to combine, or a table with a row a run."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from itertools import product
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, get_origin

import numpy as np
import pandas as pd
import yaml  # type: ignore[import-untyped]
from pydantic_core import to_jsonable_python

from twistlib.errors import InputError, reading
from twistlib.notebook.parameters import convert
from twistlib.tables.header import plain
from twistlib.tables.reading import read_table

type Block = dict[str, Any]  # each parameter with its value, or with a list of values
type Grid = (
    str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]] | pd.DataFrame | None
)

MAX_RUNS = 10_000


class Bare(str):
    """A value written without quotes. Its parameter's type says whether 007 or no is a text."""


class _Loader(yaml.SafeLoader):
    """YAML that guesses no types, and refuses a name that is given twice."""

    yaml_implicit_resolvers: ClassVar = {  # type: ignore[misc]
        start: [(tag, form) for tag, form in found if tag.endswith((":null", ":merge"))]
        for start, found in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_scalar(self, node: Any) -> Any:
        text = super().construct_scalar(node)
        return text if node.style else Bare(text)

    def compose_mapping_node(self, anchor: Any) -> Any:
        node = super().compose_mapping_node(anchor)
        _once((str(name.value), value) for name, value in node.value)
        return node


def _once(pairs: Iterable[tuple[str, Any]]) -> Block:
    block: Block = {}
    for name, value in pairs:
        if name in block:
            raise InputError(f"{name!r} is given twice; put its values in one list")
        block[name] = value
    return block


def read_grid(grid: Grid, names: Collection[str]) -> list[Block]:
    """The blocks of a grid, from a file or from Python. `names` find a table's header."""
    if grid is None:
        return [{}]
    if isinstance(grid, str | PathLike):
        content = _read(Path(grid).expanduser(), names)
    else:
        if isinstance(grid, pd.DataFrame):
            grid = grid.astype(object).where(grid.notna(), None).to_dict("records")
        content = to_jsonable_python(grid, fallback=lambda value: np.asarray(value).tolist())
    blocks = content if isinstance(content, list) else [content]
    if not blocks or not all(isinstance(block, dict) for block in blocks):
        raise InputError(
            "a grid gives each parameter its values, as in `seed: [0, 1]`, or is a list of such"
        )
    return [{str(name): values for name, values in block.items()} for block in blocks]


def _read(path: Path, names: Collection[str]) -> Any:
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv", ".xlsx"):
        return _read_table(path, names)
    with reading(path):
        if suffix not in (".yaml", ".yml", ".json"):
            raise InputError("save it as .yaml, .json, .csv, .tsv or .xlsx")
        try:
            if suffix == ".json":
                return json.loads(path.read_bytes(), object_pairs_hook=_once)
            return yaml.load(path.read_bytes(), _Loader)
        except yaml.MarkedYAMLError as error:  # its message quotes the line, which may hold a key
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"line {line}: {error.problem}") from None
        except yaml.YAMLError as error:
            raise UnicodeError from error
        except json.JSONDecodeError as error:
            raise InputError(str(error)) from error


def _read_table(path: Path, names: Collection[str]) -> list[Block]:
    """A block for each row. A header may write `learning_rate` as `Learning rate`."""
    spellings = {plain(name).replace("_", mark): name for name in names for mark in "_ -"}
    table = read_table(path, list(spellings))
    header = [spellings.get(plain(name), name) for name in table.columns]
    rows = filter(any, table.to_numpy().tolist())
    return [_once(zip(header, (Bare(cell) or None for cell in row), strict=True)) for row in rows]


def typed(name: str, value: Any, kind: Any) -> Any:
    """A grid's value as its parameter's type, in the plain forms that papermill can pass."""
    if kind in (Any, list, dict, tuple):
        value = _guessed(value)
    if kind is int and isinstance(value, str):
        if re.fullmatch(r"[1-9]\d{0,2}\.000", value):  # a thousand, or one?
            raise InputError(f"parameter {name}: write {value} without a point")
        if re.fullmatch(r"[\d.]*\de\+?\d+", value, re.IGNORECASE):  # a spreadsheet's 1E+03
            value = _guessed(Bare(value))
    return json.loads(json.dumps(convert(name, value, kind)))


def _guessed(value: Any) -> Any:
    """Where no type is declared, an unquoted value is what it would be in JSON, or else a text."""
    if isinstance(value, list):
        return list(map(_guessed, value))
    if isinstance(value, dict):
        return {name: _guessed(item) for name, item in value.items()}
    if not isinstance(value, Bare):
        return value
    try:
        return json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return value


def combinations(blocks: list[Block], kinds: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each combination of each block's values, for the parameters whose types are in `kinds`."""
    axes = [
        {name: _values(name, block[name], kinds[name]) for name in block if name in kinds}
        for block in blocks
    ]
    if (total := sum(prod(map(len, axis.values())) for axis in axes)) > MAX_RUNS:
        raise InputError(f"the grid has {total:,} runs; the most is {MAX_RUNS:,}")
    return [dict(zip(axis, run, strict=True)) for axis in axes for run in product(*axis.values())]


def _values(name: str, given: Any, kind: Any) -> list[Any]:
    """The values to try. For a parameter that takes a list, only a list of lists is several."""
    takes_list = (get_origin(kind) or kind) in (list, tuple)
    if not isinstance(given, list) or (takes_list and not any(isinstance(v, list) for v in given)):
        return [given]
    if not given:
        raise InputError(f"parameter {name} has no values")
    return given
