"""What every notebook needs: checked parameters, profiles, computed prose, and its sources."""

import ast
import json
from html import escape
from typing import Any, TypeVar, get_origin

import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, Markdown, display
from pydantic import TypeAdapter, ValidationError

from twistlib import results
from twistlib.errors import InputError, check_choice
from twistlib.plots import use_style
from twistlib.plots.captions import show_captions
from twistlib.tidy import prose, with_data

T = TypeVar("T")

PROFILES = ("smoke", "cpu", "paper")

_KINDS = (str, int, float, bool, list, dict, tuple)  # what papermill can pass


def start() -> None:
    """Check the notebook's parameters, and set the book's style. Call it in the second cell.

    The parameters are the annotated names of the first cell. papermill only warns about a misspelt
    name and guesses types; here the first stops the run, and values get their declared type.
    """
    namespace = get_ipython().user_ns
    annotated = namespace.get("__annotations__", {}).items()
    declared = {name: kind for name, kind in annotated if (get_origin(kind) or kind) in _KINDS}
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


def by_profile(profile: str, *, smoke: T, cpu: T, paper: T) -> T:
    """The value that belongs to a profile."""
    check_choice("profile", profile, PROFILES)
    return {"smoke": smoke, "cpu": cpu, "paper": paper}[profile]


def say(markdown: str) -> None:
    """Show prose that holds computed numbers. Indentation is dropped."""
    display(prose("\n".join(line.strip() for line in markdown.strip().splitlines())))


def show(table: pd.DataFrame, caption: str = "", digits: int = 2, index: bool = True) -> None:
    """Show a whole table under a caption, its text escaped and its missing values as dashes.

    A batch run gathers its cells, unrounded.
    """
    style = table.style.format(precision=digits, na_rep="–", thousands=",", escape="html")
    for axis in ("index", "columns"):
        style = style.format_index(escape="html", axis=axis)
        style = style.format_index_names(escape="html", axis=axis)
    style = style.set_table_styles(
        [
            {"selector": f".col{place}", "props": _column_style(column)}
            for place, (_, column) in enumerate(table.items())
        ]
    )
    style = style.set_table_attributes('class="dataframe tex2jax_ignore mathjax_ignore"')
    html = (style if index else style.hide()).to_html(caption=escape(caption) or None)
    display(with_data(html, table, caption))


def keep(**values: Any) -> None:
    """Show single values, such as `keep(accuracy=0.9)`, so that a batch run gathers them."""
    show(pd.DataFrame([values]), "values", digits=4, index=False)


def _column_style(column: pd.Series) -> str:
    """Numbers go right. Text goes left, with room enough not to wrap at every word."""
    if pd.api.types.is_numeric_dtype(column):
        return "text-align: right"
    longest = max((len(str(value)) for value in column), default=0)
    return f"text-align: left; min-width: {min(longest, 26)}ch"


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
