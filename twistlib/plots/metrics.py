"""Pictures of the metrics: their spread, and their power to tell twisters from prose."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from twistlib.errors import InputError
from twistlib.experiments import measures
from twistlib.metrics import explain_twist
from twistlib.metrics.scoring import PHONETIC
from twistlib.metrics.twist import twist
from twistlib.phonology import pronounce
from twistlib.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED
from twistlib.text import words

_FORMULAS = "dale_chall", "flesch_kincaid_grade", "gunning_fog", "ari"
NAMES = {metric: measures.name(metric) for metric in ("twist", *PHONETIC, *_FORMULAS)}
NAMES["flesch_reading_ease"] = "Flesch ease"
MAX_DRAWN_WORDS = 30

_SOURCES = {"Human twisters": GREEN, "Brown": GREY}
_ARCS = 12
_STRONG = 0.35  # below this twist, all arcs fade


def against_paper(ours: pd.Series, paper: pd.Series) -> Figure:
    """Our value of each metric beside the paper's, as a difference in percent."""
    change = 100 * (ours[paper.index] / paper - 1)
    figure, axes = plt.subplots(figsize=(7.5, 3))
    bars = axes.barh([NAMES[name] for name in paper.index], change, height=0.6, color=BLUE)
    labels = [f"{ours[name]:#.3g} against {paper[name]:#.3g}" for name in paper.index]
    axes.bar_label(bars, labels, padding=4, size=8)
    axes.axvline(0, color=ORANGE, lw=2)
    limit = change.abs().max() * 1.7
    axes.set(xlim=(-limit, limit), xlabel="difference from the paper's value (%)")
    axes.invert_yaxis()
    return figure


