"""Grids of parameters: lists of values to combine, or a table with a row a run."""

import csv
import json
from collections.abc import Collection, Iterable, Mapping
from itertools import islice, product
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import yaml  # type: ignore[import-untyped]
from pydantic_core import to_jsonable_python

from twistlib.errors import InputError
from twistlib.tables import read_columns
from twistlib.tables.header import HEAD, Row, find_header, likely_header, plain

Block = dict[str, Any]  # each parameter with its value, or with a list of values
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
    try:
        if suffix in (".yaml", ".yml"):
            return yaml.load(path.read_bytes(), _Loader)
        if suffix == ".json":
            return json.loads(path.read_bytes(), object_pairs_hook=_once)
        if suffix not in (".csv", ".tsv", ".xlsx"):
            raise InputError("save it as .yaml, .json, .csv, .tsv or .xlsx")
        header = _header(path, names)
    except yaml.MarkedYAMLError as error:  # its own message quotes the line, which may hold a key
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"cannot read {path}: line {line}: {error.problem}") from None
    except (UnicodeError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {path}: it is not UTF-8 text") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {str(error.strerror).lower()}") from error
    except (ValueError, BadZipFile, KeyError, csv.Error) as error:
        raise InputError(f"cannot read {path}: {error}") from error
    known = {_spelling(name): name for name in names}
    table = read_columns(path, header).rename(columns=lambda name: known.get(_spelling(name), name))
    rows = table.itertuples(index=False, name=None)
    return [_once(zip(table, (Bare(cell) or None for cell in row), strict=True)) for row in rows]


def _spelling(name: str) -> str:
    return plain(name).replace(" ", "_").replace("-", "_")


def _header(path: Path, names: Collection[str]) -> Row:
    """Every name in a table's header, so that a misspelt one is seen."""
    if path.suffix.lower() == ".xlsx":
        sheets = pd.read_excel(path, None, header=None, nrows=HEAD, dtype=str, engine="openpyxl")
        heads = [sheet.fillna("").to_numpy().tolist() for sheet in sheets.values()]
    else:
        with path.open(encoding="utf-8-sig") as file:
            lines = list(islice(file, HEAD))
        heads = [list(csv.reader(lines, delimiter=mark, skipinitialspace=True)) for mark in ",\t;|"]
    heads = [[[cell.strip() for cell in row] for row in head] for head in heads]
    wanted = [[name.replace("_", mark) for name in names for mark in "_ -"]]
    found = [head[top] for head in heads if (top := find_header(head, wanted)) is not None]
    header = found[0] if found else max(map(likely_header, heads), key=len)
    if not any(header):
        raise InputError("it is empty")
    return list(filter(None, header))


def combinations(blocks: list[Block], lists: Collection[str]) -> list[dict[str, Any]]:
    """Each combination of each block's values. `lists` are the parameters that take a list."""
    axes = [{name: _values(name, block[name], name in lists) for name in block} for block in blocks]
    if (total := sum(prod(map(len, axis.values())) for axis in axes)) > MAX_RUNS:
        raise InputError(f"the grid has {total:,} runs; the most is {MAX_RUNS:,}")
    return [dict(zip(axis, run, strict=True)) for axis in axes for run in product(*axis.values())]


def _values(name: str, given: Any, takes_list: bool) -> list[Any]:
    if not isinstance(given, list) or (takes_list and not any(isinstance(v, list) for v in given)):
        return [given]
    if not given:
        raise InputError(f"parameter {name} has no values")
    return given
