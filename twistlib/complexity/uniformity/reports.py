"""Verdicts, their summary, tables for a paper, and a report folder."""

import re
from collections.abc import Mapping
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from twistlib.files import Output, first_line
from twistlib.tables import for_spreadsheets

type File = str | PathLike[str]

VERDICTS = ("different", "inconclusive", "uniform")
ESTIMATES = ("prompt_mean", "continuation_mean", "effect", "low", "high", "p")

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # or the line break before them takes them as options
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_MOST_ROWS = 40  # on one page
_PRINTED = ["system", "feature", "effect", "low", "high", "p_adjusted", "verdict"]
_REPORT = (
    "summary.csv",
    "summary.tex",
    "results.csv",
    "results.tex",
    "verdicts.png",
    "effects.png",
)


def verdicts(different: ArrayLike, uniform: ArrayLike) -> np.ndarray:
    """The verdict of each row. Where both hold, it is `uniform`."""
    return np.where(uniform, "uniform", np.where(different, "different", "inconclusive"))


def summarise(results: pd.DataFrame, by: str | list[str] | None = None) -> pd.DataFrame:
    """Count the verdicts of `uctg`.

    Args:
        results: What `uctg` returned.
        by: The columns to group by. The default is system and family.

    Returns:
        A row a group: the columns of `by`; the number of `features`; how many are `different`,
        `inconclusive` and `uniform`; `untested`, those of the inconclusive that were undefined or
        never varied; `median_effect`, the median size of the effects, whatever their sign; and
        `empty_rows`, the pairs that were left out for an empty prompt or continuation.

    Example:
        >>> summarise(results, "system")
    """
    table = results.assign(
        **{verdict: results.verdict == verdict for verdict in VERDICTS},
        untested=results.p.isna(),
        size=results.effect.abs(),
    )
    counts = {name: (name, "sum") for name in (*VERDICTS, "untested")}
    columns = {"features": ("verdict", "size"), **counts, "median_effect": ("size", "median")}
    if "empty" in results:
        columns["empty_rows"] = ("empty", "max")
    return table.groupby(by or ["system", "family"], sort=False).agg(**columns).reset_index()


def to_latex(table: pd.DataFrame) -> str:
    """A table as LaTeX, with its text escaped.

    Args:
        table: Any table. Its index is left out.

    Returns:
        The source of a table that needs the package `booktabs` and, past 40 rows, `longtable`.

    Example:
        >>> print(to_latex(summarise(results)))
    """
    style = table.style.hide().format(_cell, na_rep="--").format_index(_cell, axis="columns")
    return style.to_latex(hrules=True, environment="longtable" if len(table) > _MOST_ROWS else None)


def _cell(value: Any) -> str:
    if not isinstance(value, float | np.floating):
        return re.sub(r"[\s\x00-\x1f]+", " ", str(value)).translate(_LATEX)
    if 0 < abs(float(value)) < 0.001:
        digits, power = f"{value:.1e}".split("e")
        return rf"${digits}\times10^{{{int(power)}}}$"
    return f"${value:.3f}$"


def write_report(
    results: pd.DataFrame,
    folder: File,
    input: File | None,
    figures: Mapping[str, Figure | Axes] | None = None,
) -> None:
    """Save the results of `uctg` and their summary as CSV and LaTeX, and figures as PNG.

    An earlier report in the folder is replaced as a whole, and stays as it was if the new one
    cannot be written. The input, and any file that is not part of a report, are never replaced.

    Args:
        results: What `uctg` returned.
        folder: It gets `summary.csv`, `summary.tex`, `results.csv` and `results.tex`.
        input: The file that the texts came from, or None if there is none.
        figures: Figures or their axes, by name. Each is saved as `NAME.png`.

    Example:
        >>> figures = {"verdicts": verdict_map(results)}
        >>> write_report(results, "report", "stories.csv", figures)
    """
    summary = summarise(results)
    files = {
        "summary.csv": for_spreadsheets(summary).to_csv(index=False).encode(),
        "summary.tex": to_latex(summary).encode(),
        "results.csv": for_spreadsheets(results).to_csv(index=False).encode(),
        "results.tex": to_latex(results.filter(_PRINTED)).encode(),
    }
    for name, drawn in (figures or {}).items():
        figure: Any = drawn.figure
        figure.savefig(png := BytesIO(), format="png", dpi=200)
        files[f"{name}.png"] = png.getvalue()
    _output(folder, input).write(files)


def check_report(folder: File, input: File | None) -> None:
    """Refuse, before any work, a folder that `write_report` would refuse."""
    _output(folder, input).check(_REPORT)


def _output(folder: File, input: File | None) -> Output:
    """A report that has no manifest is known by its six files and the headers of its tables."""
    folder = Path(folder).expanduser()
    is_report = (
        all((folder / name).is_file() for name in _REPORT)
        and first_line(folder / "summary.csv").startswith("system,family,features,different,")
        and {"p_adjusted", "verdict"} <= set(first_line(folder / "results.csv").split(","))
    )
    inputs = [Path(input).expanduser()] if input else []
    return Output(folder, "uctg", inputs, _REPORT if is_report else ())
