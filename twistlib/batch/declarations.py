"""A notebook's parameters, read from its `parameters` cell without running it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode, ValidationError
from papermill.iorw import load_notebook_node

from twistlib.datasets import PROJECT_DATA
from twistlib.errors import InputError
from twistlib.notebook.parameters import KINDS, Parameter, declarations


@dataclass(frozen=True, eq=False)
class Notebook:
    """A notebook as it was when the batch began."""

    path: Path
    node: NotebookNode
    kinds: dict[str, Any]  # each parameter's type
    defaults: dict[str, Any]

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
        declared = declarations(TransformerManager().transform_cell(cells[0]) if cells else "")
    except SyntaxError as error:
        raise InputError(f"the parameters cell of {path} is not Python: {error.msg}") from None
    except (ValueError, TypeError, AttributeError, ValidationError) as error:
        raise InputError(f"{path} is damaged, or not a notebook") from error
    for cell in node.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    kinds = {name: _kind(parameter) for name, parameter in declared.items()}
    defaults = {name: parameter.default for name, parameter in declared.items()}
    as_json = json.dumps(defaults, default=lambda other: None, skipkeys=True)
    return Notebook(path, node, kinds, json.loads(as_json))


def _kind(parameter: Parameter) -> Any:
    """The annotated type, or else that of the default. Where that is 1, 0.5 will do too."""
    if parameter.kind is not None:
        return parameter.kind
    if (kind := type(parameter.default)) is int:
        return int | float
    return kind if kind in KINDS else Any
