"""Figures of the book as a whole. `python -m twistlib.plots.overview FILE` saves the first."""

import sys

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from twistlib.complexity.uniformity import summarise
from twistlib.experiments.evaluation import BASE_MODEL, BEAM_MODEL
from twistlib.experiments.judges import FLUENCY_JUDGE, MEANING_JUDGE, assess
from twistlib.experiments.twisters import everyday, twisters
from twistlib.experiments.uctg_controls import uctg_same_author
from twistlib.plots.style import BLUE, ORANGE, use_style


def headline_results() -> tuple[dict[str, pd.DataFrame], dict[str, pd.Series]]:
    """By method, the judged twisters; and by protocol, the false alarms of each shuffle."""
    topics = everyday("topics", 200)
    judged = {
        method: assess(twisters(topics, method, model), MEANING_JUDGE, FLUENCY_JUDGE)
        for method, model in (("pacd", BASE_MODEL), ("beam", BEAM_MODEL))
    }
    alarms = {
        protocol: summarise(uctg_same_author("uctg", protocol=protocol, seeds=seeds), "seed")
        for protocol, seeds in (("paper", 5), ("calibrated", 20))
    }
    return judged, {protocol: table.different for protocol, table in alarms.items()}


def plot_headline(judged: dict[str, pd.DataFrame], alarms: dict[str, pd.Series]) -> Figure:
    """One result on each paper, from `headline_results`: its method beside ours."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3), width_ratios=(3, 2))
    labels = "the paper's PACD, run by us", "twistlib"
    for table, colour, label in zip(judged.values(), (ORANGE, BLUE), labels, strict=True):
        left.scatter(table.iped, table.relevance, 13, colour, alpha=0.7, linewidth=0, label=label)
    left.set(title="Twisters: closer in sound, and on topic", ylabel="relevance to the topic")
    left.set(xlabel="distance between first sounds (iPED)")
    left.set_ylim(top=1)
    left.legend(
        loc="upper left", ncols=2, markerscale=1.8, handletextpad=0, reverse=True, borderpad=0
    )

    means = [counts.mean() for counts in alarms.values()]
    bars = right.bar(["the paper's test", "twistlib"], means, 0.6, color=(ORANGE, BLUE))
    right.bar_label(bars, fmt="{:.0f}", padding=3, weight="bold", size=11)
    right.set(title="Complexity: false alarms", ylabel="features found to differ")
    right.set(xlabel="on two parts of one shuffled text", ymargin=0.15)
    return figure


def plot_minutes(minutes: pd.Series) -> None:
    """A bar for the time of each step."""
    _, axes = plt.subplots(figsize=(7.5, 0.7 + 0.24 * len(minutes)))
    axes.bar_label(axes.barh(minutes.index, minutes, color=BLUE), fmt="{:.0f}", padding=3)
    axes.set(xlabel="minutes of wall time, over all of a step's records", ymargin=0.01)
    axes.invert_yaxis()
    plt.show()


if __name__ == "__main__":
    use_style()
    with plt.rc_context(
        {"figure.constrained_layout.h_pad": 0.1, "figure.constrained_layout.w_pad": 0.1}
    ):
        plot_headline(*headline_results()).savefig(sys.argv[1], dpi=200, facecolor="white")
