"""PACD against its own listing: the candidates that it weighs, and the words that it gives."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import pandas as pd
from IPython.display import Markdown

from twistlib.results import in_parts, step
lazy from twistlib.decoding.pacd.listing import algorithm_1
lazy from twistlib.decoding.pacd.rules import Rules, topic_sounds
lazy from twistlib.decoding.topics import PAPER_PROMPT, as_topics, encode_prompts
lazy from twistlib.models import load
lazy from twistlib.phonology import sound_pair


def listing_source() -> Markdown:
    """The two functions of the listing, for display. Importing them would load torch."""
    source = (files("twistlib") / "decoding/pacd/listing.py").read_text(encoding="utf-8")
    return Markdown(f"```python\n{source[source.index('def algorithm_1') :]}```")


def _candidates(topic: str, model: str, sounds: str, parameters: dict[str, int]) -> Iterator[Any]:
    lm, rules = load(model), Rules(**parameters)  # type: ignore[arg-type]
    (prompt,) = encode_prompts(lm, PAPER_PROMPT, as_topics(topic), rules.max_length)
    return algorithm_1(lm, prompt, sound_pair(sounds) if sounds else topic_sounds(topic), rules)


@step()
def pacd_trace(topic: str, model: str, sounds: str, parameters: dict[str, int]) -> pd.DataFrame:
    """Every candidate that Algorithm 1 looks at: `position`, `rank`, `token` and `refusal`."""
    return pd.DataFrame(_candidates(topic, model, sounds, parameters))


def by_the_listing(topics: list[str], model: str, **parameters: int) -> pd.DataFrame:
    """The `text` that Algorithm 1, as printed, writes on each topic."""
    traces = (_candidates(topic, model, "", parameters) for topic in topics)
    texts = ["".join(each.token for each in trace if not each.refusal).strip() for trace in traces]
    return pd.DataFrame({"topic": topics, "text": texts})


@step()
def listing_twisters(topics: list[str], model: str) -> pd.DataFrame:
    """`by_the_listing` at the paper's settings, stored."""
    return in_parts(topics, lambda part: by_the_listing(part, model), 10).reset_index(drop=True)
