"""On a GPU: whether the decoders write the words that they do on the CPU, and how fast."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
lazy import torch

import twistlib
from twistlib.experiments.timing import seconds_for
from twistlib.results import step
from twistlib.text import shared_length
lazy from twistlib.datasets import PROJECT_DATA
lazy from twistlib.decoding.topics import PAPER_PROMPT, encode_prompts
lazy from twistlib.experiments.training_speed import training_speed
lazy from twistlib.models import LanguageModel, open_model

TIE = 1e-3  # logits this close may swap places through rounding alone


@step()
def device_decoding(device: str, model: str, topics: list[str], words: int = 30) -> pd.DataFrame:
    """For each decoder, on how many `topics` a device writes the `same` text, and its speed.

    Both sides compute in float32. `ties` counts the other greedy texts that part at two tokens
    which the CPU finds equally likely. The searches and the sampler have no such test.
    """
    on_cpu, (network, tokenizer) = open_model(model), open_model(model)
    there = LanguageModel(network.to(device), tokenizer)
    decoders: dict[str, Callable[..., pd.DataFrame]] = {
        "pacd": partial(twistlib.generate, method="pacd", max_length=words),
        "free": partial(twistlib.generate, method="free", max_tokens=words),
        "beam": partial(twistlib.generate, method="beam"),
        "nucleus": partial(twistlib.extend, method="nucleus", words=words),
    }
    rows = {name: _compare(name, work, topics, on_cpu, there) for name, work in decoders.items()}
    return pd.DataFrame.from_dict(rows, "index")


def _compare(
    name: str, decoder: Any, topics: list[str], on_cpu: LanguageModel, there: LanguageModel
) -> dict[str, float]:
    decoder = partial(decoder, screen=False)
    expected, found = list(decoder(topics, model=on_cpu).text), list[str]()
    decoder(topics[:1], model=there)  # a warm-up
    seconds = seconds_for(lambda: found.extend(decoder(topics, model=there).text), wall=True)
    others = [row for row in zip(topics, expected, found, strict=True) if row[1] != row[2]]
    greedy = name in ("pacd", "free")
    return {
        "topics": len(topics),
        "same": len(topics) - len(others),
        "ties": sum(parting_gap(on_cpu, *row) < TIE for row in others) if greedy else float("nan"),
        "texts_per_second": len(topics) / seconds,
    }


def parting_gap(lm: LanguageModel, topic: str, one: str, other: str) -> float:
    """How far apart the logits lie of the first tokens at which two texts on a topic differ."""
    (prompt,) = encode_prompts(lm, PAPER_PROMPT, [topic], 0)
    end = lm.tokenizer.eos_token_id
    rows = [[*lm.tokenizer.encode(f" {t}", add_special_tokens=False), end] for t in (one, other)]
    shared = rows[0][: shared_length(rows)]
    with torch.inference_mode():
        logits = lm.model(torch.tensor([prompt + shared])).logits[0, -1]
    first, second = (float(logits[row[len(shared)]]) for row in rows)
    return abs(first - second)


@step()
def device_training(device: str, model: str, rows: int) -> pd.DataFrame:
    """The `tokens_per_second` of each trainer on our first twisters, on the GPU if there is one.

    `device` only tells one machine's result from another's.
    """
    pairs = pd.read_csv(PROJECT_DATA / "twisters" / "twisters.csv", nrows=rows)
    table = training_speed.__wrapped__(model, pairs, None)  # type: ignore[attr-defined]
    return (table.tokens / table.seconds).to_frame("tokens_per_second")
