"""Figures of twisters under UCTG: the controls, the effects of twisting, and the level held."""

from collections.abc import Sequence
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from twistlib.plots.style import BLUE, GREEN, GREY, PURPLE, axis_label


def differences_found(counts: pd.DataFrame) -> Figure:
    """The features called `different` by each `test`: a dot for each seed of each `system`."""
    figure, axis = plt.subplots(figsize=(7.5, 2.9))
    tests = list(counts.test.unique())
    groups = counts.groupby("system", sort=False)
    for place, (name, own) in enumerate(groups):
        jitter = np.random.default_rng(0).uniform(-0.07, 0.07, len(own))
        heights = own.test.map(tests.index) + 0.24 * (place - 1) + jitter
        colour = (GREY, PURPLE, GREEN)[place]
        axis.scatter(own.different, heights, 24, colour, alpha=0.8, linewidths=0, label=name)
    axis.hlines(
        np.arange(len(tests) - 1) + 0.5, 0, 1, GREY, ":", transform=axis.get_yaxis_transform()
    )
    axis.set_yticks(range(len(tests)), tests)
    axis.set(xlabel="features called different, of 160", ylim=(len(tests) - 0.5, -0.5))
    figure.legend(loc="outside lower center", ncols=3)
    return figure


def effect_grid(results: pd.DataFrame, features: Sequence[str]) -> Figure:
    """A cell for each system and feature, with its effect; bold where it is `different`."""
    systems = results.system.unique()
    effects, verdicts = (
        results.pivot(index="system", columns="feature", values=name).loc[systems, list(features)]
        for name in ("effect", "verdict")
    )
    figure, axis = plt.subplots(figsize=(7.5, 1.9 + 0.3 * len(systems)))
    scale = {"vmin": -1.2, "vmax": 1.2, "cmap": "PuOr_r", "cbar": False, "linewidths": 1}
    for different, weight in ((True, "bold"), (False, "normal")):
        hidden = (verdicts == "different") != different
        style = {"size": 8, "weight": weight}
        sns.heatmap(effects, mask=hidden, annot=True, fmt="+.1f", annot_kws=style, ax=axis, **scale)
    names = [name.replace("_", " ") for name in features]
    axis.set_xticks(np.arange(len(names)) + 0.5, names, rotation=40, ha="right")
    axis.set_yticks(np.arange(len(systems)) + 0.5, map(axis_label, systems))
    axis.set(xlabel="", ylabel="")
    axis.tick_params(length=0)
    return figure


def grades_reached(sets: dict[str, tuple[pd.DataFrame, pd.DataFrame]]) -> Figure:
    """For each set of texts, the grade of its plain and its held rewrites against the source's."""
    figure, axes = plt.subplots(ncols=len(sets), figsize=(7.5, 3.6), squeeze=False)
    for axis, (title, (plain, held)) in zip(axes[0], sets.items(), strict=True):
        span = np.array([plain.source_grade.min() - 1, plain.source_grade.max() + 1])
        axis.fill_between(span, span - 1, span + 1, color=BLUE, alpha=0.1, linewidth=0)
        for table, colour, name in ((plain, GREY, "rewrite"), (held, BLUE, 'grade="source"')):
            axis.scatter(table.source_grade, table.grade, 16, colour, linewidths=0, label=name)
        axis.set(title=title, xlabel="grade of the source", ylabel="grade of the twister")
    figure.legend(*axis.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def cost_intervals(costs: dict[str, pd.DataFrame]) -> Figure:
    """A panel a measure and a row a setting: the change from plain `rewrite`, with its interval."""
    table = pd.concat(costs).swaplevel()
    measures = table.index.unique(0)
    size = (7.5, 1.1 + 0.35 * len(costs))
    figure, axes = plt.subplots(ncols=len(measures), sharey=True, figsize=size)
    for axis, measure in zip(axes, measures, strict=True):
        own = table.xs(measure)
        axis.axvline(0, color=GREY, linewidth=0.6)
        axis.hlines(own.index, own.low, own.high, BLUE)
        axis.scatter(own.difference, own.index, 18, BLUE)
        axis.set_title(fill(measure, 13), fontsize=9)
        axis.xaxis.set_major_locator(MaxNLocator(2))
    axes[0].set_ylim(len(costs) - 0.5, -0.5)
    figure.supxlabel("change from plain rewrite", fontsize=9)
    return figure
