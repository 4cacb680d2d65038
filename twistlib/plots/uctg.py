"""Figures of what `uctg` returns. Each draws on `ax`, or on a new figure, and returns the axes."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from twistlib.plots.style import axis_label

# "C0" and "C3" are the first and fourth colours of whichever palette is in use.
COLOURS = {"different": "C3", "inconclusive": "lightgrey", "uniform": "C0"}


def family_label(family: str) -> str:
    """A family's name in words."""
    labels = {"pos": "part of speech", "type_token": "type-token"}
    return labels.get(family, family.replace("_", " "))


def verdict_bars(results: pd.DataFrame, rows: str = "system", ax: Axes | None = None) -> Axes:
    """How many features got each verdict: a stacked bar for each value of the column `rows`."""
    counts = results.groupby(rows, sort=False).verdict.value_counts().unstack(fill_value=0)
    counts = counts.reindex(results[rows].unique(), columns=list(COLOURS), fill_value=0)
    ax = ax or _new_axes(0.33 * len(counts))
    counts.rename(index=axis_label).plot.barh(stacked=True, color=COLOURS, width=0.8, ax=ax)
    total = counts.sum(axis="columns").max()
    for bars, verdict in zip(ax.containers[-3:], COLOURS, strict=True):
        labels = [str(count) if count > total / 16 else "" for count in counts[verdict]]
        ink = "black" if verdict == "inconclusive" else "white"
        ax.bar_label(bars, labels, label_type="center", color=ink)  # type: ignore[arg-type]
    ax.set(xlabel="features", ylabel="", xlim=(0, total), ylim=(len(counts) - 0.5, -0.5))
    return _verdict_legend(ax, results)


def verdict_map(results: pd.DataFrame, rows: str = "system", ax: Axes | None = None) -> Axes:
    """A cell for each verdict: a row for each value of `rows`, and a column for each feature."""
    families = results.groupby("family", sort=False).feature.unique()
    coded = results.assign(code=results.verdict.map(list(COLOURS).index))
    grid = coded.pivot(index=rows, columns="feature", values="code")
    grid = grid.loc[results[rows].unique(), families.explode()]
    ax = ax or _new_axes(0.8 + 0.27 * len(grid))
    ax.pcolormesh(grid, cmap=ListedColormap(list(COLOURS.values())), vmin=0, vmax=2)
    sizes = families.map(len)
    ax.hlines(range(len(grid) + 1), 0, sizes.sum(), color="white", linewidth=3)
    ax.vlines(sizes.cumsum(), 0, len(grid), color="white", linewidth=2)
    ax.set_xticks(sizes.cumsum() - sizes / 2, map(family_label, families.index), rotation=90)
    ax.set_yticks(np.arange(len(grid)) + 0.5, map(axis_label, grid.index))
    ax.set_ylim(len(grid), 0)
    ax.spines[:].set_visible(False)
    return _verdict_legend(ax, results)


def effect_swarms(results: pd.DataFrame, hue: str = "system", ax: Axes | None = None) -> Axes:
    """Every feature's effect as a dot, by family, in a colour for each value of `hue`."""
    groups, families = results[hue].map(axis_label), results.family.map(family_label)
    ax = ax or _new_axes(families.nunique() * (0.15 + 0.09 * groups.nunique()))
    dots = {"x": results.effect.to_numpy(float), "y": list(families), "hue": list(groups)}
    sns.stripplot(**dots, orient="y", dodge=True, jitter=False, size=4, alpha=0.7, ax=ax)
    return _effect_axis(ax, results)


def effect_intervals(results: pd.DataFrame, hue: str = "system", ax: Axes | None = None) -> Axes:
    """Each feature's effect with its 95% interval, in a colour for each value of `hue`."""
    names, groups = list(results.feature.unique()), results.groupby(hue, sort=False)
    ax = ax or _new_axes(len(names) * (0.12 + 0.07 * groups.ngroups))
    for number, (name, group) in enumerate(groups):
        heights = group.feature.map(names.index) + 0.7 * ((number + 0.5) / groups.ngroups - 0.5)
        ax.hlines(heights, group.low, group.high, f"C{number}")
        ax.scatter(group.effect, heights, 16, f"C{number}", label=axis_label(name))
    ax.set_yticks(range(len(names)), [axis_label(name).replace("_", " ") for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    return _effect_axis(ax, results)


def _new_axes(inches: float) -> Axes:
    """Axes of about this height, with room for their labels."""
    width = plt.rcParams["figure.figsize"][0]
    return plt.subplots(figsize=(width, 1.1 + inches), layout="constrained")[1]


def _verdict_legend(ax: Axes, results: pd.DataFrame) -> Axes:
    shown = [verdict for verdict in COLOURS if verdict in set(results.verdict)]
    patches = [Patch(color=COLOURS[verdict], label=verdict) for verdict in shown]
    ax.legend(handles=patches, loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0)
    return ax


def _effect_axis(ax: Axes, results: pd.DataFrame) -> Axes:
    if "margin" in results:
        ax.axvspan(-results.margin.max(), results.margin.max(), color="0.93", zorder=0)
    ax.axvline(0, color="grey", linewidth=0.6, zorder=0.5)
    for between_rows in ax.get_yticks()[1:]:
        ax.axhline(between_rows - 0.5, color="0.85", linewidth=0.5, zorder=0.5)
    ax.set(xlabel="effect (standard deviations)", ylabel="")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0)
    return ax
