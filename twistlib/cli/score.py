"""Measure how hard each text is to say and to read.

With references, BLEU and ROUGE are added. A metric that a text leaves undefined is NaN.
"""

import argparse

lazy import pandas as pd

from twistlib.cli.common import add_texts, get_texts, input_file
from twistlib.errors import InputError
lazy from twistlib.metrics import score
lazy from twistlib.tables import read_columns


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_texts(parser)
    references = parser.add_mutually_exclusive_group()
    references.add_argument(
        "--reference",
        action="append",
        metavar="TEXT",
        help="a reference; repeat it, once for each text, or as often as you like for one text",
    )
    references.add_argument(
        "--reference-column",
        action="append",
        metavar="NAME",
        help="the column of --input that holds the references; repeat it for several",
    )


def run(args: argparse.Namespace) -> pd.DataFrame:
    if not args.reference_column:
        return score(get_texts(args), args.reference)
    if (file := input_file(args)) is None:
        raise InputError("--reference-column needs --input FILE")
    column = args.column or args.noun
    table = read_columns(file, [column, *args.reference_column])
    return score(table[column], table[args.reference_column].to_numpy().tolist())
