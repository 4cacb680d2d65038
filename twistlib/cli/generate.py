"""Write a tongue twister on each topic.

The first run downloads the model, and embeds the dictionary, which takes about a minute.
Repeat the command to resume an interrupted run.
"""

import argparse
from collections.abc import Iterator

lazy import pandas as pd

from twistlib.cli.common import (
    add_decoding,
    add_texts,
    decoding_options,
    get_texts,
    in_batches,
    with_blank_rows,
)
lazy from twistlib.decoding.generating import generate, method_for
lazy from twistlib.decoding.topics import as_topics

_PACD_OPTIONS = {
    "--max-length": "words to write (default: 30)",
    "--function-window": "the rank within which a function word is taken (default: 1)",
    "--min-word-length": "letters in any other word (default: 3)",
    "--max-repetition": "uses of any other word (default: 1)",
    "--top-k": "candidates looked at in each step (default: 2500)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_texts(parser, "topic")
    add_decoding(parser, "SmolLM2-360M; GPT-2 for pacd and free")
    parser.add_argument(
        "--no-screen",
        dest="screen",
        action="store_false",
        help="keep texts that the screen finds harmful",
    )
    add = parser.add_argument
    add("--method", choices=("beam", "pacd", "free"), help="how to decode (default: beam)")
    add("-n", "--n", type=int, help="twisters for each topic (default: 1)")
    add("--seed", type=int, help="default: 0")
    add("--max-tokens", type=int, metavar="N", help="with free: the most to write (default: 100)")
    add("--no-repeat", type=int, metavar="N", help="with free: no run of N tokens comes twice")

    add = parser.add_argument_group("with --method beam").add_argument
    add("--max-age", type=float, metavar="YEARS", help="only words that children of this age know")
    add("--include", nargs="+", metavar="WORD", help="words that must appear")
    add(
        "--length",
        nargs="+",
        type=int,
        metavar="N",
        help="words, or least and most (default: 9 16)",
    )

    add = parser.add_argument_group("with --method pacd").add_argument
    for flag, meaning in _PACD_OPTIONS.items():
        add(flag, type=int, metavar="N", help=meaning)
    add("--temperature", type=float, help="sample in place of taking the likeliest word")
    add("--prompt", help="a prompt with {topic} in it, in place of the paper's")


def run(args: argparse.Namespace) -> Iterator[pd.DataFrame]:
    topics = get_texts(args)
    as_topics(topics, allow_empty=not args.texts and any(topics))  # a file may have blank rows
    options = decoding_options(args)
    usual = 24 if method_for(args.model, args.method) == "beam" else 256
    size = options.get("batch_size", usual)
    filled = [topic for topic in topics if topic]
    tables = in_batches(args, filled, lambda batch: generate(batch, **options), size)
    return (with_blank_rows(table, topics) for table in tables)
