"""The figures of the benchmark chapter."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from twistlib.plots.style import BLUE, GREEN, GREY, PURPLE, RED

_ROUTES = {
    "Python": (BLUE, "o"),
    "command": (PURPLE, "s"),
    "notebook": (RED, "D"),
    "chapter": (GREEN, "^"),
}


def _rows(axes: Axes, names: pd.Index) -> None:
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def _plain_ticks(axes: Axes) -> None:
    """1, 2, 5, 10 and so on, along a logarithmic axis."""
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())


def _size(rows: int) -> tuple[float, float]:
    return 7.5, 1.2 + 0.3 * rows


def plot_speedups(ratios: pd.Series, goal: float) -> None:
    """A bar from 1 to each function's speed over its peer's."""
    _, axes = plt.subplots(figsize=_size(len(ratios)))
    bars = axes.barh(range(len(ratios)), ratios - 1, left=1, height=0.65, color=BLUE)
    box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    axes.bar_label(bars, [f"{ratio:.2f}×" for ratio in ratios], padding=4, bbox=box)
    axes.axvline(1, color=GREY)
    axes.axvline(goal, color=GREY, linestyle="--", zorder=0)
    limits = 0.7 * min(ratios.min(), 1), 1.6 * max(ratios.max(), goal)
    axes.set(xscale="log", xlim=limits, xlabel="times as fast as the peer")
    _plain_ticks(axes)
    _rows(axes, ratios.index)


def plot_routes(seconds: pd.DataFrame) -> None:
    """A mark for each route's time, on a line for each function."""
    figure, axes = plt.subplots(figsize=_size(len(seconds) + 1))
    for route, column in seconds.items():
        colour, marker = _ROUTES.get(str(route), (GREY, "X"))
        axes.plot(column, range(len(column)), marker, color=colour, alpha=0.8, label=route)
    axes.set(xscale="log", xlabel="processor seconds for one item, start-up included")
    _plain_ticks(axes)
    axes.grid(axis="y", alpha=0.5)
    figure.legend(loc="outside upper center", ncols=5)
    _rows(axes, seconds.index)


def plot_growth(factors: pd.DataFrame) -> None:
    """A panel of bars for each column, against a line at 1."""
    _, panels = plt.subplots(1, factors.shape[1], sharey=True, figsize=_size(len(factors)))
    for axes, (name, column) in zip(panels, factors.items(), strict=True):
        bars = axes.barh(range(len(column)), column, height=0.65, color=BLUE)
        axes.bar_label(bars, fmt="{:.2f}", label_type="center", color="white")
        axes.axvline(1, color=GREY, linestyle="--")
        axes.set(title=name, xlim=(0, 1.1 * max(factors.max(axis=None), 1)))
        _rows(axes, factors.index)


def plot_batch_sizes(peers: pd.DataFrame, ours: float) -> None:
    """A line for each column of seconds by batch size, over the level of PACD's."""
    figure, axes = plt.subplots(figsize=(7.5, 3.3))
    for (name, column), style in zip(peers.items(), ("o-", "s--", "^:"), strict=True):
        axes.plot(1000 * column, style, color=GREY, label=name)
    axes.axhline(1000 * ours, color=BLUE, linewidth=2, label="PACD")
    axes.set_xscale("log", base=2)
    axes.set_xticks(peers.index, map(str, peers.index))
    axes.set(ylim=(0, 1150 * max(peers.max(axis=None), ours)))
    axes.set(xlabel="batch size of generate", ylabel="milliseconds a twister")
    figure.legend(loc="outside upper center", ncols=2)
