"""Uniform decoding against nucleus sampling and people, on prompts that it was not tuned on.

`written` has a column of texts for each method, and the rows of `held_out` as its index.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Any

import pandas as pd

from twistlib import corpora, text
from twistlib.complexity.uniformity import clean_alike, uctg
from twistlib.experiments.generation import given_texts
from twistlib.experiments.timing import timed
from twistlib.metrics import score
from twistlib.metrics.evaluation import repetition
from twistlib.phonology import norms
from twistlib.results import in_parts, step
lazy from twistlib import extend
lazy from twistlib.models import perplexity

TUNED_ON = 40  # the first UCTG prompts of the shuffle. No result is reported on them.
METHODS = {"Nucleus": "nucleus", "Uniform": "uniform"}
NEAR = 5  # points of Flesch reading ease

# Model-written.
EXAMPLES = {
    "easy": "Tom had a red kite. He took it up the hill. The wind was strong, and the kite went "
    "high. Then the string broke. Tom ran after it as fast as he could.",
    "middling": "The lighthouse had been empty for years when Mara finally climbed its stairs. She "
    "expected dust and silence, but someone had polished the lamp and left a kettle on the stove.",
    "hard": "The expedition's official correspondence, discovered decades later in a provincial "
    "archive, describes a settlement whose inhabitants maintained an elaborate calendar. "
    "Historians have disputed its authenticity ever since.",
}

_FILES = corpora.UCTG + corpora.ELG


def held_out(corpus: str, rows: int) -> pd.DataFrame:
    """So many rows with a `prompt` and its `Human` continuation. ELG's cycle through `level`."""
    if corpus == "uctg":
        return given_texts().sample(frac=1, random_state=0)[["prompt", "Human"]][TUNED_ON:][:rows]
    texts = corpora.elg().drop_duplicates("prompt").sample(frac=1, random_state=0)
    turns = texts.assign(turn=texts.groupby("level").cumcount()).sort_values(["turn", "level"])
    return turns.rename(columns={"continuation": "Human"})[["prompt", "Human", "level"]][:rows]


@step(files=_FILES)
def uniform_texts(corpus: str, rows: int, method: str, model: str, **options: Any) -> pd.DataFrame:
    """By row: the `text` that `extend` writes, and its share of the CPU `seconds`."""

    def write(prompts: pd.Series) -> pd.DataFrame:
        table, took = timed(extend, prompts, method, model, **options)
        each = took["cpu_seconds"] / len(table)
        return table[["text"]].set_axis(prompts.index).assign(seconds=each)

    extend(EXAMPLES["easy"], method, model, words=1)  # loading is not timed
    return in_parts(held_out(corpus, rows).prompt, write, 50)


def both_methods(corpus: str, rows: int, model: str, **options: Any) -> pd.DataFrame:
    """`uniform_texts` for each method: `text` and `seconds`, each with a column a method."""
    steering = {"features", "candidates"}
    tables = {
        name: uniform_texts(
            *(corpus, rows, method, model),
            **{
                k: v for k, v in options.items() if v and (method == "uniform" or k not in steering)
            },
        )
        for name, method in METHODS.items()
    }
    return pd.concat(tables, axis="columns").swaplevel(axis="columns")


def _systems(corpus: str, written: pd.DataFrame) -> pd.DataFrame:
    return held_out(corpus, len(written)).join(written)


@step(files=_FILES + norms.FILES)
def uniform_verdicts(
    corpus: str, written: pd.DataFrame, protocol: str, seed: int = 0
) -> pd.DataFrame:
    """What `uctg` says by default of each `system` and `feature`, people included.

    The `seed` places the windows of the calibrated protocol.
    """
    norms.require()
    texts = _systems(corpus, written)
    table = uctg(texts.prompt, texts[["Human", *written]], protocol, seed=seed)
    estimates = ["effect", "low", "high", "p"]
    kept = table.filter(["system", "feature", "family", *estimates, "verdict", "margin"])
    return kept.astype(dict.fromkeys(estimates, "float32"))


@step(files=_FILES)
def uniform_measures(corpus: str, written: pd.DataFrame) -> pd.DataFrame:
    """By `system` and `row`: the reading `ease` of each text and its prompt, and what it repeats.

    `repeated` is the share of its runs of three words that came before, and `copied` the longest
    run of words that it shares with its prompt.
    """
    texts, tables = _systems(corpus, written), {}
    for system in ("Human", *written):
        prompts, continuations = clean_alike(list(texts.prompt), list(texts[system]))
        values = {
            "prompt_ease": _ease(prompts),
            "ease": _ease(continuations),
            "words": [len(text.words(passage)) for passage in continuations],
            "repeated": [repetition(passage, 3) for passage in continuations],
            "copied": list(map(longest_copy, prompts, continuations, strict=True)),
        }
        tables[system] = pd.DataFrame(values, texts.index).join(texts.filter(["level"]))
    return pd.concat(tables, names=["system"])


def longest_copy(prompt: str, continuation: str) -> int:
    """The most words in a row that two texts share."""
    sides = text.words(prompt.lower()), text.words(continuation.lower())
    return SequenceMatcher(None, *sides, autojunk=False).find_longest_match().size


@step()
def uniform_perplexities(written: pd.DataFrame, model: str) -> pd.DataFrame:
    """The perplexity of each text, read without its prompt."""
    return in_parts(written, lambda part: part.apply(perplexity, model=model), 50)


@step(files=_FILES)
def uniform_course(corpus: str, written: pd.DataFrame) -> pd.DataFrame:
    """By `system` and `row`: `course`, less the reading ease of the prompt."""
    texts, tables = _systems(corpus, written), {}
    for system in ("Human", *written):
        prompts, continuations = clean_alike(list(texts.prompt), list(texts[system]))
        tables[system] = course(continuations).sub(_ease(prompts), axis=0).set_axis(texts.index)
    return pd.concat(tables, names=["system"]).rename(columns=str).astype("float32")


def course(texts: Sequence[str], stride: int = 10) -> pd.DataFrame:
    """The reading ease of each text up to every tenth word: a row a text, a column a place."""
    openings = {
        (row, count): passage[: word.end()]
        for row, passage in enumerate(map(text.normalise, texts))
        for count, word in enumerate(text.WORD.finditer(passage), 1)
        if count % stride == 0
    }
    places = pd.MultiIndex.from_tuples(openings, names=[None, None])
    return pd.Series(_ease(list(openings.values())), places).unstack().reindex(range(len(texts)))


def _ease(texts: Sequence[str]) -> list[float]:
    return list(score(texts).flesch_reading_ease)


@step()
def uniform_examples(
    prompts: Sequence[str], model: str, words: int, seed: int, **options: Any
) -> pd.DataFrame:
    """`extend` on any prompts, to the end of a sentence."""
    return extend(prompts, model=model, words=words, max_words=2 * words, seed=seed, **options)
