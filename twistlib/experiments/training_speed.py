"""How fast training is, beside a stock Trainer on the same rows, in the same precision."""

import tempfile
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
lazy from twistlib.training.trainer import HalfEpochs, TargetTrainer, arguments

OURS, DYNAMIC = "twistlib", "Trainer, dynamic padding"


@step()
def training_speed(
    model: str, pairs: pd.DataFrame, validation: pd.DataFrame | None
) -> pd.DataFrame:
    """One epoch on topics with each trainer: `tokens`, `seconds`, and the validation `loss`.

    Seconds are one thread's processor time, or wall time on a GPU.
    """
    _trial(DYNAMIC, model, pairs.head(Settings().batch_size), None)  # a warm-up
    rows = [_trial(name, model, pairs, validation) for name in (OURS, DYNAMIC)]
    return pd.DataFrame(rows, [OURS, DYNAMIC], ["tokens", "seconds", "loss"])


def _trial(
    name: str, model: str, pairs: pd.DataFrame, validation: pd.DataFrame | None
) -> tuple[int, float, float]:
    settings = Settings(epochs=1)
    lm = prepare(model, settings)
    examples = encode_pairs(lm, pairs, settings)
    no_pauses = dict.fromkeys(("eval_strategy", "save_strategy", "logging_strategy"), "no")
    with tempfile.TemporaryDirectory() as folder:
        args = arguments(
            settings, Path(folder), len(pairs), **no_pauses, load_best_model_at_end=False
        )
        if name == OURS:
            trainer = TargetTrainer(lm, args, examples, [])
            trainer.remove_callback(HalfEpochs)
        else:
            trainer = stock_trainer(lm, args, examples)
            trainer.remove_callback(PrinterCallback)
        seconds = seconds_for(trainer.train, wall=torch.cuda.is_available())
    loss = float("nan")
    if validation is not None:
        trainer.accelerator.unwrap_model(lm.model, keep_fp32_wrapper=False)  # ends autocast
        losses = target_losses(lm, validation, settings.task)
        loss = (losses.loss * losses.tokens).sum() / losses.tokens.sum()
    return sum(example.length for example in examples), seconds, loss


def stock_trainer(lm: LanguageModel, args: Any, examples: list[Example]) -> Any:
    """transformers' Trainer and collator as they come, with the model's own loss on the targets."""
    tokenizer, rows = deepcopy(lm.tokenizer), []
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    for source, target in examples:
        if lm.model.config.is_encoder_decoder:
            rows.append({"input_ids": source, "labels": target})
        else:
            rows.append({"input_ids": source + target, "labels": [IGNORED] * len(source) + target})
    return Trainer(lm.model, args, DataCollatorForSeq2Seq(tokenizer), rows)  # type: ignore[arg-type]
