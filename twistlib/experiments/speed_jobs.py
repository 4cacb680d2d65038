"""The functions that the benchmark times, each with its peer. Run as a module, it times one."""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import twistlib
from twistlib.experiments.timing import usage

ROUTES = ("Python", "command", "notebook", "chapter", "peer")
PYTHON, COMMAND, NOTEBOOK, CHAPTER, PEER = ROUTES


class Job(NamedTuple):
    """A function with its settings. The sizes are numbers of items."""

    verb: str
    inputs: str  # a key of `speed_inputs.INPUTS`
    peer: str  # a function of `speed_peers`
    book: int  # about as many different items as its chapter has
    batch: int  # for its speed at the usual settings
    usual: dict[str, Any]
    light: dict[str, Any] | None = None  # for a decoder's large run, on the small model


def _decoder(
    verb: str, inputs: str, peer: str, book: int, batch: int, light: Any, **usual: Any
) -> Job:
    return Job(verb, inputs, peer, book, batch, usual, usual | light)


_GPT2, _SMOL = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-360M"

# fmt: off
JOBS = {
    "phonetic metrics": Job("", "sentences", "g2p_and_panphon", 4_200, 4_200, {}),
    "score": Job("score", "sentences", "g2p_and_panphon", 4_200, 4_200, {}),
    "features": Job("features", "passages", "described", 3_800, 3_800, {"workers": 1}),
    "uctg": Job("uctg", "pairs", "welch", 950, 950, {"protocol": "paper", "workers": 1}),
    "generate, pacd": _decoder("generate", "topics", "greedy", 300, 128,
        method="pacd", model=_GPT2, max_length=30, light={"max_length": 8}),
    "generate, free": _decoder("generate", "topics", "greedy", 300, 128,
        method="free", model=_GPT2, max_tokens=100, light={"max_tokens": 8}),
    "generate, beam": _decoder("generate", "topics", "beam_search", 200, 8,
        method="beam", model=_SMOL, width=10, light={"width": 3, "length": [4, 7]}),
    "rewrite": _decoder("rewrite", "short sentences", "beam_search", 100, 8,
        model=_SMOL, width=12, light={"width": 3}),
    "extend, nucleus": _decoder("extend", "prompts", "sampling", 300, 64,
        method="nucleus", model=_GPT2, words=150, light={"words": 4}),
    "extend, uniform": _decoder("extend", "prompts", "sampling", 150, 10,
        method="uniform", model=_GPT2, words=150, candidates=6,
        light={"words": 4, "candidates": 2}),
}
# fmt: on

# The chapters that take a reader's own input for a job, with the parameter that it goes in.
CHAPTERS = {
    "score": ("metrics", "texts"),
    "features": ("uctg_features", "texts"),
    "uctg": ("uctg_own_file", "input"),
    "generate, pacd": ("pacd", "topic"),
    "generate, beam": ("generator", "topics"),
    "rewrite": ("rewrite", "texts"),
    "extend, uniform": ("uniform_decoding", "prompts"),
}


def call(name: str, route: str, items: pd.DataFrame, options: dict[str, Any]) -> Any:
    """Do a job, or have its peer do it. Only what that takes is imported."""
    job = JOBS[name]
    if route == PEER:
        from twistlib.experiments import speed_peers

        return getattr(speed_peers, job.peer)(items, **options)
    if not job.verb:
        from twistlib.metrics.phonetic import phonetic_metrics

        return phonetic_metrics(items.text.tolist())
    return getattr(twistlib, job.verb)(*(items[column] for column in items), **options)


def read_items(file: str) -> pd.DataFrame:
    """The items that a timed process was given."""
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def _report(name: str, route: str, file: str, options: str, *sizes: str) -> None:
    """Call a job on one run of the items after another, and save the `usage` after each."""
    items, start, used = read_items(file), 0, []
    for size in map(int, sizes):
        call(name, route, items[start : start + size], json.loads(options))
        used.append(usage())
        start += size
    Path(file).with_suffix(".json").write_text(json.dumps(used))


if __name__ == "__main__":
    _report(*sys.argv[1:])
