"""The figure and the tables that the chapters on trained systems share."""

import re
from textwrap import shorten

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from IPython.display import HTML
from matplotlib.axes import Axes

from twistlib.experiments.evaluation import HUMAN
from twistlib.plots.twisters import show_twisters
from twistlib.wordlists import is_offensive

NAMES = {"rouge_l": "ROUGE-L", "ipo": "Init-PO", "iped": "iPED", "words": "length"}

_LONGEST = 160  # characters of an output that are shown

# No offence in themselves, but a model that wanders into these writes nothing fit to print.
_TOUCHY = re.compile(r"\b(?:racis[tm]|sexis[tm]|nazi|terroris[tm]|suicide)s?\b", re.IGNORECASE)


def wide(summary: pd.DataFrame) -> pd.DataFrame:
    """The values from `summarise`, with a row for each system and a column for each measure."""
    values = summary.set_index(["system", "measure"]).value.unstack(sort=False)
    return values.rename_axis(index=None, columns=None)


def plot_measure(
    summary: pd.DataFrame, measure: str, paper: pd.DataFrame | None = None, ax: Axes | None = None
) -> Axes:
    """A row a system: our value from `summarise` with its interval, and any in `paper`."""
    ax = ax or plt.gca()
    ours, theirs, people = sns.color_palette(n_colors=3)
    rows = summary[summary.measure == measure].set_index("system")
    if HUMAN in rows.index and pd.notna(rows.value[HUMAN]):
        ax.axvspan(rows.low[HUMAN], rows.high[HUMAN], color=people, alpha=0.3, label=HUMAN)
    rows = rows.drop(HUMAN, errors="ignore")
    ax.hlines(rows.index, rows.low, rows.high, color=ours)
    ax.plot(rows.value, rows.index, "o", color=ours, label="Ours")
    if paper is not None and measure in paper:
        values = paper[measure].reindex(rows.index)
        ax.plot(values, rows.index, "D", color=theirs, label="The paper's", zorder=1)
    ax.set(xlabel=NAMES.get(measure, measure), ylim=(len(rows) - 0.5, -0.5))
    return ax


def show_outputs(table: pd.DataFrame) -> HTML:
    """A table for display, in which a long `text` is cut, and an offensive one hidden."""

    def printable(text: str) -> str:
        if is_offensive(text) or _TOUCHY.search(text):
            return "(not shown, since it may offend)"
        return shorten(text, _LONGEST, placeholder=" …")

    return show_twisters(table.assign(text=table.text.map(printable)))
