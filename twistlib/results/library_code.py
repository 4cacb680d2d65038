"""The definitions in twistlib that a function can reach, found by reading the source.

Nothing is imported for this, so a record is checked without loading torch.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from twistlib.errors import InputError

PACKAGE = Path(__file__).parents[1]
EVERYTHING = "*"  # in place of a name: the whole module
_STATEMENTS = ""  # in place of a name: what a module does besides defining and importing

# These store results or show progress. No result depends on them.
_NEUTRAL = re.compile(r"twistlib\.(results|progress)\b")

# The source as this process found it, which is the code that it runs.
_AT_START = {path: path.read_bytes() for path in PACKAGE.rglob("*.py")}


class Name(NamedTuple):
    """A top-level name in a module."""

    module: str
    name: str


class _Module(NamedTuple):
    definitions: dict[str, list[ast.stmt]]
    imports: dict[str, str]  # the dotted path that each name stands for


def is_library(module: str) -> bool:
    """Whether a dotted name lies in twistlib."""
    return module.partition(".")[0] == "twistlib"


@cache
def path_of(module: str) -> Path | None:
    """The file of one of twistlib's modules; None for any other dotted name."""
    stem = PACKAGE.parent.joinpath(*module.split("."))
    paths = (stem / "__init__.py", stem.with_suffix(".py"))
    return next((path for path in paths if is_library(module) and path in _AT_START), None)


def _parse(source: bytes) -> ast.Module:
    """A syntax tree, which holds no comments, with its docstrings taken out."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
            node.body = [line for line in node.body if not _is_docstring(line)]
    return tree


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


@cache
def _module(module: str) -> _Module:
    path = path_of(module)
    tree = _parse(_AT_START[path] if path else b"")
    found = _Module(defaultdict(list), {})
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            found.imports.update(
                {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
            )
        elif isinstance(node, ast.Import):
            for alias in node.names:
                dotted = alias.name if alias.asname else alias.name.partition(".")[0]
                found.imports[alias.asname or dotted] = dotted
    for line in tree.body:
        is_script = isinstance(line, ast.If) and "__main__" in ast.unparse(line.test)
        if not (is_script or isinstance(line, ast.Import | ast.ImportFrom)):
            for name in _defined_by(line) or [_STATEMENTS]:
                found.definitions[name].append(line)
    return found


def _defined_by(line: ast.stmt) -> list[str]:
    if isinstance(line, ast.FunctionDef | ast.ClassDef):
        return [line.name]
    if isinstance(line, ast.Assign | ast.AnnAssign | ast.TypeAlias):
        names = (node for node in ast.walk(line) if isinstance(node, ast.Name))
        return [node.id for node in names if isinstance(node.ctx, ast.Store)]
    return []


def resolve(dotted: str) -> Name:
    """Where a dotted path such as twistlib.generate is defined, following imports."""
    module, _, rest = dotted.partition(".")
    while rest and is_library(module):
        name, _, after = rest.partition(".")
        known = _module(module)
        if name in known.definitions:
            return Name(module, name)
        if (target := known.imports.get(name, f"{module}.{name}")) != f"{module}.{name}":
            if not (path_of(f"{module}.{name}") and after):
                return resolve(f"{target}.{after}".rstrip("."))
        elif not path_of(target):
            return Name(module, name)
        module, rest = f"{module}.{name}", after
    return Name(module, rest or EVERYTHING)


def _paths(node: ast.AST) -> Iterator[str]:
    """Each name that the code reads, with its attributes: "corpora.TWISTLIST"."""
    base, attributes = node, ""
    while isinstance(base, ast.Attribute):
        attributes, base = f".{base.attr}{attributes}", base.value
    if isinstance(base, ast.Name):
        yield base.id + attributes
    else:
        for child in ast.iter_child_nodes(base):
            yield from _paths(child)


class Definition(NamedTuple):
    """What a top-level name stands for."""

    text: str  # its source, with where each of the names in it comes from
    uses: frozenset[Name]  # the definitions that it refers to
    spelt: frozenset[str]  # the names by which its own module knows them
    files: frozenset[Path]  # the data files beside it that it names


@cache
def definition(name: Name) -> Definition:
    """A definition. One that no longer exists has no text."""
    known = _module(name.module)
    if name.name == EVERYTHING:
        uses = {
            resolve(f"{name.module}.{own}") for own in (*known.definitions, *known.imports) if own
        }
        return Definition("", frozenset(uses), frozenset(), frozenset())
    lines = known.definitions.get(name.name, [])
    paths = {path for line in lines for path in _paths(line)}
    spelt = {path.partition(".")[0] for path in paths} & {*known.definitions, *known.imports}
    sources = {
        path: resolve(f"{name.module}.{path}") for path in paths if path.partition(".")[0] in spelt
    }
    text = "\n".join([*map(ast.unparse, lines), *sorted(map(str, sources.items()))])
    folder = (path_of(name.module) or PACKAGE).parent
    named = (folder / file for file in re.findall(r"'([\w/-]+\.(?!py)\w+)'", text))
    uses = {*sources.values(), Name(name.module, _STATEMENTS)}
    return Definition(
        text, frozenset(uses), frozenset(spelt), frozenset(filter(Path.is_file, named))
    )


def reachable(roots: set[Name]) -> list[Name]:
    """The roots and all that they use, in twistlib, in a fixed order."""
    found, waiting = set(), set(roots)
    while waiting:
        name = waiting.pop()
        if is_library(name.module) and not _NEUTRAL.match(name.module) and name not in found:
            found.add(name)
            waiting |= definition(name).uses
    return sorted(found)


def literal(name: Name) -> object:
    """The value of a constant that is written out in the source. Raises ValueError for others."""
    match _module(name.module).definitions.get(name.name):
        case [ast.Assign(targets=[ast.Name()], value=value)]:
            return ast.literal_eval(value)
    raise ValueError(name)


def check_unedited(module: str) -> None:
    """Refuse to go on with code that was edited after this process began: it would not be run."""
    if (path := path_of(module)) and (now := path.read_bytes()) != _AT_START[path]:
        before, after = (ast.dump(_parse(source)) for source in (_AT_START[path], now))
        if before != after:
            raise InputError(
                f"{path.relative_to(PACKAGE.parent)} was edited after Python started; "
                "restart the kernel, or run this again, so that the edit takes effect"
            )
