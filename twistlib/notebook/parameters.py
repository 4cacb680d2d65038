"""A notebook's parameters and profile, and the sources of its results."""

import ast
import json
from contextlib import suppress
from typing import Any, get_origin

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

_overridden: list[str] = []  # the parameters that this run has changed


def start() -> None:
    """Check the notebook's parameters, and set the book's style. Call it in the second cell.

    The parameters are the annotated names of the first cell. papermill only warns about a misspelt
    name and guesses types; here the first stops the run, and values get their declared type.
    """
    namespace = get_ipython().user_ns
    declared, defaults = _declared(namespace)
    for name in _injected(namespace["In"]):
        if not name.startswith("PAPERMILL_"):  # added by --inject-paths
            check_choice("parameter", name, declared)
    namespace.update(
        {name: convert(name, namespace[name], kind) for name, kind in declared.items()}
    )
    if "profile" in declared:
        check_choice("profile", namespace["profile"], PROFILES)
    use_style()
    show_captions()
    results.used.clear()
    _overridden[:] = [name for name in declared if namespace[name] != defaults[name]]
    if _overridden:
        say(f"""**This run has its own {", ".join(f"`{name}`" for name in _overridden)}.** Its
        tables and figures are its own, but the prose describes the book's default run. Nothing
        here is a claim about the paper.""")


def is_default_run() -> bool:
    """Whether no parameter was overridden, and every stored call so far is one of the book's."""
    recording = results.results_folder() == results.records_folder()
    return not _overridden and (recording or all(map(has_record, results.used)))


def _declared(namespace: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The types and defaults of the annotated names so far. Python keeps no list of them."""
    kinds, defaults = {}, {}
    for cell in namespace["In"]:
        with suppress(SyntaxError):  # a cell that was mistyped, and has been put right since
            for node in ast.parse(cell).body:
                if isinstance(node, ast.AnnAssign) and node.value:
                    name, kind = ast.unparse(node.target), _evaluated(node.annotation)
                    if name in namespace and (get_origin(kind) or kind) in KINDS:
                        kinds[name], defaults[name] = kind, _evaluated(node.value)
    return kinds, defaults


def _evaluated(node: ast.expr) -> Any:
    """A type or value that is spelt in built-in names; None for any other."""
    with suppress(NameError):
        return eval(ast.unparse(node), {})
    return None


def _injected(cells: list[str]) -> list[str]:
    """The names that papermill's cell of overrides assigns."""
    trees = (ast.parse(cell) for cell in cells if cell.startswith("# Parameters\n"))
    assignments = (node for tree in trees for node in tree.body if isinstance(node, ast.Assign))
    return [ast.unparse(node.targets[0]) for node in assignments]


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
