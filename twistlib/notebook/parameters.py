"""A notebook's parameters and profile, and the sources of its results."""

import ast
import json
import typing
from contextlib import suppress
from typing import Any, NamedTuple, get_origin

import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, Markdown, display
from pydantic import TypeAdapter, ValidationError

from twistlib import results
from twistlib.errors import InputError, check_choice
from twistlib.notebook.showing import say
from twistlib.plots import use_style
from twistlib.plots.captions import show_captions
from twistlib.results.records import has_record

PROFILES = ("smoke", "cpu", "paper")
KINDS = (str, int, float, bool, list, dict, tuple)  # what papermill can pass

_KNOWN_NAMES = {kind.__name__: kind for kind in (*KINDS, range)} | {
    name: getattr(typing, name) for name in ("Any", "Literal", "Optional", "Union", "List", "Dict")
}

_overridden: list[str] = []  # the parameters that this run has changed


class Parameter(NamedTuple):
    """A name that a cell assigns. Its `kind` is None if it has no annotation that can be read."""

    kind: Any
    default: Any  # None if the cell computes it


def declarations(cell: str) -> dict[str, Parameter]:
    """The names that a cell assigns, read without running it."""
    found = {}
    for line in ast.parse(cell).body:
        match line:
            case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                found[name] = Parameter(_evaluated(annotation), _evaluated(value))
            case ast.Assign([ast.Name(name)], value):
                found[name] = Parameter(None, _evaluated(value))
    return found


def _evaluated(node: ast.expr) -> Any:
    """A type or a value that is spelt out in the source; None for any other."""
    with suppress(Exception):
        return eval(ast.unparse(node), {"__builtins__": _KNOWN_NAMES})
    return None


def start() -> None:
    """Check the notebook's parameters, and set the book's style. Call it in the second cell.

    The parameters are the annotated names of the first cell. papermill only warns about a misspelt
    name and guesses types; here the first stops the run, and values get their declared type.
    """
    namespace = get_ipython().user_ns
    declared = _declared(namespace)
    overrides = (cell for cell in namespace["In"] if cell.startswith("# Parameters\n"))
    for name in declarations("\n".join(overrides)):  # papermill's cell
        if not name.startswith("PAPERMILL_"):  # added by --inject-paths
            check_choice("parameter", name, declared)
    for name, parameter in declared.items():
        namespace[name] = convert(name, namespace[name], parameter.kind)
    if "profile" in declared:
        check_choice("profile", namespace["profile"], PROFILES)
    use_style()
    show_captions()
    results.used.clear()
    _overridden[:] = [name for name in declared if namespace[name] != declared[name].default]
    if _overridden:
        say(f"""**This run has its own {", ".join(f"`{name}`" for name in _overridden)}.** Its
        tables and figures are its own, but the prose describes the book's default run. Nothing
        here is a claim about the paper.""")


def is_default_run() -> bool:
    """Whether no parameter was overridden, and every stored call so far is one of the book's."""
    recording = results.results_folder() == results.records_folder()
    return not _overridden and (recording or all(map(has_record, results.used)))


def _declared(namespace: dict[str, Any]) -> dict[str, Parameter]:
    """The annotated names of the cells so far. Python keeps no list of them."""
    found = {}
    for cell in namespace["In"]:
        with suppress(SyntaxError):  # a cell that was mistyped, and has been put right since
            for name, one in declarations(cell).items():
                if name in namespace and (get_origin(one.kind) or one.kind) in KINDS:
                    found[name] = one
    return found


def convert(name: str, value: Any, kind: Any) -> Any:
    """A parameter as its declared type: "false" as False, '["a", "b"]' as a list."""
    adapter = TypeAdapter(kind)
    try:
        if kind == list[str] and isinstance(value, str) and not set(value) & set("[],"):
            return [value]  # one item needs no brackets
        if isinstance(value, str) and get_origin(kind) in (list, dict, tuple):
            return adapter.validate_json(value)
        return adapter.validate_python(value, strict=isinstance(value, bool))
    except ValidationError:
        expected = kind.__name__ if isinstance(kind, type) else kind
        hints = {
            str: "; pass text with -r in place of -p, or quote it in a file",
            list: '; write it as ["a", "b"]',
        }
        hint = hints.get(get_origin(kind) or kind, "")
        raise InputError(f"parameter {name} must be {expected}, not {value!r}{hint}") from None


def by_profile[T](profile: str, *, smoke: T, cpu: T, paper: T) -> T:
    """The value that belongs to a profile."""
    check_choice("profile", profile, PROFILES)
    return {"smoke": smoke, "cpu": cpu, "paper": paper}[profile]


def show_sources() -> None:
    """Say which of this page's results were read and which were computed. Call it last."""
    sources = {
        "recorded": "read from the book's records",
        "stored": "read from an earlier run",
        "computed": "computed in this run",
    }
    if not results.used:
        display(Markdown("*Everything on this page was computed in this run.*"))
        return
    table = pd.DataFrame(
        {
            "step": record["step"],
            "result": sources[record["source"]],
            "changed since it was stored": ", ".join(record["changed"]),
            "parameters": json.dumps(record["parameters"], ensure_ascii=False)[1:-1][:160],
            "seconds": record["seconds"],
            "on": record["hardware"]["gpu"] or "{cores} cores, {cpu}".format(**record["hardware"]),
        }
        for record in results.used.values()
    )
    table = table.loc[:, (table != "").any()]
    counts = table.result.value_counts()
    summary = ", ".join(f"{number} {source}" for source, number in counts.items())
    display(
        HTML(
            f"<details><summary>Stored results on this page: {summary}. "
            f"All else was computed in this run.</summary>{table.to_html(index=False)}</details>"
        )
    )
