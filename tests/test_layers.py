"""Imports point one way, as the table in book/guide/developing.md says. Lazy ones count too."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "twistlib"
TABLE = (ROOT / "book/guide/developing.md").read_text("utf-8").partition("## Where things live")[2]
ROWS = re.findall(r"^\| [^|]+ \| (`[^|]+) \|", TABLE, re.MULTILINE)
LAYERS = {name: layer for layer, row in enumerate(ROWS) for name in re.findall(r"\w+", row)}


def imports():
    """For each module or package of twistlib, the others that it imports."""
    found = defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        own = Path(path.relative_to(PACKAGE).parts[0]).stem
        if own.startswith("__"):
            continue
        found[own] |= {unit(name) for name in names_in(path) if name.startswith("twistlib")} - {own}
    return found


def names_in(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def unit(name):
    """The package itself and its main functions count as decoding, the last of the methods."""
    first = name.partition(".")[2].partition(".")[0]
    return first if first in LAYERS else "decoding"


def test_every_module_has_a_layer_and_imports_from_no_later_one():
    found = imports()
    assert found.keys() == LAYERS.keys()
    pairs = [(own, other) for own in found for other in found[own]]
    assert [(own, other) for own, other in pairs if LAYERS[other] > LAYERS[own]] == []


def test_no_imports_go_in_a_circle():
    assert set(TopologicalSorter(imports()).static_order()) == LAYERS.keys()
