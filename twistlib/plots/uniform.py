"""Figures of the uniform decoding chapter."""

from html import escape

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML
from matplotlib.figure import Figure

from twistlib.notebook.tidy import with_data
from twistlib.plots.style import BLUE, GREEN, GREY, ORANGE
from twistlib.plots.uctg import family_label
from twistlib.wordlists import is_offensive

COLOURS = {"Human": GREEN, "Nucleus": ORANGE, "Uniform": BLUE}


def ease_against_prompts(measures: pd.DataFrame, near: float) -> Figure:
    """Each text's `ease` against its `prompt_ease`, with a band of `near` points, by system."""
    figure, axes = plt.subplots(ncols=len(COLOURS), sharex=True, sharey=True, figsize=(7.5, 2.9))
    ends = pd.Series([measures.prompt_ease.min() - 2 * near, measures.prompt_ease.max() + 2 * near])
    ends[1] = max(ends[1], measures.ease.quantile(0.99))
    for axis, (system, colour) in zip(axes, COLOURS.items(), strict=True):
        table = measures.loc[system]
        share = ((table.ease - table.prompt_ease).abs() <= near).mean()
        axis.fill_between(ends, ends - near, ends + near, color=GREY, alpha=0.2, linewidth=0)
        axis.scatter(table.prompt_ease, table.ease.clip(*ends), 9, colour, lw=0, clip_on=False)
        axis.set(title=f"{system}: {share:.0%} within {near}", xlim=tuple(ends), ylim=tuple(ends))
    axes[0].set_ylabel("the continuation's")
    figure.supxlabel("the prompt's Flesch reading ease", fontsize=10)
    return figure


def along_the_text(gaps: pd.DataFrame, near: float, lines: int = 12) -> Figure:
    """The gap to the prompt as a text grows: the first few texts, and 80% while most go on."""
    figure, axes = plt.subplots(ncols=len(COLOURS), sharex=True, sharey=True, figsize=(7.5, 2.9))
    places = gaps.columns.astype(int)
    for axis, (system, colour) in zip(axes, COLOURS.items(), strict=True):
        table = gaps.loc[system]
        table = table.where(table.notna() & (table.count() >= len(table) / 2))
        low, high = table.quantile([0.1, 0.9]).to_numpy()
        axis.fill_between(places, low, high, color=colour, alpha=0.2, linewidth=0)
        axis.plot(places, table.head(lines).T, color=colour, linewidth=0.7)
        for edge in (-near, near):
            axis.axhline(edge, color="black", linewidth=0.6, linestyle=":")
        axis.set(title=system, ylim=(-45, 55))
    axes[0].set_ylabel("reading ease, less the prompt's")
    figure.supxlabel("words written so far", fontsize=10)
    return figure


def effects_by_family(verdicts: pd.DataFrame) -> Figure:
    """The median size of each system's effects, by family of features and over all."""
    sizes = verdicts.assign(size=verdicts.effect.abs(), family=verdicts.family.map(family_label))
    table = sizes.pivot_table("size", "family", "system", "median", sort=False)
    table.loc["All 160"] = sizes.groupby("system")["size"].median()
    figure, axis = plt.subplots(figsize=(7.5, 3.5))
    axis.hlines(table.index, table.Uniform, table.Nucleus, GREY, linewidth=0.8)
    for (system, colour), marker in zip(COLOURS.items(), "Dso", strict=True):
        axis.scatter(table[system], table.index, 34, colour, marker=marker, label=system, zorder=3)
    axis.set(xlabel="median size of the effects, in standard deviations", xlim=(0, None))
    axis.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=len(COLOURS))
    return figure


def passages(table: pd.DataFrame) -> HTML:
    """Each row's `text` as a quotation after its `label`. An offensive one is withheld."""
    blocks = (
        f'<blockquote style="margin: .5em 0; padding: .5em 1em"><b>{escape(row.label)}.</b> '
        + ("<i>Withheld: it holds an offensive word.</i>" if is_offensive(text) else escape(text))
        + "</blockquote>"
        for row in table.itertuples()
        for text in [" ".join(str(row.text).split())]
    )
    return with_data(f'<div class="tex2jax_ignore">{"".join(blocks)}</div>', table, "passages")
