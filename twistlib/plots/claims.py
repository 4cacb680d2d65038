"""The scorecard's table and figure."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML

from twistlib.experiments.claims.rules import VERDICTS, Claim, as_table
from twistlib.notebook.tidy import with_data
from twistlib.plots.style import BLUE, GREY, RED
from twistlib.plots.twisters import LEFT

_COLOURS = dict(zip(VERDICTS, (BLUE, RED, GREY), strict=True))
_SIGNS = dict(zip(VERDICTS, "✓✗–", strict=True))


def show_claims(claims: Iterable[Claim]) -> HTML:
    """A row for each claim: its verdict, source and rule, and then the paper's figure and ours."""
    table = as_table(claims)
    text = table.map(escape)
    rules = text.rule.map(lambda rule: rule and f". Rule: {rule}")
    claim = text.verdict.map(_badge) + " " + text.claim + "<br><small>" + text["where"] + rules
    shown = pd.DataFrame({"Claim": claim + ".</small>", "The paper": text.paper, "Ours": text.ours})
    style = (
        shown.style.hide()
        .format(LEFT)
        .set_table_styles(
            [
                {"selector": "", "props": "width: 100%"},
                {"selector": "th, td", "props": "text-align: left"},
                {"selector": ".col1, .col2", "props": "width: 23%"},
            ]
        )
    )
    return with_data(style.set_table_attributes('class="dataframe"').to_html(), table, "claims")


def _badge(verdict: str) -> str:
    look = f"background:{_COLOURS[verdict]}40;color:inherit;padding:0 .35em;white-space:nowrap"
    return f'<b style="{look}">{_SIGNS[verdict]} {verdict}</b>'


def plot_verdicts(groups: Mapping[str, list[Claim]]) -> None:
    """A bar for each group of claims, divided by verdict."""
    counts = pd.DataFrame(
        {name: as_table(claims).verdict.value_counts() for name, claims in groups.items()}
    )
    counts = counts.reindex(VERDICTS).fillna(0).T
    _, axes = plt.subplots(figsize=(7.5, 0.9 + 0.33 * len(counts)))
    starts = counts.cumsum(axis="columns") - counts
    for verdict, colour in _COLOURS.items():
        look: dict[str, Any] = {"color": colour, "edgecolor": "white", "label": verdict}
        bars = axes.barh(counts.index, counts[verdict], 0.8, starts[verdict], **look)
        labels = [f"{count:.0f}" if count else "" for count in counts[verdict]]
        axes.bar_label(bars, labels, label_type="center", color="white", weight="bold")
    axes.invert_yaxis()
    axes.set(xticks=[])
    axes.spines.bottom.set_visible(False)
    axes.figure.legend(loc="outside lower center", ncols=3)
    plt.show()
