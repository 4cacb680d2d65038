"""Mean ratings and raters' agreement."""

from collections.abc import Mapping
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from twistlib.plots.style import PALETTE, axis_label
from twistlib.rating.forms import SCALE


def plot_means(panels: Mapping[str, pd.DataFrame]) -> None:
    """A panel for each table of `mean`, and any `low` and `high`, by system and criterion."""
    size = (7.5, 4.6 if len(panels) > 1 else 3.4)
    _, grid = plt.subplots(1, len(panels), figsize=size, sharey=True, squeeze=False)
    for axes, (title, table) in zip(grid[0], panels.items(), strict=True):
        systems, criteria = (table.index.unique(level) for level in (0, 1))
        shifts = (np.arange(len(systems)) - (len(systems) - 1) / 2) * 0.6 / len(systems)
        for system, shift, colour, mark in zip(systems, shifts, cycle(PALETTE), cycle("oDs^v")):
            rows, places = table.loc[system].reindex(criteria), np.arange(len(criteria)) + shift
            label = axis_label(system)
            axes.plot(rows["mean"], places, mark, color=colour, markersize=4.5, label=label)
            if "low" in rows:
                axes.hlines(places, rows.low, rows.high, colour, linewidth=1.2)
        for place in range(0, len(criteria), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="black", alpha=0.04, linewidth=0)
        axes.set_yticks(range(len(criteria)), criteria.str.replace("_", " "))
        axes.set(title=title, xticks=SCALE, xlim=(0.8, 5.2), ylim=(len(criteria) - 0.5, -0.5))
        columns = 3 if len(panels) == 1 else 1
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.09), ncols=columns, fontsize=8)
    plt.show()


def plot_raters(ratings: pd.DataFrame) -> None:
    """How often two raters of one item gave each pair of ratings, a panel for each criterion."""
    given = ratings.dropna(subset="rating")[["item", "criterion", "rater", "rating"]]
    pairs = given.merge(given, on=["item", "criterion"]).query("rater_x != rater_y")
    criteria = ratings.criterion.unique()
    _, grid = plt.subplots(1, len(criteria), figsize=(7.5, 1.8), sharey=True, squeeze=False)
    for axes, criterion in zip(grid[0], criteria, strict=True):
        rows = pairs[pairs.criterion == criterion]
        counts = pd.crosstab(rows.rating_x, rows.rating_y)
        counts = counts.reindex(SCALE[::-1], columns=SCALE, fill_value=0)
        sns.heatmap(counts, cmap="Blues", vmin=0, cbar=False, square=True, ax=axes)
        axes.set(xlabel="", ylabel="")
        axes.set_title(criterion.replace("_", " "), size=8)
        axes.tick_params(length=0, rotation=0, labelsize=8)
    plt.show()
