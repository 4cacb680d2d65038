"""Turn prose into a tongue twister with the same meaning."""

import argparse
from collections.abc import Iterator

lazy import pandas as pd

from twistlib.cli.common import (
    add_decoding,
    add_grade,
    add_texts,
    decoding_options,
    get_texts,
    in_batches,
)
lazy from twistlib.decoding.level import check_grade
lazy from twistlib.decoding.rewriting.rewriting import check_sources, rewrite
lazy from twistlib.decoding.twisters.beam import DEFAULT_MODEL


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_texts(parser)
    add_decoding(parser, "SmolLM2-360M")
    add_grade(parser, "hold the source's reading level")
    parser.add_argument(
        "--no-screen",
        dest="screen",
        action="store_false",
        help="keep texts that the screen finds harmful",
    )


def run(args: argparse.Namespace) -> Iterator[pd.DataFrame]:
    texts = get_texts(args)

    check_grade(args.grade)
    options = decoding_options(args)
    check_sources(texts, options.get("model", DEFAULT_MODEL))
    size = options.get("batch_size", 24)
    return in_batches(args, texts, lambda batch: rewrite(batch, **options), size)
