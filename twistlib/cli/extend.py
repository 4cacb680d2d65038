"""Continue each prompt at its own level of complexity."""

import argparse
from collections.abc import Iterator

lazy import pandas as pd

from twistlib.cli.common import (
    add_grade,
    add_model,
    add_texts,
    decoding_options,
    get_texts,
    in_batches,
)
lazy from twistlib.decoding.uniform.extending import check_room, extend, short_prompts
lazy from twistlib.models.chat import EndpointWriter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_texts(parser, "prompt")
    add_model(parser, "SmolLM2-1.7B-Instruct")
    add = parser.add_argument
    add("--base-url", metavar="URL", help="ask --model at this OpenAI-compatible endpoint")
    add("--method", choices=("uniform", "nucleus"), help="how to decode (default: uniform)")
    add("--words", type=int, metavar="N", help="words to write at least (default: 150)")
    add("--max-words", type=int, metavar="N", help="finish the last sentence, within N words")
    add("--top-p", type=float, metavar="P", help="the size of the nucleus (default: 0.9)")
    add("--seed", type=int, help="default: 0")
    add("--no-screen", dest="screen", action="store_false", help="do not screen for harm")

    uniform = parser.add_argument_group("with --method uniform")
    add = uniform.add_argument
    add("--features", nargs="+", metavar="NAME", help="the features to keep as the prompt has them")
    add_grade(uniform, "keep the prompt's grade")
    add(
        "--candidates",
        type=int,
        metavar="N",
        help="drafts (default: 4; for a base model 6)",
    )


def run(args: argparse.Namespace) -> Iterator[pd.DataFrame]:
    prompts = get_texts(args)

    short_prompts(prompts)
    options = decoding_options(args)
    if base_url := options.pop("base_url", None):
        options["model"] = EndpointWriter(args.model or "", base_url, max_tokens=0)
    size = options.get("batch_size", 64)
    if len(prompts) > size:  # a late prompt must not fail after the work on the others
        needed = options.keys() & {"model", "words", "max_words", "grade"}
        check_room(prompts, **{name: options[name] for name in needed})
    return in_batches(args, prompts, lambda batch: extend(batch, **options), size)
