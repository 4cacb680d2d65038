"""The verdicts and effects of `uctg`. Names of systems and features are never read as maths."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from twistlib.complexity.uniformity import VERDICTS, summarise
from twistlib.plots.style import BLUE, GREY, RED, axis_label

COLOURS = dict(zip(VERDICTS, (RED, "#c8c8c8", BLUE), strict=True))

_FAMILY_LABELS = {"pos": "part of speech", "type_token": "type-token"}
_WIDTH = 7.5


def family_label(family: str) -> str:
    """A family's name in words."""
    return _FAMILY_LABELS.get(family, family.replace("_", " "))


def _legend(figure: Figure, results: pd.DataFrame) -> None:
    shown = [verdict for verdict in VERDICTS if verdict in set(results.verdict)]
    patches = [Patch(color=COLOURS[verdict], label=verdict) for verdict in shown]
    figure.legend(handles=patches, loc="outside lower center", ncols=3)


def verdict_map(results: pd.DataFrame, rows: str = "system") -> Figure:
    """A cell for each verdict: a row a system (or another column), the features by family."""
    families = results.groupby("family", sort=False).feature.unique()
    order = results[rows].unique()
    codes = results.assign(code=results.verdict.map(VERDICTS.index))
    grid = codes.pivot(index=rows, columns="feature", values="code").loc[order]
    figure, axes = plt.subplots(
        ncols=len(families),
        sharey=True,
        squeeze=False,
        figsize=(_WIDTH, 1.3 + 0.27 * len(order)),
        width_ratios=families.map(len),
        layout="constrained",
    )
    figure.get_layout_engine().set(w_pad=0.015, wspace=0)  # type: ignore[union-attr, call-arg]
    colours = ListedColormap(list(COLOURS.values()))
    for axis, (family, names) in zip(axes[0], families.items(), strict=True):
        axis.pcolormesh(grid[list(names)], cmap=colours, vmin=0, vmax=2)
        axis.hlines(range(len(order) + 1), 0, len(names), color="white", linewidth=3)
        axis.set(xticks=[], ylim=(len(order), 0))
        axis.tick_params(length=0)
        axis.spines[:].set_visible(False)
        narrow = len(names) < grid.shape[1] / 8
        title = family_label(family).replace("lexical ", "" if narrow else "lexical ")
        axis.set_title(title, loc="center", fontsize=8, fontweight="normal", rotation=90 * narrow)
    axes[0, 0].set_yticks(np.arange(len(order)) + 0.5, map(axis_label, order))
    _legend(figure, results)
    return figure


def verdict_bars(results: pd.DataFrame, rows: str = "system", panels: str | None = None) -> Figure:
    """How many features got each verdict: a bar a system (or another column)."""
    groups = list(results.groupby(panels, sort=False)) if panels else [("", results)]
    size = (_WIDTH, 1.1 + 0.33 * results[rows].nunique())
    figure, axes = plt.subplots(ncols=len(groups), sharey=True, squeeze=False, figsize=size)
    for axis, (title, group) in zip(axes[0], groups, strict=True):
        counts = summarise(group, rows)
        left = np.zeros(len(counts))
        for verdict, colour in COLOURS.items():
            bars = axis.barh(counts.index, counts[verdict], left=left, color=colour)
            labels = [str(n) if n > counts.features.max() / 16 else "" for n in counts[verdict]]
            ink = "black" if verdict == "inconclusive" else "white"
            axis.bar_label(bars, labels, label_type="center", color=ink, fontsize=8)
            left = left + counts[verdict].to_numpy()
        axis.set(title=axis_label(title), xlabel="features", xlim=(0, left.max()))
        axis.set_yticks(counts.index, map(axis_label, counts[rows]))
    axes[0, 0].invert_yaxis()
    _legend(figure, results)
    return figure


def effect_swarms(results: pd.DataFrame, panels: str = "system") -> Figure:
    """Every feature's effect as a dot, by family: a panel a system (or another column)."""
    families = list(results.family.unique())
    figure, axes = _panels(results, panels, list(map(family_label, families)), 0.32)
    for axis, (_, group) in zip(axes, results.groupby(panels, sort=False), strict=True):
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(group))
        heights = group.family.map(families.index) + jitter
        axis.scatter(group.effect, heights, 11, list(group.verdict.map(COLOURS)), linewidths=0)
    _legend(figure, results)
    return figure


def effect_intervals(results: pd.DataFrame, panels: str = "system") -> Figure:
    """Each feature's effect with its interval: a panel a system (or another column)."""
    names = list(results.feature.unique())
    labels = [axis_label(name).replace("_", " ") for name in names]
    figure, axes = _panels(results, panels, labels, 0.22)
    for axis, (_, group) in zip(axes, results.groupby(panels, sort=False), strict=True):
        heights, colours = group.feature.map(names.index), list(group.verdict.map(COLOURS))
        axis.hlines(heights, group.low, group.high, colours)
        axis.scatter(group.effect, heights, 16, colours, zorder=3)
    _legend(figure, results)
    return figure


def _panels(
    results: pd.DataFrame, panels: str, labels: list[str], height: float
) -> tuple[Figure, list[Axes]]:
    """Panels with a common axis of effects, up to five abreast, with the margin shaded."""
    titles = results[panels].unique()
    margin = results.margin.max() if "margin" in results else 0
    columns = min(len(titles), 5)
    rows = -(-len(titles) // columns)
    size = (_WIDTH, 0.7 + rows * (0.6 + height * len(labels)))
    figure, grid = plt.subplots(
        rows, columns, sharex=True, sharey=True, squeeze=False, figsize=size, layout="constrained"
    )
    for axis in grid.flat[len(titles) :]:
        axis.remove()
    axes = list(grid.flat[: len(titles)])
    for axis, title in zip(axes, titles, strict=True):
        axis.axvspan(-margin, margin, color=BLUE, alpha=0.08, linewidth=0)
        axis.axvline(0, color=GREY, linewidth=0.6)
        axis.set_title(axis_label(title), fontsize=9)
    axes[0].set_yticks(range(len(labels)), labels)
    axes[0].set_ylim(len(labels) - 0.4, -0.6)
    axes[-1 - (len(titles) - 1) % columns // 2].set_xlabel("effect (standard deviations)")
    return figure, axes
