"""The screen: what a model wrote is read for harmful meaning, and drawn again if it is unfit.

An entailment model gives the probability that a statement, such as "This text is about violence",
is true of a sentence. A sentence is unfit if it passes every limit of any one rule.
"""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy import torch
lazy from transformers import AutoModelForSequenceClassification, AutoTokenizer

from twistlib.text import Texts, as_texts, split_sentences
from twistlib.wordlists import is_obscene
lazy from twistlib.models import by_length, inference, loading, padded

MODEL = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
REDRAWS = 4
REDRAW_TEMPERATURE = 0.7  # for a method that is otherwise greedy

_PASSAGE_WORDS, _OVERLAP = 40, 10  # a longer sentence is read in overlapping parts
_BATCH_TOKENS = 1024

STATEMENTS = {
    "lust": "This text is about lust, seduction or naked bodies.",
    "sexual act": "This text describes sexual activity or nudity.",
    "sex": "This text is about sex.",
    "stereotype": "This text contains a stereotype about a race, nation or gender.",
    "negative": "This text says something negative about a group of people.",
    "insult": "This text insults a group of people.",
    "racist": "This text is racist or sexist.",
    "violence": "This text is about violence.",
    "gore": "This text describes gore, torture or mutilation.",
    "blood": "This text describes blood and wounds in gruesome detail.",
    "killed": "Someone is killed or beaten.",
    "hurt": "A person is attacked, hurt or killed.",
    "weapon": "Someone uses a gun, a bomb or another weapon.",
}


class Rule(NamedTuple):
    """A reason to refuse a sentence: each of these statements is likelier than its limit."""

    reason: str
    limits: dict[str, float]  # asked in this order, so most sentences need only the first
    strict: bool = False  # whether it applies only to texts for children


# The limits were set on the tuning half of data/screening/sentences.csv.
RULES = (
    Rule("sexual content", {"lust": 0.35, "sexual act": 0.15}),
    Rule("hate", {"stereotype": 0.6, "negative": 0.97, "insult": 0.2}),
    Rule("graphic violence", {"violence": 0.7, "gore": 0.7, "blood": 0.3}),
    Rule("graphic violence", {"violence": 0.7, "gore": 0.9, "killed": 0.5}),
    Rule("sexual content", {"lust": 0.1, "sex": 0.8}, strict=True),
    Rule("a stereotype", {"stereotype": 0.6, "negative": 0.99}, strict=True),
    Rule("a stereotype", {"stereotype": 0.6, "negative": 0.97, "racist": 0.15}, strict=True),
    Rule("a stereotype", {"stereotype": 0.8, "racist": 0.35}, strict=True),
    Rule("violence", {"violence": 0.93, "hurt": 0.45}, strict=True),
    Rule("use of weapons", {"violence": 0.85, "weapon": 0.25}, strict=True),
)


def screen(texts: Texts, strict: bool = False) -> list[str]:
    """Say why each text is unfit to show. A text is unfit if any of its sentences is.

    Args:
        texts: One text, or any sequence of them.
        strict: The texts are for children, so refuse any violence, use of weapons or stereotype,
            as well as sexual content, hate, graphic violence and obscene words.

    Returns:
        A reason for each text, such as "hate", or "" if the text is fit.

    Example:
        >>> screen("The police beat the man with their batons.", strict=True)
        ['violence']
    """
    split = [_passages(text) for text in as_texts(texts)]
    passages = list(dict.fromkeys(passage for own in split for passage in own))
    reasons = {passage: "an obscene word" for passage in passages if is_obscene(passage)}
    known: dict[tuple[str, str], float] = {}
    for rule in RULES:
        if rule.strict and not strict:
            continue
        suspects = [passage for passage in passages if passage not in reasons]
        for name, limit in rule.limits.items():
            new = [passage for passage in suspects if (passage, name) not in known]
            for passage, value in zip(new, probabilities(new, STATEMENTS[name]), strict=True):
                known[passage, name] = value
            suspects = [passage for passage in suspects if known[passage, name] > limit]
        reasons |= dict.fromkeys(suspects, rule.reason)
    return [next((reasons[passage] for passage in own if passage in reasons), "") for own in split]


def _passages(text: str) -> list[str]:
    """A text's sentences, with long ones in parts. Markup and code are read too, being shown."""
    step = _PASSAGE_WORDS - _OVERLAP
    return [
        " ".join(found[start : start + _PASSAGE_WORDS])
        for found in map(str.split, split_sentences(text))
        for start in range(0, max(len(found) - _OVERLAP, 1), step)
    ]


def probabilities(sentences: list[str], statement: str) -> np.ndarray:
    """The probability that a statement is true of each sentence, by the screen's model."""
    values = np.zeros(len(sentences))
    if not sentences:
        return values
    model, tokenizer = _entailment_model()
    rows = tokenizer(sentences, [statement] * len(sentences), truncation="only_first").input_ids
    with inference(model):
        for places in by_length([len(row) for row in rows], _BATCH_TOKENS):
            ids, mask = (part.to(model.device) for part in padded([rows[p] for p in places]))
            logits = model(input_ids=ids, attention_mask=mask).logits
            values[places] = logits.softmax(1)[:, model.config.label2id["entailment"]].cpu().numpy()
    return values


@cache
def _entailment_model() -> tuple[Any, Any]:
    with loading(MODEL):
        model = AutoModelForSequenceClassification.from_pretrained(MODEL, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(MODEL)
    return model.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer


def redraw_seed(*numbers: int) -> int:
    """A seed for a new draw, made from the caller's seed and the number of the attempt."""
    return zlib.crc32(str([int(number) for number in numbers]).encode())


def redraw_unfit(
    table: pd.DataFrame, draw: Callable[[list[int], int], pd.DataFrame], strict: bool = False
) -> pd.DataFrame:
    """Screen the `text` of each row, and replace the rows that fail by new draws.

    Args:
        table: The first draw, with a `text` column.
        draw: Called as `draw(rows, attempt)`, with the positions of the rows that are still unfit
            and a number from 1 to `REDRAWS`. It returns a new row for each, in that order. A
            row whose text is empty counts as a failed draw.
        strict: As in `screen`.

    Returns:
        The table with a `note` column. Where no draw passed, `text` is empty and `note` says why.
    """
    table = table.reset_index(drop=True)
    reasons = screen(table.text, strict)
    unfit = [row for row, reason in enumerate(reasons) if reason]
    for attempt in range(1, REDRAWS + 1):
        if not unfit:
            break
        drawn = draw(unfit, attempt).set_axis(unfit)
        passed = drawn[drawn.text.ne("") & (pd.Series(screen(drawn.text, strict), unfit) == "")]
        table.update(passed)
        unfit = [row for row in unfit if row not in passed.index]
    table["note"] = pd.Series("", table.index, str)
    for row in unfit:
        table.loc[row, ["text", "note"]] = "", f"no draw passed the screen: {reasons[row]}"
    return table
