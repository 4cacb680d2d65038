"""Algorithm 1 of Train & Constrain as printed: slow, plain, and what the fast path must match."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pandas as pd
lazy import torch

from twistlib.decoding.pacd.rules import Rules, topic_sounds
from twistlib.decoding.topics import PAPER_PROMPT, as_topics, encode_prompts
from twistlib.models.tokens import as_word, spell_tokens
from twistlib.phonology import initial_sound, sound_pair
lazy from twistlib.models import LanguageModel, ModelSource, load


class Candidate(NamedTuple):
    """A token that was considered for the word at `position`, and why it was refused, if it was."""

    position: int
    rank: int
    token: str
    probability: float
    refusal: str


def algorithm_1(
    lm: LanguageModel, prompt: list[int], sounds: tuple[str, str], rules: Rules
) -> Iterator[Candidate]:
    """Yield every candidate in turn. Those with no refusal make up the twister."""
    ids = list(prompt)
    written: list[str] = []
    while len(written) < rules.max_length:  # line 4
        ranked = likeliest_tokens(lm, ids, rules.top_k)  # line 5
        for rank, (token_id, token, probability) in enumerate(ranked, 1):  # line 6
            refusal = judge(as_word(token), rank, written, sounds, rules)
            yield Candidate(len(written) + 1, rank, token, probability, refusal)
            if not refusal:
                ids.append(token_id)  # lines 8 and 14
                written.append(as_word(token))
                break
        else:
            return  # no candidate will do


def judge(
    word: str,
    rank: int,
    written: list[str],
    sounds: tuple[str, str],
    rules: Rules,
) -> str:
    """Why a word may not come next, or "" if it may."""
    if not word:
        return "not a word"
    if rules.is_blocked(" ".join([*written[-1:], word])):  # our addition
        return "offensive"
    if not rules.allows(word):  # yours, if you pass `allow`
        return "your rule"
    if rules.is_function_word(word) and rank <= rules.function_window:  # line 7
        return ""
    if len(word) < rules.min_word_length:  # line 11, as the prose has it
        return "too short"
    if not rules.is_word(word):  # line 11
        return "not a word"
    if written.count(word) >= rules.max_repetition:  # line 12
        return "already used"
    if initial_sound(word) not in sounds:  # line 13, as the prose has it
        return "wrong sound"
    return ""


def likeliest_tokens(
    lm: LanguageModel, ids: list[int], count: int
) -> Iterator[tuple[int, str, float]]:
    """The id, spelling and probability of the tokens that may follow `ids`, the likeliest first."""
    with torch.no_grad():
        logits = lm.model(torch.tensor([ids], device=lm.model.device)).logits[0, -1]
    best = logits.argsort(descending=True)[:count].tolist()
    probabilities = logits.softmax(0)[best].tolist()
    return zip(best, spell_tokens(lm.tokenizer, best), probabilities, strict=True)


def trace(
    topic: str,
    model: ModelSource = "openai-community/gpt2",
    sounds: str | Iterable[str] | None = None,
    **parameters: Any,
) -> pd.DataFrame:
    """Follow Algorithm 1 on one topic, candidate by candidate. Nothing here is screened.

    Args:
        topic: The topic.
        model: A causal model: a hub name, a folder or a loaded one.
        sounds: One or two sounds. By default, the topic's first and its nearest neighbour.
        **parameters: Any of the parameters of `Rules`.

    Returns:
        A row for each candidate that was looked at: the `position` of the word in the twister,
        the candidate's `rank`, `token` and `probability`, and its `refusal`, "" if it was taken.

    Example:
        >>> trace("rural brewery", sounds="B P", max_length=2).query("refusal == ''").token.tolist()
        [' But', ' before']
    """
    rules, lm = Rules(**parameters), load(model)
    (prompt,) = encode_prompts(lm, PAPER_PROMPT, as_topics(topic), rules.max_length)
    pair = sound_pair(sounds) if sounds else topic_sounds(topic)
    return pd.DataFrame(algorithm_1(lm, prompt, pair, rules))


def by_the_listing(topics: list[str], model: ModelSource, **parameters: Any) -> pd.DataFrame:
    """Each `topic`, and the `text` that Algorithm 1, as printed, writes on it."""
    traces = (trace(topic, model, **parameters) for topic in topics)
    texts = ["".join(steps.token[steps.refusal == ""]).strip() for steps in traces]
    return pd.DataFrame({"topic": topics, "text": texts})
