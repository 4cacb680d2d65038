"""`train`: from a table of pairs, or plain texts, to a folder with the best model."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from transformers import set_seed
lazy from peft import LoraConfig, get_peft_model
lazy from peft.helpers import disable_input_dtype_casting
lazy from transformers.pytorch_utils import Conv1D

from twistlib.errors import InputError
from twistlib.files import write_whole
from twistlib.models import LanguageModel, forget, open_model, quietly
from twistlib.models.tasks import CHECKPOINTS, CURVE, is_finished
from twistlib.results.provenance import fingerprint, model_folders
from twistlib.training import folder as run_folder
from twistlib.training.examples import encode_pairs
from twistlib.training.pairs import Pairs, split_pairs
from twistlib.training.settings import Settings
from twistlib.training.trainer import TargetTrainer, arguments, processes, uses_bf16

_LORA_SCALE = 4  # an adapter's output is multiplied by alpha / rank
_MODEL_FILES = (".safetensors", ".bin", ".json")  # a log or a run beside them is no part of it

log = logging.getLogger(__name__)


def train(
    pairs: Pairs,
    model: str | PathLike[str],
    output: str | PathLike[str],
    validation: Pairs | int | None = None,
    trust_remote_code: bool = False,
    column: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Fine-tune a model, and save its best checkpoint.

    The same call resumes an interrupted run, and reads a finished one.

    Args:
        pairs: A table or a file with `twister`, and `topic` or (for task="style") `paraphrase`.
            For task="text", a table with `text`, a list of texts, a .txt file with one a line, or
            a folder of .txt files with one each.
        model: A hub name or a folder: a causal or an encoder-decoder model.
        output: The folder for the trained model. It must be new, empty, or this run's own.
        validation: More rows like `pairs`, or how many of those to hold out. By default, the rows
            that a `split` column marks "validation".
        trust_remote_code: Let the model run the code in its repository.
        column: For task="text", the column that holds the texts, if it is not `text`.
        **options: Those of `Settings`, such as `task`, `epochs` and `lora`.

    Returns:
        The loss curve, a row for each report: `step`, `epoch`, `train_loss` and `validation_loss`
        (in nats a target token; NaN where it was not measured), and `best`, which marks the
        checkpoint that was saved.

    Example:
        >>> curve = train("mine.csv", "gpt2", "my-gpt2", validation=50, epochs=2)
    """
    settings = Settings.from_options(**options)
    tables = split_pairs(pairs, validation, settings, column)
    local = Path(model).expanduser()
    name = str(local.resolve()) if str(model) and local.is_dir() else str(model)
    folder = Path(output).expanduser()
    rows = fingerprint("", [table.reset_index(drop=True) for table in tables])
    recipe = {"model": name, **fingerprint("", asdict(settings)), "rows": rows}
    if files := [file for base in model_folders(name) for file in sorted(base.iterdir())]:
        recipe[run_folder.BASE] = fingerprint("", [f for f in files if f.suffix in _MODEL_FILES])
    run_folder.check(folder, recipe)
    finished, group = is_finished(folder), processes()
    group.wait_for_everyone()
    if not finished:
        with memory_advice(settings):
            lm = prepare(name, settings, trust_remote_code)
            examples = [encode_pairs(lm, table, settings) for table in tables]
            args = arguments(settings, folder / CHECKPOINTS, len(examples[0]))
            with run_folder.claimed(folder, recipe) if group.is_main_process else nullcontext():
                group.wait_for_everyone()
                _fit(TargetTrainer(lm, args, *examples), lm, folder)
        forget()  # the models that were loaded before it need not stay in memory
    if group.is_main_process:
        shutil.rmtree(folder / CHECKPOINTS, ignore_errors=True)
    group.wait_for_everyone()
    return pd.read_csv(folder / CURVE)


def prepare(name: str, settings: Settings, trust_remote_code: bool = False) -> LanguageModel:
    """A model ready to train. Under LoRA its frozen weights are held in the products' precision."""
    dtype = torch.bfloat16 if settings.lora and uses_bf16(settings) else torch.float32
    model, tokenizer = open_model(name, dtype, trust_remote_code)
    set_seed(settings.seed)
    return LanguageModel(_with_lora(model, settings) if settings.lora else model, tokenizer)


def _with_lora(model: Any, settings: Settings) -> Any:
    config = LoraConfig(
        task_type="SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM",
        r=settings.lora_rank,
        lora_alpha=_LORA_SCALE * settings.lora_rank,
        target_modules="all-linear",
        fan_in_fan_out=any(isinstance(module, Conv1D) for module in model.modules()),
    )
    return get_peft_model(model, config)


def _fit(trainer: TargetTrainer, lm: LanguageModel, folder: Path) -> None:
    if (checkpoint := run_folder.last_checkpoint(folder)) and trainer.is_world_process_zero():
        log.warning("resuming from %s", checkpoint)
    trainer.args.eval_on_start = checkpoint is None
    # peft would raise an adapter's input to float32, only for autocast to lower it again.
    with quietly(), disable_input_dtype_casting(lm.model, active=trainer.args.bf16):
        trainer.train(str(checkpoint) if checkpoint else None)
        lm.model.config.use_cache = True  # Trainer turns it off
        trainer.save_model(str(folder))
    if trainer.is_world_process_zero():
        lm.tokenizer.save_pretrained(folder)
        write_whole(folder / CURVE, trainer.curve().to_csv(index=False))


@contextmanager
def memory_advice(settings: Settings) -> Iterator[None]:
    """Turn a lack of memory into the settings that would need less."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        signs = ("out of memory", "allocate memory", "bad_alloc", "not enough memory")
        if not isinstance(error, MemoryError) and not any(sign in str(error) for sign in signs):
            raise
        remedies = []
        if settings.accumulate < settings.batch_size:
            parts = 2 * settings.accumulate
            remedies.append(f"--accumulate {parts} or more, for the same updates in parts")
        if not settings.gradient_checkpointing:
            remedies.append("--gradient-checkpointing")
        if not settings.lora:
            remedies.append("--lora")
        remedies.append("a lower --max-source-tokens or --max-target-tokens")
        raise InputError(f"out of memory. Try {'; '.join(remedies)}; or a smaller model") from error
