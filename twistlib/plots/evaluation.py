"""The figures of the chapters that evaluate systems."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from twistlib.experiments.claims.comparisons import by_size
from twistlib.experiments.measures import NAMES
from twistlib.plots.style import BLUE, GREEN, GREY, ORANGE

_SHARES = ("identified", "has_clause", "stopped", "input_overlap")
_MARKS = {"GPT-2": "^", "DialoGPT": "D", "BART": "s", "Flan-T5": "v", "SmolLM2-360M+LoRA": "P"}
_PAPER = {"marker": "D", "markersize": 4.5, "linestyle": "none", "color": ORANGE}


def plot_systems(
    summary: pd.DataFrame,
    measures: Sequence[str],
    labels: Sequence[str],
    paper: pd.DataFrame | None = None,
    missing: Iterable[str] = (),
    human: str = "",
    baseline: str = "",
    columns: int = 3,
) -> None:
    """A panel a measure and a row a system: our value with its interval, and the paper's.

    `summary` comes from `summarise`. The `human` system is drawn as a band across all rows.
    """
    labels = [label for label in labels if label != human]
    printed = (pd.DataFrame() if paper is None else paper).reindex(labels, columns=measures)
    rows = ceil(len(measures) / columns)
    size = (7.5, 0.3 + rows * (0.6 + 0.19 * len(labels)))
    figure, grid = plt.subplots(rows, columns, figsize=size, sharey=True, squeeze=False)
    for axes, measure in zip(grid.flat, measures, strict=True):
        ours = summary[summary.measure == measure].set_index("system")
        if human in ours.dropna().index:
            axes.axvspan(ours.low[human], ours.high[human], color=GREEN, alpha=0.15, linewidth=0)
            axes.axvline(ours.value[human], color=GREEN, linewidth=1)
        ours, places = ours.reindex(labels), np.arange(len(labels))
        colours = [GREY if label == baseline else BLUE for label in labels]
        axes.plot(printed[measure], places, **_PAPER)  # type: ignore[arg-type]
        axes.hlines(places, ours.low, ours.high, colours, linewidth=1.5, zorder=3)
        axes.scatter(ours.value, places, 18, colours, zorder=3)
        axes.grid(axis="y", color=GREY, alpha=0.2)
        _title_and_scale(axes, measure, "x")
    marked = [f"{label} (not run)" if label in missing else label for label in labels]
    grid[0, 0].set_yticks(range(len(labels)), marked)
    grid[0, 0].set_ylim(len(labels) - 0.4, -0.6)
    keys = {"Ours, with a 95% interval": Line2D([], [], color=BLUE, marker="o", markersize=4.5)}
    if printed.notna().any(axis=None):
        keys["The paper's"] = Line2D([], [], **_PAPER)  # type: ignore[arg-type]
    if summary[summary.measure.isin(measures) & (summary.system == human)].value.notna().any():
        keys[human] = Line2D([], [], color=GREEN)
    figure.legend(keys.values(), keys, loc="outside upper right", ncols=3)
    plt.show()


def _title_and_scale(axes: Axes, measure: str, along: str) -> None:
    axis = getattr(axes, f"{along}axis")
    axes.set_title(NAMES.get(measure, measure), size=9)
    axes.tick_params(labelsize=8)
    if "perplexity" in measure and np.isfinite(axis.get_data_interval()).all():
        low, high = axis.get_data_interval()
        axes.set(**{f"{along}scale": "log"})
        axis.set_major_locator(LogLocator(subs=(1,) if high > 100 * low else (1, 3)))
        axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axis.set_minor_formatter(NullFormatter())
        axes.set(**{f"{along}lim": (low / 1.8, high * 1.8)})
    else:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
    if measure in _SHARES:
        axes.set(**{f"{along}lim": (-0.05, 1.05)})


def plot_sizes(
    summaries: Mapping[str, pd.DataFrame], papers: Mapping[str, pd.DataFrame], measures: list[str]
) -> None:
    """Each measure against the number of training rows, a row of panels for each task."""
    shape, keys = (len(summaries), len(measures)), {}
    figure, grid = plt.subplots(*shape, figsize=(7.5, 4.6), sharex=True, squeeze=False)
    for panels, (task, summary) in zip(grid, summaries.items(), strict=True):
        ours = summary.join(by_size(summary.system), on="system", how="inner")
        theirs = papers[task].reindex(columns=measures)
        theirs = theirs.join(by_size(theirs.index), how="inner")
        theirs = theirs[theirs.duplicated("name", keep=False)]
        for axes, measure in zip(panels, measures, strict=True):
            for model, rows in theirs.groupby("name"):
                style = {
                    "color": ORANGE,
                    "marker": _MARKS[model],
                    "markersize": 3.5,
                    "linewidth": 0.8,
                }
                (keys[f"{model} (paper)"],) = axes.plot(rows["size"], rows[measure], **style)
            for model, rows in ours[ours.measure == measure].groupby("name"):
                style = {"color": BLUE, "marker": _MARKS.get(model, "o"), "markersize": 4}
                (keys[model],) = axes.plot(rows["size"], rows.value, **style)
                axes.vlines(rows["size"], rows.low, rows.high, BLUE, linewidth=1)
            _title_and_scale(axes, measure, "y")
            axes.set_xscale("log")
            axes.set_xticks([250, 1000, 4000, 13_000], ["250", "1k", "4k", "13k"])
            axes.xaxis.minorticks_off()
        panels[0].set_ylabel(task)
    figure.supxlabel("Training rows", size=9)
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=3, fontsize=8)
    plt.show()
