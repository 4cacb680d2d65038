"""A model's own greedy answers to the prompts that fine-tuning teaches."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from transformers import NoRepeatNGramLogitsProcessor

from twistlib.errors import InputError, check_at_least
from twistlib.models import LanguageModel, context_length, decoded, end_tokens
from twistlib.models.token_loop import STOP, decode
from twistlib.models.tuned import encode, prompt

MAX_PROMPT_TOKENS = 2048


def answer(lm: LanguageModel, task: str, inputs: Sequence[str], **options: Any) -> list[str]:
    """A model's greedy answer to the task's prompt for each input. See `answer_tokens`."""
    return decoded(lm.tokenizer, answer_tokens(lm, task, inputs, **options))


def answer_tokens(
    lm: LanguageModel,
    task: str,
    inputs: Sequence[str],
    max_tokens: int = 100,
    batch_tokens: int = 16_384,
    no_repeat: int = 0,
    perturb: Callable[[torch.Tensor, list[int]], torch.Tensor] | None = None,
) -> list[list[int]]:
    """The answers as token ids. A row shorter than `max_tokens` was ended by the model.

    Greedy decoding can fall into a loop. With `no_repeat`, no run of so many tokens comes twice.
    Unlike in `generate`, a checkpoint's settings alter nothing but the tokens that end a text.
    With `perturb`, which comes from `sampler`, the answers are sampled.
    """
    check_at_least(1, max_tokens=max_tokens, batch_tokens=batch_tokens)
    check_at_least(0, no_repeat=no_repeat)
    prompts = [encode(lm, prompt(task, text)) for text in inputs]
    context = context_length(lm.model)
    if max_tokens >= context:
        raise InputError(f"max_tokens is {max_tokens}, but the model's context is {context}")
    room = context if lm.model.config.is_encoder_decoder else context - max_tokens
    limit = min(room, MAX_PROMPT_TOKENS)
    for number, ids in enumerate(prompts, 1):
        if len(ids) > limit:
            raise InputError(f"prompt {number} has {len(ids):,} tokens; the limit is {limit:,}")

    def choose(logits: torch.Tensor, rows: list[int], written: list[list[int]]) -> list[int]:
        if no_repeat:
            unloop: Any = NoRepeatNGramLogitsProcessor(no_repeat)
            for scores, tokens in zip(logits.split(1), written, strict=True):
                scores.copy_(unloop(torch.LongTensor([tokens]).to(scores.device), scores))
        return likeliest(perturb(logits, rows) if perturb else logits, lm)

    batch_size = max(batch_tokens // (max(map(len, prompts), default=0) + max_tokens), 1)
    return decode(lm.model, prompts, choose, max_tokens, batch_size)


def likeliest(logits: torch.Tensor, lm: LanguageModel) -> list[int]:
    """Each row's token of the highest logit, or `STOP` if that token ends a text."""
    ends = end_tokens(*lm)
    return [STOP if token in ends else token for token in logits.argmax(1).tolist()]
