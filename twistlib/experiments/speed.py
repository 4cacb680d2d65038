"""The benchmark's inputs, and its stored timings."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial
from random import Random
from typing import Any

import pandas as pd

from twistlib import corpora
from twistlib.errors import InputError, check_choice
from twistlib.experiments.speed_peers import stock_generate, stock_model
from twistlib.experiments.timing import costs_in_new_process, seconds_for
from twistlib.phonology import lexicon, norms
from twistlib.results import step
from twistlib.text import content_words, words
from twistlib.wordlists import is_offensive
lazy from twistlib.decoding import generate
lazy from twistlib.decoding.pacd.listing import by_the_listing
lazy from twistlib.decoding.topics import PAPER_PROMPT
lazy from twistlib.models import LanguageModel, quietly
lazy from twistlib.models.kernels import decoding_kernels, fast_products

# A first text that loads all that any text needs: the number speller and the guesser too.
_FIRST = "Her 12 blorps sang."
_PASSAGES = 40_000


@cache
def _sentences() -> pd.Series:
    """The Brown corpus's distinct sentences of under 25 words, shuffled."""
    brown = corpora.brown().drop_duplicates().sample(frac=1, random_state=0)
    return brown[brown.map(lambda text: len(words(text))).between(1, 24)]


def _passages(sentences: int) -> pd.Series:
    """The corpus is too small to fill them, so a sentence can be drawn for several."""
    draw, pool = Random(sentences).choices, list(_sentences())
    return pd.Series([" ".join(draw(pool, k=sentences)) for _ in range(_PASSAGES)])


def _pairs() -> pd.DataFrame:
    return pd.DataFrame({"prompt": _passages(3), "continuation": _passages(11)})


def _topics() -> pd.Series:
    usable = ([word for word in content_words(text) if word in lexicon()] for text in _sentences())
    return pd.Series([" ".join(found[-2:]) for found in usable if len(found) > 1])


def _short_sentences() -> pd.Series:
    plain = _sentences()[_sentences().str.fullmatch(r"[A-Z][a-z]*( [a-z]+){3,6}\.")]
    return plain[plain.map(lambda text: len(content_words(text)) > 1 and not is_offensive(text))]


INPUTS: dict[str, Callable[[], pd.Series | pd.DataFrame]] = {
    "sentences": _sentences,
    "passages": partial(_passages, 9),
    "pairs": _pairs,
    "topics": _topics,
    "short sentences": _short_sentences,
    "prompts": partial(_passages, 3),
}


def inputs(kind: str, count: int) -> pd.DataFrame:
    """So many different items of one kind: a row an item, and a column for each argument."""
    check_choice("kind of input", kind, INPUTS)
    found = pd.DataFrame(INPUTS[kind]()).drop_duplicates()
    if count > len(found):
        raise InputError(f"there are {len(found):,} {kind} to time; cannot take {count:,}")
    found = found.head(count)
    if kind in ("sentences", "passages", "pairs"):
        found.iloc[0] = _FIRST
    return found


@step(files=corpora.BROWN + norms.FILES)
def call_costs(work: Callable[..., object], kind: str, items: int) -> pd.DataFrame:
    """What `work` costs in a new process: on a "first" item, and then on a "batch" of others.

    The columns are `items`, processor `seconds` and peak `megabytes`. The first item's seconds
    include all start-up, such as imports and loading a model.
    """
    table = inputs(kind, 1 + items)
    calls = [part.to_numpy().T.tolist() for part in (table.iloc[:1], table.iloc[1:])]
    costs = pd.DataFrame(costs_in_new_process(work, calls), ["first", "batch"])
    return costs.assign(items=[1, items])


@step()
def pacd_timings(
    topics: list[str], model: str, batch_sizes: list[int], sample: int, words: int = 30
) -> pd.DataFrame:
    """For each `decoder` and `batch_size`, the `seconds_each` twister takes on so many `topics`.

    transformers' `generate` writes one full batch of each size. PACD takes all the topics at its
    own size, given as 0, before the others and again after them. The listing takes a `sample`.
    """
    with quietly():
        lm = LanguageModel(*stock_model(model))
    ours = partial(generate, method="pacd", model=lm, max_length=words, screen=False)
    theirs = partial(stock_generate, model=model, template=PAPER_PROMPT, batch_size=len(topics))
    always = 10**9  # as rows and tokens: enough that every kernel is used
    helps: dict[str, Callable[[], Any]] = {
        "generate": nullcontext,
        "generate with oneDNN": partial(fast_products, lm.model.device),
        "generate with all our kernels": partial(decoding_kernels, lm.model, always, always),
    }
    ours(topics[:1])  # the masks are made once, not for each twister
    rows = [("PACD", 0, len(topics), seconds_for(ours, topics))]
    for name, helped in helps.items():
        with helped():
            theirs(topics[:16], tokens=1)  # so packing the weights costs the peer nothing
            for size in batch_sizes:
                seconds = seconds_for(partial(theirs, tokens=words), topics[:size])
                rows.append((name, size, size, seconds))
    rows.append(("PACD", 0, len(topics), seconds_for(ours, topics)))
    by_the_listing(topics[:1], model, max_length=1)  # a warm-up
    seconds = seconds_for(partial(by_the_listing, max_length=words), topics[:sample], model)
    rows.append(("Algorithm 1 as printed", 1, sample, seconds))
    table = pd.DataFrame(rows, columns=["decoder", "batch_size", "topics", "seconds"])
    table = table.groupby(["decoder", "batch_size"], sort=False, as_index=False).sum()
    return table.assign(seconds_each=table.pop("seconds") / table.topics)
