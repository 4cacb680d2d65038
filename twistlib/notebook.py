"""What every notebook needs: checked parameters, profiles, computed prose, and its sources."""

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
from twistlib.plots import use_style
from twistlib.plots.captions import show_captions
from twistlib.showing import keep, say, show

__all__ = ["by_profile", "keep", "say", "show", "show_sources", "start"]


PROFILES = ("smoke", "cpu", "paper")
KINDS = (str, int, float, bool, list, dict, tuple)  # what papermill can pass


def start() -> None:
    """Check the notebook's parameters, and set the book's style. Call it in the second cell.

    The parameters are the annotated names of the first cell. papermill only warns about a misspelt
    name and guesses types; here the first stops the run, and values get their declared type.
    """
    namespace = get_ipython().user_ns
    declared = _declared(namespace)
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


def _declared(namespace: dict[str, Any]) -> dict[str, Any]:
    """The annotated names of the cells run so far, with their types. Python keeps no such list."""
    declared = {}
    for cell in namespace["In"]:
        with suppress(SyntaxError):  # a cell that was mistyped, and has been put right since
            for node in ast.parse(cell).body:
                if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) in namespace:
                    declared[ast.unparse(node.target)] = _kind(node.annotation)
    return {name: kind for name, kind in declared.items() if (get_origin(kind) or kind) in KINDS}


def _kind(annotation: ast.expr) -> Any:
    """The type that an annotation spells in built-in names; None for any other."""
    with suppress(NameError):
        return eval(ast.unparse(annotation), {})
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
            "parameters": json.dumps(record["parameters"], ensure_ascii=False)[1:-1][:160],
            "seconds": record["seconds"],
            "on": record["hardware"]["gpu"] or "{cores} cores, {cpu}".format(**record["hardware"]),
        }
        for record in results.used.values()
    )
    counts = table.result.value_counts()
    summary = ", ".join(f"{number} {source}" for source, number in counts.items())
    display(
        HTML(
            f"<details><summary>Stored results on this page: {summary}. "
            f"All else was computed in this run.</summary>{table.to_html(index=False)}</details>"
        )
    )
