"""Checking a user's texts, pairing them by position, and measuring each distinct one once."""

import logging
from collections.abc import Mapping
from typing import Any

import pandas as pd

from twistlib.complexity.extraction import features
from twistlib.complexity.families import catalogue
from twistlib.errors import InputError
from twistlib.text import WORD, Texts, as_texts

type Systems = Texts | Mapping[str, Texts] | pd.DataFrame
Pairs = dict[str, pd.DataFrame]  # by system: `prompt` and `continuation`, indexed by position

log = logging.getLogger(__name__)


def pair(prompts: Texts, continuations: Systems, noun: str = "prompt") -> Pairs:
    """Each system's texts beside the prompts. An empty cell is reported here, and left in."""
    prompts = as_texts(prompts, noun)
    if not any(map(WORD.search, prompts)):
        raise InputError(f"no {noun} holds a word")
    pairs = {}
    for system, texts in _systems(continuations).items():
        if len(texts) != len(prompts):
            raise InputError(
                f"{system!r} has {len(texts):,} texts for {len(prompts):,} {noun}s; "
                "give one for each, empty where there is none"
            )
        pairs[system] = pd.DataFrame({"prompt": prompts, "continuation": texts})
    for system, table in pairs.items():
        if empty := len(table) - len(filled(table)):
            note = "%r: %d of %d rows are left out, because the %s or the continuation is empty"
            log.warning(note, system, empty, len(table), noun)
    return pairs


def _systems(continuations: Systems) -> dict[str, list[str]]:
    if not isinstance(continuations, Mapping | pd.DataFrame):
        name = getattr(continuations, "name", None)
        continuations = {name if isinstance(name, str) else "continuation": continuations}
    named = [(str(name), texts) for name, texts in continuations.items()]
    if not named:
        raise InputError("no continuations were given")
    if len(dict(named)) < len(named):
        raise InputError("two systems have the same name")
    return {name: as_texts(texts, f"{name!r} text") for name, texts in named}


def filled(table: pd.DataFrame) -> pd.DataFrame:
    """The rows in which both texts hold a word."""
    return table[table[["prompt", "continuation"]].map(WORD.search).notna().all(axis="columns")]


def measure(pairs: Pairs, **choice: Any) -> pd.DataFrame:
    """The features of every distinct text, indexed by the text."""
    sides = (table[side] for table in pairs.values() for side in ("prompt", "continuation"))
    texts = list(dict.fromkeys(text for side in sides for text in side))
    return features(texts, **choice).set_axis(pd.Index(texts, dtype=object))


def stack(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The systems' tables as one, which starts with `system`, `feature` and `family`."""
    table = pd.concat(tables, names=["system", "feature"]).reset_index()
    table.insert(2, "family", table.feature.map(catalogue().family).fillna("own"))
    return table
