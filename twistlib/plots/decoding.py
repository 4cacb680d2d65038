"""Figures and displays for the chapters on PACD, the beam generator and rewriting."""

from html import escape

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML
from matplotlib.ticker import LogLocator, PercentFormatter, ScalarFormatter

from twistlib.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE
from twistlib.plots.twisters import highlight

MEASURES = {
    "relevance": "Relevance",
    "identified": "Topic identified",
    "iped": "iPED",
    "twist": "twist",
    "perplexity": "Perplexity",
    "has_clause": "Subject and verb",
    "on_sound": "On the sounds",
    "both_sounds": "Both sounds",
}


def show_trace(trace: pd.DataFrame, sounds: str, steps: int = 13, shown: int = 4) -> HTML:
    """A row for each word of a `pacd_trace`: the first candidates refused, and the one taken."""
    rows = []
    for position, candidates in trace[trace.position <= steps].groupby("position"):
        refused, taken = candidates[candidates.refusal != ""], candidates[candidates.refusal == ""]
        struck = [
            f"<s>{escape(_printable(each.token, each.refusal))}</s> <small>{each.refusal}</small>"
            for each in refused.head(shown).itertuples()
        ]
        more = [f"<small>and {len(refused) - shown} more</small>"] if len(refused) > shown else []
        word = highlight("".join(taken.token).strip(), sounds) or "none"
        cells = position, f"<b>{word}</b>", len(candidates), " · ".join(struck + more)
        rows.append("".join(f'<td style="text-align:left">{cell}</td>' for cell in cells))
    names = "Step", "Taken", "Rank", "Refused first"
    head = "".join(f'<th style="text-align:left">{name}</th>' for name in names)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return HTML(
        '<table class="dataframe tex2jax_ignore mathjax_ignore">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )


def _printable(token: str, refusal: str) -> str:
    return "•••" if refusal == "offensive" else token.replace("\n", "↵").strip() or "␣"


def plot_beside_the_paper(scores: pd.DataFrame, paper: pd.Series, names: dict[str, str]) -> None:
    """A histogram for each metric, with our mean and the paper's."""
    figure, grid = plt.subplots(2, len(names) // 2, figsize=(7.5, 3.9))
    for axes, (metric, name) in zip(grid.flat, names.items(), strict=True):
        axes.hist(scores[metric].dropna(), bins=20, color=BLUE, alpha=0.3)
        axes.axvline(scores[metric].mean(), color=BLUE, label="our mean")
        axes.axvline(paper[metric], color=ORANGE, linestyle="--", label="the paper's")
        axes.set(title=name, yticks=[])
        axes.spines.left.set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)


def plot_systems(systems: dict[str, pd.DataFrame]) -> None:
    """Box plots of sense, sound and fluency, a box for each system's texts."""
    measures = ["relevance", "iped", "twist", "perplexity"]
    _, row = plt.subplots(1, len(measures), figsize=(7.5, 2.3), sharey=True)
    palette = {"Beam search": BLUE, "People": GREEN}
    for axes, measure in zip(row, measures, strict=True):
        boxes = axes.boxplot(
            [table[measure].dropna() for table in systems.values()],
            orientation="horizontal",
            widths=0.6,
            showfliers=False,
            patch_artist=True,
            medianprops={"color": "black"},
        )
        for box, name in zip(boxes["boxes"], systems, strict=True):
            box.set_facecolor(palette.get(name, ORANGE))
        better = "↓" if measure in ("iped", "perplexity") else "↑"
        axes.set(title=f"{MEASURES[measure]} {better}")
    row[-1].set_xscale("log")
    row[0].set_yticks(range(1, len(systems) + 1), systems)
    row[0].invert_yaxis()


def plot_dials(dials: dict[str, pd.DataFrame]) -> None:
    """What turning each dial gains, against the perplexity that it costs."""
    _, row = plt.subplots(1, 2, figsize=(7.5, 3.2), sharey=True)
    for axes, measure in zip(row, ("iped", "relevance"), strict=True):
        for (name, table), colour in zip(dials.items(), (BLUE, PURPLE), strict=True):
            axes.plot(table[measure], table.perplexity, "o-", color=colour, label=f"{name} dial")
            if (name == "sound") == (measure == "iped"):
                for setting, point in table[[measure, "perplexity"]].iterrows():
                    axes.annotate(str(setting), tuple(point), (5, 4), textcoords="offset points")
        axes.set(xlabel=MEASURES[measure], yscale="log")
        axes.margins(0.2)
    row[0].set(ylabel="median perplexity")
    row[0].yaxis.set_major_formatter(ScalarFormatter())
    row[0].yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    row[0].minorticks_off()
    row[1].legend()


def plot_preferences(shares: pd.DataFrame) -> None:
    """How often our twister won against each rival: columns `share`, `low`, `high`, `target`."""
    _, axes = plt.subplots(figsize=(7.5, 1.9))
    errors = shares.share - shares.low, shares.high - shares.share
    axes.barh(shares.index, shares.share, xerr=errors, color=BLUE, height=0.55)
    axes.plot(shares.target, shares.index, "|", color=ORANGE, markersize=26, markeredgewidth=3)
    axes.set(xlim=(0, 1.02), xlabel="pairs in which the beam search was preferred")
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def plot_rewrites(table: pd.DataFrame) -> None:
    """iPED before and after rewriting, and how much of its meaning each sentence kept."""
    _, (left, right) = plt.subplots(1, 2, figsize=(7.5, 3))
    bins = [step / 3 for step in range(25)]
    left.hist(table.source_iped, bins, color=GREY, alpha=0.7, label="source")
    left.hist(table.iped, bins, color=BLUE, alpha=0.7, label="rewritten")
    left.set(xlabel="iPED", ylabel="sentences")
    left.legend()
    right.scatter(1 - table.iped / table.source_iped, table.relevance, s=14, color=BLUE)
    right.set(xlabel="fall in iPED", ylabel="cosine with the source")
    right.xaxis.set_major_formatter(PercentFormatter(1))
