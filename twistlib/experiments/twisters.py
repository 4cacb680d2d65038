"""Twisters for the chapters: on our own topics, on TwistList's keywords, and from prose."""

from dataclasses import replace
from typing import Any

import pandas as pd

from twistlib import corpora
from twistlib.datasets import PROJECT_DATA
from twistlib.errors import InputError
from twistlib.results import in_parts, step
lazy from twistlib.decoding import Weights, generate
lazy from twistlib.decoding.rewriting.rewriting import REWRITING, rewrite

_PART = {"beam": 24, "pacd": 256, "free": 256}  # topics saved at a time


def everyday(kind: str, count: int) -> list[str]:
    """The first of our model-written "topics" or "sentences", on which nothing was tuned."""
    lines = (PROJECT_DATA / "prompts" / f"{kind}.txt").read_text("utf-8").splitlines()
    if not 0 < count <= len(lines):
        raise InputError(f"there are {len(lines)} everyday {kind}; cannot take {count}")
    return lines[:count]


@step()
def twisters(
    topics: list[str], method: str, model: str, options: dict[str, Any] | None = None
) -> pd.DataFrame:
    """`generate`, stored. Among the options, `weights` is a dict of changes to the default ones."""
    options = dict(options or {})
    if "weights" in options:
        options["weights"] = Weights(**options["weights"])
    size = _PART.get(method, 1)
    table = in_parts(topics, lambda part: generate(part, method, model, **options), size)
    return table.reset_index(drop=True)


@step(files=corpora.TWISTLIST)
def twisters_on_twistlist(rows: int, method: str, model: str, seed: int = 0) -> pd.DataFrame:
    """A twister for the keywords of each row of the TwistList sample, by row number."""

    def write(topics: pd.Series) -> pd.DataFrame:
        table = generate(topics, method, model, seed=seed)
        return table.drop(columns="topic").set_index(topics.index)

    return in_parts(corpora.twistlist_sample(rows).topic, write, _PART.get(method, 1))


@step()
def rewrites(texts: list[str], model: str, options: dict[str, Any] | None = None) -> pd.DataFrame:
    """`rewrite`, stored. Among the options, `weights` is a dict of changes to the default ones."""
    options = dict(options or {})
    options["weights"] = replace(REWRITING, **options.get("weights", {}))
    return in_parts(texts, lambda part: rewrite(part, model, **options), 24).reset_index(drop=True)
