"""Twisters for the chapters: on our own topics, on TwistList's keywords, and from prose."""

from dataclasses import replace
from typing import Any

import pandas as pd

from twistlib.datasets import PROJECT_DATA
from twistlib.errors import InputError
from twistlib.results import in_parts, step
lazy from twistlib.decoding.rewriting.rewriting import REWRITING, rewrite


def everyday(kind: str, count: int) -> list[str]:
    """The first of our model-written "topics" or "sentences", on which nothing was tuned."""
    lines = (PROJECT_DATA / "prompts" / f"{kind}.txt").read_text("utf-8").splitlines()
    if not 0 < count <= len(lines):
        raise InputError(f"there are {len(lines)} everyday {kind}; cannot take {count}")
    return lines[:count]


@step()
def rewrites(texts: list[str], model: str, options: dict[str, Any] | None = None) -> pd.DataFrame:
    """`rewrite`, stored. Among the options, `weights` is a dict of changes to the default ones."""
    options = dict(options or {})
    options["weights"] = replace(REWRITING, **options.get("weights", {}))
    return in_parts(texts, lambda part: rewrite(part, model, **options), 24).reset_index(drop=True)
