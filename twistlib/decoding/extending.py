"""`extend`: continuing prompts, by nucleus sampling or at the prompt's own complexity."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import torch

from twistlib.complexity.families import Names
from twistlib.decoding.sampling import sample_nucleus
from twistlib.decoding.steering import Target, steered
from twistlib.decoding.stepping import STOP, decode
from twistlib.decoding.tokens import spell_tokens
from twistlib.decoding.topics import topic_seed
from twistlib.errors import InputError, check_at_least, check_choice
from twistlib.models import LanguageModel, ModelSource, context_length, load
from twistlib.progress import progress
from twistlib.text import WORD, Texts, as_texts, normalise, sentences
from twistlib.tuned import encode

METHODS = ("uniform", "nucleus")
MODEL = "openai-community/gpt2"
CANDIDATES = 6
STRIDE = 10  # tokens that the candidates write before one is chosen
MAX_WORDS = 2_000
MAX_CANDIDATES = 64
MAX_PROMPT_LENGTH = 20_000  # characters

_USUAL_TOKENS, _MOST_TOKENS = 1.5, 4  # for a word

log = logging.getLogger(__name__)


def extend(
    prompts: Texts,
    method: str = "uniform",
    model: ModelSource = MODEL,
    words: int = 150,
    seed: int = 0,
    *,
    features: Names = None,
    grade: float | None = None,
    candidates: int | None = None,
    top_p: float = 0.9,
    max_words: int | None = None,
    batch_size: int = 64,
) -> pd.DataFrame:
    """Continue each prompt with any causal model: a row a prompt, with `prompt` and `text`.

    "nucleus" samples from the likeliest tokens that together reach `top_p`, as the UCTG paper
    does. "uniform" samples so many `candidates` (6) for every few words, and goes on with the one
    that keeps the text nearest to the prompt's `features`: any of the 160, or
    "flesch_reading_ease". A `grade` is a Flesch-Kincaid grade to aim for in place of the prompt's.

    A text has so many `words`. With `max_words`, it goes on to the end of its sentence, within that
    limit. It depends on its prompt and the `seed`, not on the other prompts or the `batch_size`.
    """
    check_choice("method", method, METHODS)
    check_at_least(0, seed=seed)
    check_at_least(1, words=words, batch_size=batch_size)
    length = _Length(words, words if max_words is None else max_words)
    if isinstance(top_p, bool) or not isinstance(top_p, Real) or not 0 < top_p <= 1:
        raise InputError(f"top_p must be a number above 0 and at most 1, not {top_p!r}")
    names = steered(features, grade) if method == "uniform" else []
    if not names and any(option is not None for option in (features, grade, candidates)):
        raise InputError("features, grade and candidates go with the uniform method")
    copies = (CANDIDATES if names else 1) if candidates is None else candidates
    check_at_least(1, candidates=copies)
    if copies > MAX_CANDIDATES:
        raise InputError(f"candidates is {copies}; the limit is {MAX_CANDIDATES}")

    given = as_texts(prompts, "prompt")
    numbers = _distinct(given)
    texts: dict[str, str] = {}
    if numbers:
        lm = load(model)
        ids = {prompt: _encode(lm, prompt, number, length) for prompt, number in numbers.items()}
        waiting, size = sorted(ids, key=lambda text: len(ids[text])), max(batch_size // copies, 1)
        for start in progress(range(0, len(waiting), size), "extending"):
            batch = {prompt: ids[prompt] for prompt in waiting[start : start + size]}
            targets = [Target(prompt, names, grade) for prompt in batch if names]
            texts |= _Drafts(lm, batch, targets, copies, length, top_p, seed).write()
    if short := sum(len(WORD.findall(text)) < words for text in texts.values()):
        log.warning("%d texts have under %d words: the model ran out of room", short, words)
    return pd.DataFrame({"prompt": given, "text": [texts.get(p, "") for p in given]}, dtype=str)


@dataclass(frozen=True)
class _Length:
    least: int
    most: int

    def __post_init__(self) -> None:
        check_at_least(self.least, max_words=self.most)
        if self.most > MAX_WORDS:
            raise InputError(f"{self.most:,} words were asked for; the limit is {MAX_WORDS:,}")

    def finished(self, text: str) -> str | None:
        """The text up to its end, once a word after that end has begun."""
        found = list(islice(WORD.finditer(text), self.most + 1))
        if len(found) <= self.least:
            return None
        end = 0
        for sentence in sentences(text)[:-1]:
            end = text.index(sentence, end) + len(sentence)
            if self.least <= sum(word.end() <= end for word in found) <= self.most:
                return text[:end]
        return text[: found[-2].end()] if len(found) > self.most else None


def _distinct(prompts: list[str]) -> dict[str, int]:
    """The prompts that hold a word, each with the number of its first row."""
    numbers: dict[str, int] = {}
    for number, prompt in enumerate(prompts, 1):
        if len(prompt) > MAX_PROMPT_LENGTH:
            size = f"{len(prompt):,} characters; the limit is {MAX_PROMPT_LENGTH:,}"
            raise InputError(f"prompt {number} has {size}")
        if WORD.search(prompt):
            numbers.setdefault(prompt, number)
    return numbers


def _encode(lm: LanguageModel, prompt: str, number: int, length: _Length) -> list[int]:
    if lm.model.config.is_encoder_decoder:
        raise InputError(f"{lm.model.name_or_path} is an encoder-decoder; use a causal model")
    ids, room = encode(lm, normalise(prompt).strip()), round(_USUAL_TOKENS * length.most) + STRIDE
    if len(ids) + room > (context := context_length(lm.model)):
        raise InputError(
            f"prompt {number} has {len(ids):,} tokens, and {length.most:,} words need about "
            f"{room:,} more, but the model's context is {context:,}"
        )
    return ids


@lru_cache(maxsize=4)
def _banned(tokenizer: Any, size: int) -> tuple[torch.Tensor, torch.Tensor]:
    """The tokens that never come, such as the end of text, and those that cannot come first."""
    spellings = spell_tokens(tokenizer, range(min(size, len(tokenizer))))
    special = [token for token, added in tokenizer.added_tokens_decoder.items() if added.special]
    never = [token for token in special if token < size] + list(range(len(spellings), size))
    joined = [token for token, spelling in enumerate(spellings) if not spelling[:1].isspace()]
    return torch.LongTensor(never), torch.LongTensor(joined if len(joined) < len(spellings) else [])


class _Drafts:
    """The continuations of one batch. Row `r` is a candidate for prompt `r // copies`."""

    def __init__(
        self,
        lm: LanguageModel,
        prompts: dict[str, list[int]],
        targets: list[Target],
        copies: int,
        length: _Length,
        top_p: float,
        seed: int,
    ) -> None:
        self.lm, self.prompts, self.targets = lm, prompts, targets
        self.copies, self.length, self.top_p = copies, length, top_p
        self.ids = [ids for ids in prompts.values() for _ in range(copies)]
        self.generators = [
            np.random.default_rng(topic_seed(normalise(prompt).strip(), seed, copy))
            for prompt in prompts
            for copy in range(copies)
        ]
        self.surprises = np.zeros(len(self.ids))  # since the last choice
        self.texts = [""] * len(prompts)
        self.done: set[int] = set()
        self.max_tokens = _MOST_TOKENS * length.most + 2 * STRIDE

    def write(self) -> dict[str, str]:
        """Each prompt's continuation."""
        decode(self.lm.model, self.ids, self.choose, self.max_tokens, len(self.ids), self.resample)
        return dict(zip(self.prompts, self.texts, strict=True))

    def choose(self, logits: torch.Tensor, rows: list[int], written: list[list[int]]) -> list[int]:
        never, joined = (ids.to(logits.device) for ids in _banned(self.lm[1], logits.shape[1]))
        logits[:, never] = -torch.inf
        for place, tokens in enumerate(written):
            if not tokens:
                logits[place, joined] = -torch.inf
        probabilities = logits.softmax(1)
        drawn = sample_nucleus(probabilities, self.top_p, [self.generators[row] for row in rows])
        self.surprises[rows] -= probabilities.gather(1, drawn[:, None])[:, 0].log().cpu().numpy()
        pairs = zip(rows, drawn.tolist(), strict=True)
        return [STOP if row // self.copies in self.done else token for row, token in pairs]

    def resample(self, rows: list[int], written: list[list[int]]) -> list[int]:
        """At the end of a stride, all of a prompt's candidates take the text of the best."""
        due: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for row, tokens in sorted(zip(rows, written, strict=True)):
            prompt = row // self.copies
            if prompt not in self.done and tokens and len(tokens) % STRIDE == 0:
                due[prompt][row] = tokens
        best = {prompt: self._settle(prompt, drafts) for prompt, drafts in due.items()}
        return [best.get(row // self.copies, row) for row in rows]

    def _settle(self, prompt: int, drafts: dict[int, list[int]]) -> int:
        rows = list(drafts)
        decoded = self.lm.tokenizer.batch_decode(
            list(drafts.values()), clean_up_tokenization_spaces=False
        )
        texts = [normalise(text).strip() for text in decoded]
        finished = list(map(self.length.finished, texts))
        place = 0
        if self.targets:
            # A full stop commits a draft to another sentence, which counts once it has a word.
            shown = [whole or f"{text} It" for whole, text in zip(finished, texts, strict=True)]
            place = self.targets[prompt].best(shown, self.surprises[rows].tolist())
        self.surprises[rows] = 0
        self.texts[prompt] = finished[place] or texts[place]
        used = len(self.ids[rows[0]]) + len(drafts[rows[0]])
        if finished[place] or used + STRIDE >= context_length(self.lm.model):
            self.done.add(prompt)
        return rows[place]
