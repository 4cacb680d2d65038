"""A picture of why a text got its `twist`."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from twistlib.errors import InputError
from twistlib.metrics import explain_twist
from twistlib.metrics.twist import twist
from twistlib.phonology import pronounce
from twistlib.text import words

MAX_DRAWN_WORDS = 30

_ARCS = 12
_STRONG = 0.35  # below this twist, all arcs fade
_LINE = 560  # the font size at which one letter would fill the panel


def show_twist(text: str) -> Figure:
    """Draw a text with arcs between the words that earned its `twist`.

    Args:
        text: A text of 2 to 30 words.

    Returns:
        A figure of two panels: the arcs, and bars for the sounds that earned most.

    Example:
        >>> figure = show_twist("She sells sea shells.")
    """
    earned = explain_twist(text)
    said = [word for word in words(text) if pronounce(word).phonemes]
    if not 2 <= len(said) <= MAX_DRAWN_WORDS:
        raise InputError(f"can draw 2 to {MAX_DRAWN_WORDS} words, not {len(said)}")
    figure, (arcs, bars) = plt.subplots(1, 2, figsize=(7.5, 2.1), width_ratios=(4, 1))
    widths = np.array([len(word) + 1.5 for word in said])
    centres = widths.cumsum() - widths / 2
    for word, centre in zip(said, centres, strict=True):
        size = min(12, _LINE / widths.sum())
        arcs.text(centre, -0.05, word, ha="center", va="top", size=size, parse_math=False)
    pairs = earned.groupby(["first_at", "second_at"]).points.sum().nlargest(_ARCS)
    turn, total = np.linspace(0, np.pi, 50), twist(text)
    for (at, to), strength in (pairs / pairs.max() * min(1, total / _STRONG)).items():
        middle, radius = (centres[at] + centres[to]) / 2, (centres[to] - centres[at]) / 2
        curve = middle + radius * np.cos(turn), np.sqrt(2 * radius / widths.sum()) * np.sin(turn)
        arcs.plot(*curve, color="C0", lw=0.5 + 4.5 * strength, alpha=0.2 + 0.7 * strength)
    arcs.set(xlim=(0, widths.sum()), ylim=(-0.25, 1), title=f"twist {total:.2f}")
    arcs.set_axis_off()
    sounds = earned.groupby(earned.kind + " " + earned.sounds).points.sum().nlargest(6)
    bars.barh(sounds.index, sounds, color="C0", height=0.6)
    bars.set(xlabel="points", ylim=(5.6, -0.6))
    bars.tick_params(axis="y", length=0)
    return figure
