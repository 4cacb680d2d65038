"""`generate`: tongue twisters from topics, by any of the decoding methods."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from inspect import signature
from typing import Any

import pandas as pd

from twistlib.decoding.topics import as_topics
from twistlib.errors import InputError, check_at_least, check_at_most, check_choice
from twistlib.models.tuned import trained_task
from twistlib.phonology import sound_pair
from twistlib.screening import REDRAW_TEMPERATURE, redraw_seed, redraw_unfit
from twistlib.text import Texts
lazy from twistlib.decoding.free import free
lazy from twistlib.decoding.pacd.batched import pacd
lazy from twistlib.decoding.pacd.rules import Rules
lazy from twistlib.decoding.twisters.beam import beam
lazy from twistlib.models import ModelSource

MAX_N = 100


def methods() -> dict[str, Callable[..., pd.DataFrame]]:
    """The decoding methods by name. Each takes `topics`, `n` and `seed`."""
    return {"beam": beam, "pacd": pacd, "free": free}


def generate(
    topics: Texts,
    method: str | None = None,
    model: ModelSource | None = None,
    sounds: str | Iterable[str] | None = None,
    n: int = 1,
    seed: int = 0,
    max_age: float | None = None,
    *,
    screen: bool = True,
    **options: Any,
) -> pd.DataFrame:
    """Write tongue twisters on the topics.

    Args:
        topics: One topic, or any sequence of them.
        method: "beam" (the default: one finished sentence), "pacd" (the paper's Algorithm 1) or
            "free" (no constraints: the default for a model from `twistlib train`).
        model: A hub name, a folder or a loaded model. The default is SmolLM2-360M for the beam
            search, and GPT-2 otherwise.
        sounds: A pair such as `("S", "SH")`, or one sound, which is joined by its nearest
            neighbour. By default the pair suits the topic.
        n: Twisters for each topic.
        seed: Another seed gives other twisters, unless the method is greedy.
        max_age: Keep the beam search to words that children of this age know, and screen strictly.
        screen: Draw a text again if it is sexual, hateful or graphically violent.
        **options: The method's own: see `beam`, `pacd`, `Rules` and `free`.

    Returns:
        `n` rows a topic, with `topic`, `text` and `sounds`. "pacd" and "free" add `stop`, the
        reason that the text ended. The screen adds `note`, which says why a text is empty.

    Example:
        >>> generate("the seaside", sounds=("S", "SH")).columns.tolist()
        ['topic', 'text', 'sounds', 'note']
    """
    method = method_for(model, method)
    check_at_least(1, n=n)
    check_at_least(0, seed=seed)
    check_at_most(MAX_N, n=n)
    pair = None if sounds is None else sound_pair(sounds)
    given = {"model": model, "sounds": pair, "max_age": max_age}
    options |= {name: value for name, value in given.items() if value is not None}
    known = _options_of(method)
    for name in options:
        check_choice(f"{method} option", name, known)
    write = methods()[method]
    table = write(as_topics(topics), n=n, seed=seed, **options)
    if not screen:
        return table

    if "temperature" in known:  # a greedy method would only write the same text again
        options["temperature"] = options.get("temperature") or REDRAW_TEMPERATURE
    seen = {(row // n, text) for row, text in enumerate(table.text)}

    def draw(rows: list[int], attempt: int) -> pd.DataFrame:
        """Each of a topic's `n` rows has its own seeds. A text that came before is left empty."""
        parts = []
        for variant, own in table.topic[rows].groupby(lambda row: row % n):
            part = write(own.tolist(), seed=redraw_seed(seed, attempt, variant), **options)
            parts.append(part.set_axis(own.index))
        drawn = pd.concat(parts).loc[rows]
        for row, text in zip(rows, drawn.text.tolist(), strict=True):
            if (row // n, text) in seen:
                drawn.loc[row, "text"] = ""
            seen.add((row // n, text))
        return drawn

    return redraw_unfit(table, draw, strict=max_age is not None)


def method_for(model: ModelSource | None, method: str | None) -> str:
    """The method that was asked for, or else the one that suits the model."""
    if (task := trained_task(model)) == "style":
        raise InputError("this model was trained to rewrite prose; give it to rewrite")
    if method is None:
        method = "free" if task else "beam"
    check_choice("method", method, methods())
    return method


def _options_of(method: str) -> list[str]:
    names = [name for name in signature(methods()[method]).parameters if name != "topics"]
    return names[:-1] + [rule.name for rule in fields(Rules)] if method == "pacd" else names
