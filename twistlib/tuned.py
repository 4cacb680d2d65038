"""Fine-tuned models: the prompts that they learn from, and their answers."""

import json
from collections.abc import Sequence
from inspect import signature
from pathlib import Path
from typing import Any

import torch
from transformers import Cache, NoRepeatNGramLogitsProcessor
from transformers.modeling_outputs import BaseModelOutput

from twistlib.errors import InputError, check_at_least, check_choice
from twistlib.models import (
    LanguageModel,
    ModelSource,
    by_length,
    context_length,
    decoded,
    inference,
    padded,
)
from twistlib.progress import progress
from twistlib.tasks import PROMPTS, SETTINGS_FILE, TASKS, TEXT
from twistlib.text import one_line

MAX_PROMPT_TOKENS = 2048


def trained_task(model: ModelSource | None) -> str | None:
    """What `twistlib train` taught a model: "topic" or "style". None for any other model."""
    source = model[0] if isinstance(model, tuple) else model
    folder = str(getattr(source, "name_or_path", source or ""))
    if not folder or not (path := Path(folder) / SETTINGS_FILE).is_file():
        return None
    try:
        task = json.loads(path.read_text("utf-8"))["task"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged: it names no task") from error
    check_choice(f"task in {path}:", task, TASKS)
    return None if task == TEXT else task


def prompt(task: str, text: str) -> str:
    """The prompt for a topic, or for a text to rewrite."""
    check_choice("task", task, PROMPTS)
    return PROMPTS[task].format_map({task: one_line(text)})


def encode(lm: LanguageModel, text: str) -> list[int]:
    """A text's token ids. For a causal model it is left open, with no end-of-text token."""
    ids = lm.tokenizer.encode(text, split_special_tokens=True, verbose=False)
    closed = ids[-1] == lm.tokenizer.eos_token_id and not lm.model.config.is_encoder_decoder
    return ids[:-1] if closed else ids


def answer(lm: LanguageModel, task: str, inputs: Sequence[str], **options: int) -> list[str]:
    """A model's greedy answer to the task's prompt for each input. See `answer_tokens`."""
    return decoded(lm.tokenizer, answer_tokens(lm, task, inputs, **options))


def answer_tokens(
    lm: LanguageModel,
    task: str,
    inputs: Sequence[str],
    max_tokens: int = 100,
    batch_tokens: int = 16_384,
    no_repeat: int = 0,
) -> list[list[int]]:
    """The answers as token ids. A row shorter than `max_tokens` was ended by the model.

    Greedy decoding can fall into a loop. With `no_repeat`, no run of so many tokens comes twice.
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
    written: dict[int, list[int]] = {}
    batches = by_length([len(ids) + max_tokens for ids in prompts], batch_tokens)
    with inference(lm.model):
        for places in progress(batches, "decoding"):
            rows = _greedy(lm, [prompts[place] for place in places], max_tokens, no_repeat)
            written.update(zip(places, rows, strict=True))
    return [written[place] for place in range(len(prompts))]


def _greedy(
    lm: LanguageModel, prompts: list[list[int]], max_tokens: int, no_repeat: int
) -> list[list[int]]:
    """Unlike `generate`, this drops finished rows, and no checkpoint's settings can alter it."""
    model, seq2seq = lm.model, lm.model.config.is_encoder_decoder
    ids, mask = (part.to(model.device) for part in padded(prompts, "right" if seq2seq else "left"))
    if seq2seq:
        states = model.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state
        ids = ids.new_full((len(ids), 1), model.config.decoder_start_token_id)
    written: list[list[int]] = [[] for _ in prompts]
    past: dict[str, Cache] = {}
    rows, read = torch.arange(len(prompts), device=model.device), 0
    start = ids.shape[1]
    for _ in range(max_tokens):
        if seq2seq:
            inputs = {
                "decoder_input_ids": ids[:, read:],
                "encoder_outputs": BaseModelOutput(states),
            }
        else:
            inputs = _causal_inputs(model, ids, mask, read)
        output = model(**inputs, **past, attention_mask=mask, use_cache=True)
        logits = output.logits[:, -1]
        if no_repeat:
            logits = NoRepeatNGramLogitsProcessor(no_repeat)(ids[:, start:], logits)
        tokens = logits.argmax(-1)
        if isinstance(cache := output.get("past_key_values"), Cache):
            past, read = {"past_key_values": cache}, ids.shape[1]
        ids = torch.cat([ids, tokens[:, None]], 1)
        mask = mask if seq2seq else torch.nn.functional.pad(mask, (0, 1), value=1)
        going = (tokens != lm.tokenizer.eos_token_id).nonzero()[:, 0]
        for row, token in zip(rows[going].tolist(), tokens[going].tolist(), strict=True):
            written[row].append(token)
        if not len(going):
            break
        if len(going) < len(rows):
            rows, ids, mask = rows[going], ids[going], mask[going]
            if seq2seq:
                states = states[going]
            if past:
                cache.reorder_cache(going)
    return written


def _causal_inputs(model: Any, ids: torch.Tensor, mask: torch.Tensor, read: int) -> dict[str, Any]:
    optional = {"position_ids": (mask.cumsum(1) - 1).clamp(min=0)[:, read:], "logits_to_keep": 1}
    accepted = optional.keys() & signature(model.forward).parameters
    return {"input_ids": ids[:, read:]} | {name: optional[name] for name in accepted}
