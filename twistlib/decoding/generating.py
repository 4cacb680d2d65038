"""`generate`: one door to every way of making a twister from a topic."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from inspect import signature
from typing import Any

import pandas as pd

from twistlib.decoding.free import free
from twistlib.decoding.pacd.batched import pacd
from twistlib.decoding.pacd.rules import Rules
from twistlib.decoding.topics import as_topics
from twistlib.decoding.twisters.beam import beam
from twistlib.errors import InputError, check_at_least, check_at_most, check_choice
from twistlib.models import ModelSource
from twistlib.models.tuned import trained_task
from twistlib.phonology import sound_pair
from twistlib.text import Texts

METHODS: dict[str, Callable[..., pd.DataFrame]] = {"beam": beam, "pacd": pacd, "free": free}
MAX_N = 100


def generate(
    topics: Texts,
    method: str | None = None,
    model: ModelSource | None = None,
    sounds: str | Iterable[str] | None = None,
    n: int = 1,
    seed: int = 0,
    max_age: float | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Tongue twisters on the topics: `n` rows a topic, with columns `topic`, `text` and `sounds`.

    `method` is "beam" (the default: one finished sentence), "pacd" (the paper's Algorithm 1) or
    "free" (no constraints: the default for a model from `twistlib train`).

    `model` is a hub name, a folder or a loaded model; the default is
    SmolLM2-360M for the beam search and GPT-2 otherwise. `sounds` is a pair such as ("S", "SH"),
    or one sound, which is joined by its nearest neighbour; by default it suits the topic.
    `max_age` keeps the beam search to words that children of that age know.

    The other `options` belong to the method: see `beam`, `pacd`, `Rules` and `free`.
    """
    method = method_for(model, method)
    check_at_least(1, n=n)
    check_at_least(0, seed=seed)
    check_at_most(MAX_N, n=n)
    pair = None if sounds is None else sound_pair(sounds)
    given = {"model": model, "sounds": pair, "max_age": max_age}
    options |= {name: value for name, value in given.items() if value is not None}
    for name in options:
        check_choice(f"{method} option", name, _options_of(method))
    return METHODS[method](as_topics(topics), n=n, seed=seed, **options)


def method_for(model: ModelSource | None, method: str | None) -> str:
    """The method that was asked for, or else the one that suits the model."""
    if (task := trained_task(model)) == "style":
        raise InputError("this model was trained to rewrite prose; give it to rewrite")
    if method is None:
        method = "free" if task else "beam"
    check_choice("method", method, METHODS)
    return method


def _options_of(method: str) -> list[str]:
    names = [name for name in signature(METHODS[method]).parameters if name != "topics"]
    return names[:-1] + [rule.name for rule in fields(Rules)] if method == "pacd" else names
