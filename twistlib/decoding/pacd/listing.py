"""Algorithm 1 of Train & Constrain as printed: slow, plain, and the oracle for the fast path."""

from collections.abc import Iterator
from typing import NamedTuple

import torch

from twistlib.decoding.pacd.rules import Rules
from twistlib.models import LanguageModel
from twistlib.models.tokens import as_word, spell_tokens
from twistlib.phonology import initial_sound


class Candidate(NamedTuple):
    """A token that was considered for the word at `position`, and why it was refused, if it was."""

    position: int
    rank: int
    token: str
    refusal: str


def algorithm_1(
    lm: LanguageModel, prompt: list[int], sounds: tuple[str, str], rules: Rules
) -> Iterator[Candidate]:
    """Yield every candidate in turn. Those with no refusal make up the twister."""
    ids, written = list(prompt), list[str]()
    while len(written) < rules.max_length:  # line 4
        with torch.no_grad():
            logits = lm.model(torch.tensor([ids], device=lm.model.device)).logits[0, -1]  # line 5
        ranked = logits.argsort(descending=True)[: rules.top_k].tolist()
        for rank, token in enumerate(spell_tokens(lm.tokenizer, ranked), 1):  # line 6
            refusal = judge(as_word(token), rank, written, sounds, rules)
            yield Candidate(len(written) + 1, rank, token, refusal)
            if not refusal:
                ids.append(ranked[rank - 1])  # lines 8 and 14
                written.append(as_word(token))
                break
        else:
            return  # no candidate will do


def judge(word: str, rank: int, written: list[str], sounds: tuple[str, str], rules: Rules) -> str:
    """Why a word may not come next, or "" if it may."""
    if not word:
        return "not a word"
    if rules.is_blocked(" ".join([*written[-1:], word])):  # our addition
        return "offensive"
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
