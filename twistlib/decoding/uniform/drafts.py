"""Writing a batch of continuations, with several drafts of each, a few tokens at a time."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch

from twistlib.complexity.steering import BASE_TUNING, CHAT_TUNING, Target, Tuning
from twistlib.complexity.traits import TRAITS
from twistlib.decoding.uniform.endings import Length
from twistlib.models import LanguageModel, context_length
from twistlib.models.sampling import generator_for, sample_nucleus
from twistlib.models.token_loop import STOP, decode
from twistlib.models.tokens import token_spellings, token_words
from twistlib.text import normalise

STRIDE = 6  # tokens that the drafts write before one is chosen

_TOKENS_A_WORD = 4  # at most
_ENDING_BONUS = 10.0  # nats of surprise that a draft is spared for ending on its level


@dataclass(frozen=True)
class Style:
    """How a kind of model is made to write."""

    tuning: Tuning
    candidates: int
    temperature: float
    polished: bool  # one paragraph without markup, which ends at a full stop
    most_tokens: int  # in a batch. The default chat model's cache takes 0.2 MB for each.


BASE = Style(BASE_TUNING, candidates=6, temperature=1.0, polished=False, most_tokens=100_000)
CHAT = Style(CHAT_TUNING, candidates=4, temperature=0.8, polished=True, most_tokens=11_000)


@dataclass
class Continuation:
    """A prompt, and the state of its text. Without a `target`, nothing is steered."""

    prompt: str
    ids: list[int]
    target: Target | None
    text: str = ""
    finished: bool = False  # the text has reached its end
    done: bool = False  # it has, or there is no room for more
    bias: torch.Tensor | None = None  # on the logits, until the next choice

    def miss(self, text: str) -> float:
        """How far a text is from the level that is aimed at; under 1 is near enough."""
        return self.target.miss(text) if self.target else 0.0


class Drafts:
    """Row `r` of the batch is a draft of continuation `r // copies`."""

    def __init__(
        self,
        lm: LanguageModel,
        batch: list[Continuation],
        copies: int,
        length: Length,
        top_p: float,
        seed: int,
        style: Style,
    ) -> None:
        self.style = style
        self.lm, self.copies, self.length, self.top_p = lm, copies, length, top_p
        self.owners = [owner for owner in batch for _ in range(copies)]
        self.generators = [
            generator_for(owner.prompt, seed, row % copies) for row, owner in enumerate(self.owners)
        ]
        self.surprises = np.zeros(len(self.owners))  # since the last choice

    def write(self) -> None:
        """Give each continuation its text."""
        prompts = [owner.ids for owner in self.owners]
        max_tokens = _TOKENS_A_WORD * self.length.most + 2 * STRIDE
        decode(self.lm.model, prompts, self._choose, max_tokens, len(prompts), self._resample)
        for owner in self.owners[:: self.copies]:
            if self.style.polished and not owner.finished:  # it ran out of room
                owner.text = self.length.best_ending(owner.text, owner.miss)

    def _choose(self, logits: torch.Tensor, rows: list[int], written: list[list[int]]) -> list[int]:
        never, joining = _barred(self.lm.tokenizer, logits.shape[1], logits.device)
        logits[:, never] = -torch.inf
        if self.style.polished:
            logits[:, _markup(self.lm.tokenizer, logits.shape[1])] = -torch.inf
        logits /= self.style.temperature
        for scores, row, tokens in zip(logits, rows, written, strict=True):
            owner = self.owners[row]
            if not tokens:
                scores[joining] = -torch.inf
            if owner.target:
                if owner.bias is None:
                    owner.bias = _bias(self.lm.tokenizer, len(scores), owner.target).to(scores)
                scores += owner.bias
        probabilities = logits.softmax(1)
        drawn = sample_nucleus(probabilities, self.top_p, [self.generators[row] for row in rows])
        self.surprises[rows] -= probabilities.gather(1, drawn[:, None])[:, 0].log().cpu().numpy()
        pairs = zip(rows, drawn.tolist(), strict=True)
        return [STOP if self.owners[row].done else token for row, token in pairs]

    def _resample(self, rows: list[int], written: list[list[int]]) -> list[int]:
        """At the end of a stride, all of a prompt's drafts take the text of the best."""
        due: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for row, tokens in sorted(zip(rows, written, strict=True)):
            if tokens and len(tokens) % STRIDE == 0 and not self.owners[row].done:
                due[row // self.copies][row] = tokens
        best = {number: self._settle(drafts) for number, drafts in due.items()}
        return [best.get(row // self.copies, row) for row in rows]

    def _settle(self, drafts: dict[int, list[int]]) -> int:
        rows, tokens = list(drafts), list(drafts.values())
        decoded = self.lm.tokenizer.batch_decode(tokens, clean_up_tokenization_spaces=False)
        texts = [normalise(text).strip() for text in decoded]
        owner, place = self.owners[rows[0]], 0
        if self.style.polished:
            finished = [self.length.finished_well(text, owner.miss) for text in texts]
        else:
            finished = [self.length.finished(text) for text in texts]
        if owner.target:
            # A full stop commits a draft to another sentence, which counts once it has a word.
            shown = [whole or f"{text} It" for whole, text in zip(finished, texts, strict=True)]
            surprises = self.surprises[rows]
            if self.style.polished:
                on_level = [whole is not None and owner.miss(whole) < 1 for whole in finished]
                surprises -= _ENDING_BONUS * np.array(on_level)
            place, owner.bias = owner.target.best(shown, surprises.tolist()), None
        self.surprises[rows] = 0
        full = len(owner.ids) + len(tokens[0]) + STRIDE >= context_length(self.lm.model)
        owner.text, owner.finished = finished[place] or texts[place], bool(finished[place])
        owner.done = owner.finished or full
        return rows[place]


@lru_cache(maxsize=4)
def _barred(tokenizer: Any, size: int, device: torch.device) -> list[torch.Tensor]:
    """The tokens that never come, such as the end of text, and those that would join the prompt."""
    spellings = token_spellings(tokenizer)[:size]
    special = [token for token, added in tokenizer.added_tokens_decoder.items() if added.special]
    never = [token for token in special if token < size] + list(range(len(spellings), size))
    joining = [token for token, spelling in enumerate(spellings) if not spelling[:1].isspace()]
    kinds = never, joining if len(joining) < len(spellings) else []
    return [torch.LongTensor(tokens).to(device) for tokens in kinds]


@lru_cache(maxsize=4)
def _markup(tokenizer: Any, size: int) -> torch.Tensor:
    """The tokens that would break a line, or begin a heading, a list, a link or code."""
    marks, spellings = set("\n\r\t#*_`|[]<>{}\\"), enumerate(token_spellings(tokenizer)[:size])
    return torch.LongTensor([token for token, spelling in spellings if marks & set(spelling)])


def _bias(tokenizer: Any, size: int, target: Target) -> torch.Tensor:
    """A push toward the words that a text lacks, and no line break if its prompt has none.

    Given line breaks, the search would meet its counts with headings and lists.
    """
    traits, breaking = _traits(tokenizer, size, tuple(target.names))
    bias = torch.from_numpy(target.nudges).float() @ traits
    return bias.index_fill_(0, breaking, -torch.inf) if target.one_line else bias


@lru_cache(maxsize=4)
def _traits(tokenizer: Any, size: int, names: tuple[str, ...]) -> tuple[torch.Tensor, torch.Tensor]:
    """What each token would add to each feature, as far as it shows, and which break a line."""
    table, words = torch.zeros(len(names), size), token_words(tokenizer)[:size]
    for row, name in zip(table, names, strict=True):
        if trait := TRAITS.get(name):
            row[: len(words)] = torch.tensor([trait(word) if word else 0.0 for word in words])
    spellings = enumerate(token_spellings(tokenizer)[:size])
    return table, torch.LongTensor([token for token, spelling in spellings if "\n" in spelling])
