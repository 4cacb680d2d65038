"""transformers' Trainer, with our loss, our order of rows, and validation every half epoch."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from accelerate import PartialState
from torch.utils.data import DataLoader
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from twistlib.errors import InputError
from twistlib.models import LanguageModel
from twistlib.models.kernels import fuse_activations
from twistlib.progress import progress
from twistlib.training.examples import Example, SimilarLengths, collate, token_losses
from twistlib.training.settings import Settings
from twistlib.training.speed import computes_in_bf16, cpu_kernels

_REPORTS_AN_EPOCH = 10

log = logging.getLogger(__name__)


class _OneDeviceEach(TrainingArguments):
    """Several GPUs take several processes. Trainer's fallback, DataParallel, is never used."""

    @property
    def n_gpu(self) -> int:
        return min(super().n_gpu, 1)


def processes() -> PartialState:
    """This process among those that `torchrun` or accelerate started, if any did."""
    return PartialState(cpu=not torch.cuda.is_available())


def arguments(settings: Settings, folder: Path, rows: int, **overrides: Any) -> TrainingArguments:
    """Trainer's arguments for a run on so many rows, with its checkpoints in a folder."""
    parts = settings.accumulate * processes().num_processes
    if settings.batch_size % parts:
        raise InputError(
            f"a batch of {settings.batch_size} cannot be shared evenly among {parts} parts "
            "(processes times accumulate); change batch_size"
        )
    on_gpu = torch.cuda.is_available()
    chosen = {
        "num_train_epochs": settings.epochs,
        "per_device_train_batch_size": settings.batch_size // parts,
        "per_device_eval_batch_size": settings.batch_size // parts,
        "gradient_accumulation_steps": settings.accumulate,
        "activation_checkpointing": settings.gradient_checkpointing,
        "learning_rate": settings.learning_rate,
        "lr_scheduler_type": "constant",
        "optim": "adamw_torch_fused",  # with no weight decay, AdamW is Adam
        "max_grad_norm": 0,
        "use_cpu": not on_gpu,
        "dataloader_pin_memory": on_gpu,
        "bf16": uses_bf16(settings),
        "seed": settings.seed,
        "eval_strategy": "epoch",
        "save_strategy": "epoch",
        "save_total_limit": 2,
        "load_best_model_at_end": True,
        "logging_steps": ceil(rows / settings.batch_size / _REPORTS_AN_EPOCH),
        "prediction_loss_only": True,
        "label_names": ["labels"],
        "remove_unused_columns": False,
        "ddp_find_unused_parameters": False,
        "disable_tqdm": True,
        "report_to": "none",
    }
    return _OneDeviceEach(str(folder), **chosen | overrides)


def uses_bf16(settings: Settings) -> bool:
    """Whether products are computed in bfloat16. Trained weights are float32 either way."""
    return computes_in_bf16() if settings.precision == "auto" else settings.precision == "bf16"


class TargetTrainer(Trainer):
    """Learns the targets alone, in batches of similar length, with each token weighing the same."""

    def __init__(
        self,
        lm: LanguageModel,
        args: TrainingArguments,
        train: Sequence[Example],
        validation: Sequence[Example],
    ) -> None:
        fuse_activations(lm.model)
        super().__init__(
            lm.model,
            args,
            partial(collate, config=lm.model.config),
            train,  # type: ignore[arg-type]
            sorted(validation, key=lambda example: example.length),  # type: ignore[arg-type]
            callbacks=[HalfEpochs()],
        )
        self.remove_callback(PrinterCallback)
        self.model_accepts_loss_kwargs = False  # so Trainer averages over the parts of an update
        self.head = lm.model.get_output_embeddings()
        self.mean_target = np.mean([len(example.target) for example in train])
        # The sum of the losses and the number of tokens since the last report, by model.training.
        self.sums = {mode: torch.zeros(2, device=args.device) for mode in (True, False)}

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        # Gradient checkpointing would draw its masks again outside the context, and get others.
        fast = self.args.use_cpu and model.training and not self.args.activation_checkpointing
        with cpu_kernels() if fast else nullcontext():
            losses = token_losses(model, self.head, inputs)
        self.sums[model.training] += torch.stack(
            [losses.detach().sum(), losses.new_tensor(len(losses))]
        )
        # A mean over the batch would favour the tokens of short rows, which are batched together.
        loss = losses.sum() / (len(inputs["labels"]) * self.mean_target)
        return (loss, {}) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        """Report each loss as the mean over its tokens, in all processes."""
        for name, mode in (("loss", True), ("eval_loss", False)):
            if name in logs:
                total, tokens = self.accelerator.reduce(self.sums[mode], "sum").tolist()
                logs[name] = total / tokens
                self.sums[mode].zero_()
                if not np.isfinite(logs[name]):
                    raise InputError("the loss is no longer finite; lower learning_rate")
        super().log(logs, start_time)

    def get_train_dataloader(self) -> DataLoader[Example]:
        rows: Any = self.train_dataset
        group = self.get_total_train_batch_size(self.args)
        order = SimilarLengths(rows, group, self.args.seed, lambda: int(self.state.epoch or 0))
        size, pinned = self.args.train_batch_size, self.args.dataloader_pin_memory
        loader = DataLoader(
            rows, size, sampler=order, collate_fn=self.data_collator, pin_memory=pinned
        )
        return self.accelerator.prepare(loader)

    def curve(self) -> pd.DataFrame:
        """The losses so far: `step`, `epoch`, `train_loss`, `validation_loss`, `best`."""
        history = pd.DataFrame(self.state.log_history).groupby("step", as_index=False).first()
        names = {"loss": "train_loss", "eval_loss": "validation_loss"}
        table = history.reindex(columns=["step", "epoch", *names]).rename(columns=names)
        return table.assign(best=table.step == self.state.best_global_step)


class HalfEpochs(TrainerCallback):
    """Validate and save in the middle of an epoch, as Trainer does at its end. Show progress."""

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        left = range(state.global_step, state.max_steps)
        self.bar = iter(progress(left, "training") if state.is_world_process_zero else left)
        next(self.bar, None)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        next(self.bar, None)
        steps = state.max_steps // state.num_train_epochs
        in_epoch = state.global_step % steps
        if in_epoch == 0:
            control.should_log = True
        elif in_epoch == steps // 2:
            control.should_log = control.should_evaluate = control.should_save = True

    def on_evaluate(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        if state.is_world_process_zero:
            loss = given["metrics"]["eval_loss"]
            log.info(
                "epoch %.1f of %d: validation loss %.3f", state.epoch, args.num_train_epochs, loss
            )
