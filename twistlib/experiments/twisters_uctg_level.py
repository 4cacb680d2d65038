"""How well `rewrite` holds a reading level, and what that costs."""

from typing import Any

import numpy as np
import pandas as pd
lazy from statsmodels.stats.proportion import proportion_confint

from twistlib.experiments.judges import judgements
from twistlib.metrics import score
from twistlib.metrics.resampling import interval, mean, median, paired_test, with_interval
from twistlib.text import content_words

HELD: dict[str, Any] = {"grade": "source"}
UNSTEERED: dict[str, Any] = {"weights": {"level": 0}}  # the level bears on finished sentences alone

COSTS = {
    "twist": "twist",
    "iped": "iPED",
    "relevance": "Cosine with the source",
    "kept": "Content words kept",
    "perplexity": "Median perplexity",
}


def assess(table: pd.DataFrame, judges: tuple[str, str]) -> pd.DataFrame:
    """A table from `rewrite`, with its measures. The target is the source's grade unless given.

    `miss` is the grade reached less the target, `held` whether that is within one grade, and
    `kept` the share of the source's content words that are still there.
    """
    before, after = score(table.source), score(table.text)
    judged = judgements(list(table.source), list(table.text), *judges)
    target = table.get("target_grade", before.flesch_kincaid_grade)
    miss = after.flesch_kincaid_grade - target
    return table.join([after[["twist", "iped"]], judged[["relevance", "perplexity"]]]).assign(
        source_grade=before.flesch_kincaid_grade,
        target_grade=target,
        grade=after.flesch_kincaid_grade,
        miss=miss,
        distance=miss.abs(),
        held=miss.abs() <= 1,
        kept=list(map(_kept, table.source, table.text, strict=True)),
    )


def holding(tables: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    """A row for each assessed table: how near it keeps to the level, with 95% intervals.

    The share held has Wilson's interval, since a bootstrap of 100% would have no width.
    """
    rows = {}
    for name, table in tables.items():
        bounds = proportion_confint(table.held.sum(), len(table), method="wilson")
        rows[name] = {
            "% within one grade": with_interval(100 * np.r_[table.held.mean(), bounds], ".0f"),
            "Mean distance": with_interval(interval(table.distance), ".2f"),
            "Mean shift": with_interval(interval(table.miss), "+.2f"),
            "Texts": len(table),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def costs(steered: pd.DataFrame, plain: pd.DataFrame) -> pd.DataFrame:
    """For each of the `COSTS`: `plain`, `steered`, and their `paired_test`."""
    rows = {}
    for measure, name in COSTS.items():
        statistic = median if measure == "perplexity" else mean
        test = paired_test(steered[measure], plain[measure], statistic)
        reached = float(statistic(steered[[measure]].dropna().to_numpy(float)))
        rows[name] = {"plain": reached - test["difference"], "steered": reached} | test
    return pd.DataFrame.from_dict(rows, orient="index")


def in_words(cost: pd.DataFrame) -> str:
    """A table from `costs` as a sentence, with each change that its interval shows in bold."""
    parts = []
    for name, row in cost.drop(COSTS["kept"]).iterrows():
        digits = 0 if name == COSTS["perplexity"] else 3
        change = with_interval(row[["difference", "low", "high"]], f"+.{digits}f")
        part = f"{name[0].lower()}{name[1:]} {change}"
        parts.append(f"**{part}**" if row.low * row.high > 0 else part)
    return f"The changes are: {', '.join(parts)}."


def losses(cost: pd.DataFrame) -> list[str]:
    """What a table from `costs` shows to be worse: any of twistiness, meaning and fluency."""
    fell, rose = cost.high < 0, cost.low > 0
    worse = {
        "twistiness": fell[COSTS["twist"]] or rose[COSTS["iped"]],
        "meaning": fell[COSTS["relevance"]],
        "fluency": rose[COSTS["perplexity"]],
    }
    return [name for name, shown in worse.items() if shown]


def _kept(source: str, text: str) -> float:
    return pd.Series(content_words(source)).isin(content_words(text)).mean()
