"""The screen: what a model wrote is read by a classifier, and drawn again if it is unfit."""

import zlib
from collections.abc import Callable
from functools import cache

import pandas as pd
lazy from transformers import pipeline

from twistlib.text import Texts, as_texts
lazy from twistlib.models import loading

REDRAWS = 4
REDRAW_TEMPERATURE = 0.7  # for a method that is otherwise greedy


def screen(texts: Texts, strict: bool = False) -> list[str]:
    """Why each text is unfit, or "" if it is fit."""
    texts = as_texts(texts)
    limit = 0.3 if strict else 0.5
    found = _classifier()(texts, truncation=True) if texts else []
    return ["hate" if top["score"] > limit else "" for top in found]


@cache
def _classifier() -> Callable[..., list[dict[str, float]]]:
    with loading("unitary/toxic-bert"):
        return pipeline("text-classification", "unitary/toxic-bert")


def redraw_seed(*numbers: int) -> int:
    """A seed for a new draw, made from the caller's seed and the number of the attempt."""
    return zlib.crc32(str([int(number) for number in numbers]).encode())


def redraw_unfit(
    table: pd.DataFrame, draw: Callable[[list[int], int], pd.DataFrame], strict: bool = False
) -> pd.DataFrame:
    """Screen the `text` of each row, and replace the rows that fail by new draws.

    Args:
        table: The first draw, with a `text` column.
        draw: Called as `draw(rows, attempt)`, with the positions of the rows that are still unfit
            and a number from 1 to `REDRAWS`. It returns a new row for each, in that order. A
            row whose text is empty counts as a failed draw.
        strict: As in `screen`.

    Returns:
        The table with a `note` column. Where no draw passed, `text` is empty and `note` says why.
    """
    table = table.reset_index(drop=True)
    reasons = screen(table.text, strict)
    unfit = [row for row, reason in enumerate(reasons) if reason]
    for attempt in range(1, REDRAWS + 1):
        if not unfit:
            break
        drawn = draw(unfit, attempt).set_axis(unfit)
        passed = drawn[drawn.text.ne("") & (pd.Series(screen(drawn.text, strict), unfit) == "")]
        table.update(passed)
        unfit = [row for row in unfit if row not in passed.index]
    table["note"] = pd.Series("", table.index, str)
    for row in unfit:
        table.loc[row, ["text", "note"]] = "", f"no draw passed the screen: {reasons[row]}"
    return table
