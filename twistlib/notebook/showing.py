"""Prose and tables for a notebook's page. Each carries its data, for a batch run to gather."""

from html import escape
from typing import Any

import pandas as pd
from IPython.display import display

from twistlib.tables.tidy import prose, with_data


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
