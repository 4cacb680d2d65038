import ast
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture(scope="session")
def defined_in():
    """A function that gives a chapter's imports and functions by name, without running it."""

    def definitions(chapter):
        cells = nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", 4).cells
        module = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
        kinds = ast.Import, ast.ImportFrom, ast.FunctionDef
        module.body = [node for node in module.body if isinstance(node, kinds)]
        exec(compile(module, chapter, "exec"), names := {"__name__": "__main__"})
        return SimpleNamespace(**names)

    return definitions
