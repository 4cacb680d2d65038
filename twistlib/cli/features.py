"""Measure the 160 complexity features of each text.

The rows follow the texts. A large file is read and written in parts, on every core or on a
Dask cluster. Repeat the command to resume an interrupted run.
"""

import argparse
from collections.abc import Iterator
from functools import partial

lazy import pandas as pd

from twistlib.cli.common import add_features, add_texts, in_stream, iter_texts
lazy from twistlib.complexity import catalogue, stream_features
lazy from twistlib.complexity.families import select


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_texts(parser)
    add_features(parser)
    parser.add_argument(
        "--list", action="store_true", help="list the features and their formulas, and stop"
    )
    parser.add_argument(
        "--workers",
        type=int,
        metavar="N",
        help="the number of processes (default: every core, if the input is large)",
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster, as in tcp://HOST:8786"
    )


def run(args: argparse.Namespace) -> pd.DataFrame | Iterator[pd.DataFrame]:
    chosen = select(args.family, args.feature)
    if args.list:
        return catalogue().loc[chosen].reset_index()
    work = partial(stream_features, names=chosen, workers=args.workers, scheduler=args.scheduler)
    return in_stream(args, iter_texts(args), work)