def distributions(scores: pd.DataFrame, metrics: Sequence[str]) -> Figure:
    """A histogram of each metric for each `source`, without the outermost 1% of values."""
    figure, panels = plt.subplots(1, len(metrics), figsize=(7.5, 2.5), squeeze=False)
    for axes, metric in zip(panels.flat, metrics, strict=True):
        low, high = scores[metric].quantile([0.005, 0.995])
        bins = np.linspace(low, high, 22 + 30 // len(metrics))
        for source, colour in _SOURCES.items():
            values = scores[metric][scores.source == source]
            axes.hist(values, bins, color=colour, alpha=0.6, lw=0, label=source)
        axes.set(title=NAMES[metric], yticks=[])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    sns.despine(figure, left=True)
    return figure


def roc_curves(twisters: pd.DataFrame, prose: pd.DataFrame, areas: pd.Series) -> Figure:
    """The ROC curve of each phonetic metric, beside the area under it for all of `areas`.

    The values must be signed so that a higher one speaks for a twister.
    """
    colours = {"twist": BLUE, "ipo": ORANGE, "iped": RED, "po": PURPLE, "oped": "#444444"}
    figure, (curves, bars) = plt.subplots(1, 2, figsize=(7.5, 3.5))
    for metric, colour in colours.items():
        cuts = np.unique(pd.concat([twisters[metric], prose[metric]]).dropna())
        passed = (
            [*(group[metric].dropna().to_numpy() >= cuts[:, None]).mean(axis=1), 0]
            for group in (prose, twisters)
        )
        curves.plot(
            *passed, color=colour, lw=2.2 if metric == "twist" else 1.3, label=NAMES[metric]
        )
    curves.legend(loc="lower right", fontsize=8)
    curves.plot([0, 1], [0, 1], color=GREY, ls=":", lw=1)
    curves.set(xlabel="share of prose taken for twisters", ylabel="share of twisters found")
    areas = areas.sort_values()
    shades = [colours.get(name, "#c4c4c4") for name in areas.index]
    drawn = bars.barh([NAMES[name] for name in areas.index], areas - 0.5, left=0.5, color=shades)
    bars.bar_label(drawn, [f"{area:.3f}" for area in areas], padding=3, size=8)
    bars.set(
        xlabel="area under the curve (0.5 is chance)", xlim=(min(areas.min(), 0.5) - 0.11, 1.1)
    )
    return figure


def ablation(areas: pd.DataFrame) -> Figure:
    """Each recipe's `auc` with its interval from `low` to `high`; the first is the full score."""
    figure, axes = plt.subplots(figsize=(7.5, 3.2))
    colours = [BLUE, *[GREY] * (len(areas) - 1)]
    axes.axvline(areas.auc.iloc[0], color=BLUE, lw=0.8, ls=":")
    axes.hlines(areas.index, areas.low, areas.high, colors=colours)
    axes.scatter(areas.auc, areas.index, c=colours, zorder=3)
    axes.set(xlabel="area under the ROC curve")
    axes.invert_yaxis()
    return figure


def by_length(scores: pd.DataFrame, metrics: Sequence[str]) -> Figure:
    """Each metric's median and middle half for each `source`, in bands of length."""
    bands = pd.cut(scores.words, [0, 5, 8, 12, 18, 27, 40, np.inf])
    banded = scores.assign(words=scores.groupby(bands, observed=True).words.transform("median"))
    figure, panels = plt.subplots(1, len(metrics), figsize=(7.5, 2.8))
    style = {"estimator": "median", "errorbar": ("pi", 50), "marker": "o", "legend": False}
    for axes, metric in zip(panels, metrics, strict=True):
        for source, colour in _SOURCES.items():
            part = banded[banded.source == source]
            sns.lineplot(part, x="words", y=metric, color=colour, label=source, ax=axes, **style)
        axes.set(title=NAMES[metric], ylabel="", ylim=(0, None))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def percentile_grid(shares: pd.DataFrame) -> Figure:
    """For each text (row) and metric (column), the share of human twisters that it beats."""
    figure, axes = plt.subplots(figsize=(7.5, 0.7 + 0.38 * len(shares)))
    style = {"cmap": "Blues", "vmin": 0, "vmax": 1, "cbar": False, "linewidths": 2}
    sns.heatmap(shares.rename(columns=NAMES), annot=True, fmt=".0%", ax=axes, **style)
    axes.set_yticklabels(shares.index, parse_math=False)
    axes.set(ylabel="")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    return figure


def show_twist(text: str) -> Figure:
    """A text with arcs between the words that earned its `twist`, and the sounds that did."""
    earned = explain_twist(text)
    said = [word for word in words(text) if pronounce(word).phonemes]
    if not 2 <= len(said) <= MAX_DRAWN_WORDS:
        raise InputError(f"can draw 2 to {MAX_DRAWN_WORDS} words, not {len(said)}")
    figure, (arcs, bars) = plt.subplots(1, 2, figsize=(7.5, 2.1), width_ratios=(4, 1))
    widths = np.array([len(word) + 1.5 for word in said])
    centres = widths.cumsum() - widths / 2
    for word, centre in zip(said, centres, strict=True):
        size = min(12, 560 / widths.sum())
        arcs.text(centre, -0.05, word, ha="center", va="top", size=size, parse_math=False)
    pairs = earned.groupby(["first_at", "second_at"]).points.sum().nlargest(_ARCS)
    turn, total = np.linspace(0, np.pi, 50), twist(text)
    for (at, to), strength in (pairs / pairs.max() * min(1, total / _STRONG)).items():
        middle, radius = (centres[at] + centres[to]) / 2, (centres[to] - centres[at]) / 2
        curve = middle + radius * np.cos(turn), np.sqrt(2 * radius / widths.sum()) * np.sin(turn)
        arcs.plot(*curve, color=BLUE, lw=0.5 + 4.5 * strength, alpha=0.2 + 0.7 * strength)
    arcs.set(xlim=(0, widths.sum()), ylim=(-0.25, 1), title=f"twist {total:.2f}")
    arcs.set_axis_off()
    sounds = earned.groupby(earned.kind + " " + earned.sounds).points.sum().nlargest(6)
    bars.barh(sounds.index, sounds, color=BLUE, height=0.6)
    bars.set(xlabel="points", ylim=(5.6, -0.6))
    bars.tick_params(axis="y", length=0)
    return figure
