"""How fast training is, beside a stock Trainer on the same rows, in the same precision."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any
lazy from copy import deepcopy

import pandas as pd
lazy import torch
lazy from transformers import DataCollatorForSeq2Seq, PrinterCallback, Trainer

from twistlib.experiments.timing import seconds_for
from twistlib.results import step
from twistlib.training.settings import Settings
lazy from twistlib.models import LanguageModel
lazy from twistlib.training.examples import IGNORED, Example, encode_pairs, target_losses
lazy from twistlib.training.fitting import prepare
lazy from twistlib.training.trainer import HalfEpochs, TargetTrainer, arguments, uses_bf16

TIMED = ("distilbert/distilgpt2", "google/flan-t5-small")

PADDED = "Trainer, padded to the paper's lengths"
DYNAMIC = "Trainer, dynamic padding"
OURS = "twistlib"
OURS_FLOAT32 = "twistlib in float32"

_NO_PAUSES: dict[str, Any] = {
    "eval_strategy": "no",
    "save_strategy": "no",
    "logging_strategy": "no",
    "load_best_model_at_end": False,
}


@step()
def training_speed(
    model: str, pairs: pd.DataFrame, validation: pd.DataFrame | None, padded_rows: int = 16
) -> pd.DataFrame:
    """One epoch on the topic task with each trainer: `rows`, `tokens`, `seconds`, and then `loss`.

    Seconds are one thread's processor time, or wall time on a GPU. The two slow trainers get only
    the first rows; their `loss` on the validation rows is left out unless they had them all.
    """
    settings = Settings(epochs=1)
    trials = {OURS: (settings, len(pairs)), DYNAMIC: (settings, len(pairs))}
    if uses_bf16(settings):
        trials[OURS_FLOAT32] = replace(settings, precision="float32"), 3 * settings.batch_size
    trials[PADDED] = replace(settings, accumulate=4), padded_rows  # whole, it needs over 10 GB
    _trial(DYNAMIC, model, settings, pairs.head(settings.batch_size), None)  # a warm-up
    rows = [
        _trial(name, model, chosen, pairs.head(size), validation if size >= len(pairs) else None)
        for name, (chosen, size) in trials.items()
    ]
    return pd.DataFrame(rows, list(trials))


def _trial(
    name: str, model: str, settings: Settings, pairs: pd.DataFrame, validation: pd.DataFrame | None
) -> dict[str, Any]:
    lm = prepare(model, settings)
    examples = encode_pairs(lm, pairs, settings)
    with tempfile.TemporaryDirectory() as folder:
        args = arguments(settings, Path(folder), len(pairs), **_NO_PAUSES)
        if name in (OURS, OURS_FLOAT32):
            trainer = TargetTrainer(lm, args, examples, [])
            trainer.remove_callback(HalfEpochs)
        else:
            trainer = stock_trainer(lm, args, examples, settings if name == PADDED else None)
            trainer.remove_callback(PrinterCallback)
        seconds = seconds_for(trainer.train, wall=torch.cuda.is_available())
    loss = float("nan")
    if validation is not None:
        trainer.accelerator.unwrap_model(lm.model, keep_fp32_wrapper=False)  # ends autocast
        losses = target_losses(lm, validation, settings.task)
        loss = (losses.loss * losses.tokens).sum() / losses.tokens.sum()
    tokens = sum(example.length for example in examples)
    return {
        "rows": len(pairs),
        "tokens": tokens,
        "seconds": seconds,
        "loss": loss,
        "bf16": args.bf16,
    }


def stock_trainer(
    lm: LanguageModel, args: Any, examples: list[Example], pad_to: Settings | None = None
) -> Any:
    """transformers' Trainer and collator as they come, with the model's own loss on the targets."""
    tokenizer = deepcopy(lm.tokenizer)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    seq2seq, rows = lm.model.config.is_encoder_decoder, []
    for source, target in examples:
        ids = source if seq2seq else source + target
        labels = target if seq2seq else [IGNORED] * len(source) + target
        extra = 0
        if pad_to:
            both = pad_to.max_source_tokens + pad_to.max_target_tokens
            extra = (pad_to.max_source_tokens if seq2seq else both) - len(ids)
            labels = labels + [IGNORED] * (
                (pad_to.max_target_tokens if seq2seq else both) - len(labels)
            )
        mask = [1] * len(ids) + [0] * extra
        ids = ids + [tokenizer.pad_token_id] * extra
        rows.append({"input_ids": ids, "attention_mask": mask, "labels": labels})
    return Trainer(lm.model, args, DataCollatorForSeq2Seq(tokenizer), rows)  # type: ignore[arg-type]
