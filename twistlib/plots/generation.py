"""Figures of the generation chapter. People are green, the released models orange, ours blue."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from twistlib.metrics.resampling import with_interval
from twistlib.plots.style import BLUE, GREEN, GREY, ORANGE, axis_label


def _colour(system: str) -> str:
    others = ORANGE if system.endswith("(released)") else BLUE
    return {"Human": GREEN, "prompt": GREY}.get(system, others)


def intervals(panels: dict[str, pd.DataFrame], unit: str) -> Figure:
    """Each system's `value` from `low` to `high`, in a panel for each titled table."""
    systems = list(dict.fromkeys(name for table in panels.values() for name in table.index))
    size = (7.5, 1.0 + 0.3 * len(systems))
    figure, axes = plt.subplots(ncols=len(panels), sharey=True, squeeze=False, figsize=size)
    for axis, (title, table) in zip(axes[0], panels.items(), strict=True):
        heights, colours = table.index.map(systems.index), list(map(_colour, table.index))
        axis.axvline(0, color=GREY, linewidth=0.6)
        axis.hlines(heights, table.low, table.high, colours)
        axis.scatter(table.value, heights, 26, colours, zorder=3)
        axis.set(title=axis_label(title), xlabel=unit)
        axis.grid(axis="y", color="#eeeeee")
    axes[0, 0].set_yticks(range(len(systems)), map(axis_label, systems))
    axes[0, 0].set_ylim(len(systems) - 0.4, -0.6)
    return figure


def grades(table: pd.DataFrame) -> Figure:
    """Each system's reading grades against those of the column `prompt`, four panels abreast."""
    systems = table.columns.drop("prompt")
    columns = min(len(systems), 4)
    rows = -(-len(systems) // columns)
    figure, grid = plt.subplots(
        rows, columns, sharex=True, sharey=True, squeeze=False, figsize=(7.5, 0.5 + 2 * rows)
    )
    limits = (min(0, table.min(axis=None)) - 1, 1.2 * table.stack().quantile(0.995))
    for axis, system in zip(grid.flat, systems, strict=False):
        axis.axline((0, 0), slope=1, color=GREY, linewidth=0.6)
        heights = table[system].clip(upper=limits[1])
        axis.scatter(table.prompt.clip(upper=limits[1]), heights, 7, _colour(system), linewidths=0)
        axis.set_title(axis_label(system), fontsize=9)
        axis.set(xlim=limits, ylim=limits)
        axis.tick_params(labelbottom=True)
    for axis in grid.flat[len(systems) :]:
        axis.remove()
    figure.supxlabel("the prompt's Flesch-Kincaid grade", fontsize=10)
    figure.supylabel("the continuation's", fontsize=10)
    return figure


def bracket(estimate: pd.Series, style: str = "+.2f") -> str:
    """A `value` with its interval, such as "+0.12 (+0.05 to +0.20)"."""
    return with_interval(estimate[["value", "low", "high"]], style)


def judged(difference: pd.Series, lower: str, unclear: str, higher: str) -> str:
    """The words that fit a difference, by where its interval lies."""
    return lower if difference.high < 0 else higher if difference.low > 0 else unclear
