"""Fine-tune a model to write twisters or to rewrite prose as one, or on plain text.

The defaults are the hyperparameters of Train & Constrain. The best checkpoint is left in --output,
which `generate`, `rewrite` and `extend` take as --model. Repeat the command to resume an
interrupted run. For several GPUs, start it as: torchrun --nproc-per-node N -m twistlib train ...
"""

import argparse
import logging
from dataclasses import fields

lazy import pandas as pd

from twistlib.cli.common import given
from twistlib.errors import InputError
from twistlib.models.tasks import TASKS
from twistlib.training.settings import PRECISIONS, Settings
lazy from twistlib.training import train
lazy from twistlib.training.trainer import processes

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--input",
        metavar="FILE",
        required=True,
        help="a table: twister, and topic or paraphrase. For --task text: a table, a .txt file "
        "with one text a line, or a folder of .txt files with one text each",
    )
    add("--model", metavar="NAME", required=True, help="a hub name or a folder")
    add("--output", metavar="FOLDER", required=True, help="a new or empty one, or this run's own")
    add("--task", choices=TASKS, help="style reads paraphrases, text any text (default: topic)")
    add("--column", metavar="NAME", help="for --task text: the column to read (default: text)")
    add("--trust-remote-code", action="store_true", help="let the model run code of its own")

    about = "By default, the rows whose split column says validation; else some training rows."
    add = parser.add_argument_group("validation", about).add_mutually_exclusive_group().add_argument
    add("--validation", metavar="FILE", help="a file like --input")
    add("--hold-out", type=int, metavar="N", help="set so many rows of --input aside")

    add = parser.add_argument_group("hyperparameters").add_argument
    add("--epochs", type=int, metavar="N", help="(default: 10)")
    add("--batch-size", type=int, metavar="N", help="over all processes (default: 16; LoRA: 8)")
    add("--learning-rate", type=float, metavar="X", help="(default: 0.0001)")
    add("--max-source-tokens", type=int, metavar="N", help="of a prompt (default: 512)")
    add(
        "--max-target-tokens",
        type=int,
        metavar="N",
        help="of a twister (default: 100), or of each block of a long text (default: 256)",
    )
    add("--seed", type=int, help="(default: 0)")

    add = parser.add_argument_group("memory and speed").add_argument
    add("--lora", action="store_true", help="train a small adapter, and leave the model frozen")
    add("--lora-rank", type=int, metavar="N", help="(default: 8)")
    add("--accumulate", type=int, metavar="N", help="compute each batch in N parts (default: 1)")
    add("--gradient-checkpointing", action="store_true", help="recompute layers to save memory")
    add("--precision", choices=PRECISIONS, help="(default: auto, bf16 if the hardware has it)")


def run(args: argparse.Namespace) -> pd.DataFrame | None:
    if args.lora_rank is not None and not args.lora:
        raise InputError("--lora-rank needs --lora")
    options = given(args, (field.name for field in fields(Settings)))
    Settings(**options)  # a wrong value is refused before torch is loaded

    logging.getLogger("twistlib.training").setLevel(logging.INFO)
    validation = args.hold_out if args.validation is None else args.validation
    curve = train(
        args.input,
        args.model,
        args.output,
        validation,
        args.trust_remote_code,
        args.column,
        **options,
    )
    if not processes().is_main_process:
        return None
    best = curve[curve.best].iloc[0]
    log.warning("the best checkpoint, from epoch %.1f, is in %s", best.epoch, args.output)
    return curve.dropna(subset="validation_loss")
