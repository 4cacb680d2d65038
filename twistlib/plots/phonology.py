"""Pictures of the distances between consonants."""

from collections import Counter
from collections.abc import Iterable
from io import StringIO
from itertools import combinations

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from twistlib.phonology import CONSONANTS, INITIAL_CONSONANTS, IPA, distance, lexicon, nearest
from twistlib.plots.style import BLUE, GREY, RED
from twistlib.wordlists import packaged_text

_PLACES = "lips|lip on\nteeth|teeth|gum\nridge|behind\nthe ridge|palate|soft\npalate|throat"
# A cell for each place in the mouth; in a cell, the voiceless sound comes first.
_CHART = {
    "nasal": "M|||N|||NG|",
    "stop": "P B|||T D|||K G|",
    "affricate": "||||CH JH|||",
    "fricative": "|F V|TH DH|S Z|SH ZH|||HH",
    "approximant": "W|||L|R|Y||",
}
_FEATURES = {"cons": "consonantal", "son": "sonorant", "voi": "voiced"}
_FEATURES |= {"nas": "nasal", "cont": "continuant", "cor": "coronal"}
_CLOSE = 1.5  # the longest distance that the map draws
_BENDS = {"HH": 0.03, "L": 0.3}  # so that these two arrows pass between the other sounds


def distance_matrix() -> Figure:
    """The distance between every two consonants, with each row's nearest neighbour framed."""
    labels = [IPA[sound] for sound in CONSONANTS]
    rows = [[distance(one, other) for other in CONSONANTS] for one in CONSONANTS]
    figure, axes = plt.subplots(figsize=(7.5, 6.6))
    sns.heatmap(
        pd.DataFrame(rows, labels, labels),
        cmap="mako",
        square=True,
        annot=True,
        fmt=".1f",
        annot_kws={"size": 5.5},
        linewidths=0.5,
        cbar_kws={"label": "weighted feature edit distance", "shrink": 0.6},
        ax=axes,
    )
    for sound in INITIAL_CONSONANTS:
        corner = CONSONANTS.index(nearest(sound)), CONSONANTS.index(sound)
        axes.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=RED, lw=1.8, clip_on=False))
    axes.tick_params(length=0, rotation=0, labeltop=True, labelbottom=False, labelsize=11)
    return figure


def consonant_map() -> Figure:
    """The consonants by place and manner, joined when close, with arrows to nearest neighbours."""
    spots = _spots()
    figure, axes = plt.subplots(figsize=(7.5, 5.2))
    for one, other in combinations(CONSONANTS, 2):
        if (apart := distance(one, other)) <= _CLOSE:
            line = {"arrowstyle": "-", "lw": 1.5 / apart, "alpha": min(0.9, 0.35 / apart)}
            line |= {"color": BLUE, "connectionstyle": f"arc3,rad={0.25 * (apart > 0.25)}"}
            axes.annotate("", spots[other], spots[one], arrowprops=line, zorder=1)
    for sound in INITIAL_CONSONANTS:
        if distance(sound, nearest(sound)) > 0.25:  # twins are joined already
            arrow = {"arrowstyle": "-|>", "color": RED, "shrinkA": 12, "shrinkB": 12}
            arrow |= {"connectionstyle": f"arc3,rad={_BENDS.get(sound, -0.25)}"}
            axes.annotate("", spots[nearest(sound)], spots[sound], arrowprops=arrow, zorder=2)
    for sound, spot in spots.items():
        edge = BLUE if sound in INITIAL_CONSONANTS else GREY
        axes.scatter(*spot, s=430, color="white", edgecolor=edge, lw=1.4, zorder=3)
        axes.text(*spot, IPA[sound], ha="center", va="center", size=12, zorder=4)
    axes.set_xticks(range(8), _PLACES.split("|"))
    axes.set_yticks(range(len(_CHART)), list(_CHART))
    axes.set(xlim=(-0.5, 7.4), ylim=(4.7, -0.5))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    sns.despine(figure, left=True, bottom=True)
    return figure


def _spots() -> dict[str, tuple[float, float]]:
    """Where each consonant stands in the chart; a voiced twin sits below the voiceless one."""
    return {
        sound: (place, manner + 0.5 * (rank - (len(cell.split()) - 1) / 2))
        for manner, row in enumerate(_CHART.values())
        for place, cell in enumerate(row.split("|"))
        for rank, sound in enumerate(cell.split())
    }


def feature_chart(sounds: Iterable[str]) -> pd.DataFrame:
    """Whether each sound has each of six features, by panphon's table."""
    table = pd.read_csv(StringIO(packaged_text("panphon", "panphon/data/ipa_all.csv")), index_col=0)
    chart = table.loc[[IPA[sound] for sound in sounds], list(_FEATURES)].replace("-", "−")
    return chart.rename(index="/{}/".format, columns=_FEATURES).rename_axis(None)


def words_by_sound() -> Figure:
    """How many words of the lexicon begin with each consonant."""
    counts = pd.Series(Counter(lexicon().values())).reindex(CONSONANTS, fill_value=0)
    counts = counts.sort_values(ascending=False)
    colours = [BLUE if sound in INITIAL_CONSONANTS else GREY for sound in counts.index]
    figure, axes = plt.subplots(figsize=(7.5, 2.6))
    axes.bar_label(
        axes.bar([IPA[sound] for sound in counts.index], counts, color=colours), size=6.5
    )
    axes.set(ylabel="words", xmargin=0.01)
    axes.tick_params(axis="x", length=0, labelsize=11)
    return figure
