"""The blind comparison of the beam search with its rivals. Its labels are model-labelled."""

import pandas as pd
lazy from statsmodels.stats.proportion import proportion_confint

from twistlib.datasets import PROJECT_DATA

TARGETS = {"PACD": 0.9, "people": 0.5}


def preferences(texts: list[str]) -> pd.DataFrame:
    """For each rival, the share of pairs that ours won by majority, with a 95% Wilson interval.

    Only labels given to these very texts count, so other twisters get no figure.
    """
    labels = pd.read_csv(PROJECT_DATA / "preferences" / "labels.csv", keep_default_na=False)
    votes = labels[labels.text.isin(texts)].groupby(["rival", "item"]).preferred.mean()
    by_rival = votes.groupby("rival")
    pairs, wins = by_rival.size(), (votes > 0.5).groupby("rival").sum()
    low, high = proportion_confint(wins, pairs, method="wilson")
    unanimous = votes.isin([0, 1]).groupby("rival").mean()
    table = {
        "pairs": pairs,
        "share": wins / pairs,
        "low": low,
        "high": high,
        "unanimous": unanimous,
    }
    return pd.DataFrame(table).assign(target=pairs.index.map(TARGETS).astype(float))
