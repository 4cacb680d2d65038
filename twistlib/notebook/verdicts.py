"""A table of claims that reads on a phone: three columns, with the verdict first."""

from html import escape

import pandas as pd
from IPython.display import HTML

from twistlib.plots.style import BLUE, GREY, ORANGE, RED
from twistlib.tables.tidy import with_data

VERDICT_COLOURS = {"reproduced": BLUE, "differs": RED, "unclear": ORANGE, "not run": GREY}
_SIGNS = dict(zip(VERDICT_COLOURS, "✓✗?–", strict=True))


def show_claims(claims: pd.DataFrame) -> HTML:
    """A row for each claim: its verdict, source and rule, and then the paper's figure and ours."""
    text = claims.fillna("").astype(str).map(escape)
    rules = text.rule.map(lambda rule: rule and f". Rule: {rule}")
    claim = text.verdict.map(_badge) + " " + text.claim + "<br><small>" + text["where"] + rules
    shown = pd.DataFrame({"Claim": claim + "</small>", "The paper": text.paper, "Ours": text.ours})
    style = shown.style.hide().set_table_styles(
        [
            {"selector": "", "props": "width: 100%"},
            {"selector": "th, td", "props": "text-align: left"},
            {"selector": ".col1, .col2", "props": "width: 23%"},
        ]
    )
    return with_data(style.set_table_attributes('class="dataframe"').to_html(), claims, "claims")


def _badge(verdict: str) -> str:
    look = (
        f"background:{VERDICT_COLOURS[verdict]}40;color:inherit;padding:0 .35em;white-space:nowrap"
    )
    return f'<b style="{look}">{_SIGNS[verdict]} {verdict}</b>'
