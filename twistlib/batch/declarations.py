"""A notebook's parameters, read from its `parameters` cell without running it."""

import ast
import json
import re
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_origin

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, ValidationError
from papermill.iorw import load_notebook_node

from twistlib.batch.grids import Bare
from twistlib.datasets import PROJECT_DATA
from twistlib.errors import InputError
from twistlib.notebook.parameters import KINDS, convert

_TYPES = {kind.__name__: kind for kind in KINDS}


@dataclass(frozen=True)
class Parameter:
    """A declared parameter. Its default is None if the cell computes it."""

    name: str
    kind: Any
    default: Any

    @property
    def takes_list(self) -> bool:
        """Whether one value of it is a list."""
        return (get_origin(self.kind) or self.kind) in (list, tuple)

    def convert(self, value: Any) -> Any:
        """A grid's value as this parameter's type, in the plain forms that papermill can pass."""
        if self.kind in (Any, list, dict, tuple):
            value = _guessed(value)
        if self.kind is int and isinstance(value, str):
            if re.fullmatch(r"[1-9]\d{0,2}\.000", value):  # a thousand, or one?
                raise InputError(f"parameter {self.name}: write {value} without a point")
            if re.fullmatch(r"[\d.]*\de\+?\d+", value, re.IGNORECASE):
                value = _guessed(Bare(value))
        return json.loads(json.dumps(convert(self.name, value, self.kind)))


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


@dataclass(frozen=True, eq=False)
class Notebook:
    """A notebook as it was when the batch began."""

    path: Path
    node: NotebookNode
    parameters: dict[str, Parameter]

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """Each parameter's default."""
        return {name: parameter.default for name, parameter in self.parameters.items()}

    @cached_property
    def source(self) -> str:
        """The text of its cells, without outputs."""
        return json.dumps([(cell.cell_type, cell.source) for cell in self.node.cells])

    @property
    def checks_itself(self) -> bool:
        """Whether it calls `notebook.start`."""
        return "notebook.start()" in self.source

    @cached_property
    def is_chapter(self) -> bool:
        """Whether it is one of the book's chapters, or a copy under the same name."""
        return self.checks_itself and (PROJECT_DATA.parent / "notebooks" / self.path.name).is_file()


def read_notebook(path: Path) -> Notebook:
    """A notebook with its parameters."""
    if path.suffix != ".ipynb" or not path.is_file():
        raise InputError(f"no such notebook: {path}; name an .ipynb file")
    try:
        node = load_notebook_node(str(path.resolve()))
        cells = [cell.source for cell in node.cells if "parameters" in cell.metadata.tags]
        tree = ast.parse(TransformerManager().transform_cell(cells[0]) if cells else "")
    except SyntaxError as error:
        raise InputError(f"the parameters cell of {path} is not Python: {error.msg}") from None
    except (ValueError, TypeError, AttributeError, ValidationError) as error:
        raise InputError(f"{path} is damaged, or not a notebook") from error
    for cell in node.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    return Notebook(path, node, {parameter.name: parameter for parameter in _declared(tree)})


def _declared(cell: ast.Module) -> Iterator[Parameter]:
    """Each assignment, with its annotated type, or else that of its default."""
    for line in cell.body:
        match line:
            case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                yield Parameter(name, _annotated(annotation), _literal(value))
            case ast.Assign([ast.Name(name)], value):
                kind = type(default := _literal(value))
                kinds = {kind: kind for kind in _TYPES.values()} | {int: int | float}
                yield Parameter(name, kinds.get(kind, Any), default)


def _annotated(annotation: ast.expr) -> Any:
    try:
        return eval(ast.unparse(annotation), {"__builtins__": _TYPES | vars(typing)})
    except NameError:  # a type that the notebook imports
        return Any


def _literal(value: ast.expr) -> Any:
    try:
        return json.loads(json.dumps(ast.literal_eval(value)))
    except ValueError, TypeError:
        return None
