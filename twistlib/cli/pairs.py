"""Select prompts and continuations by the word limits of the UCTG paper.

With --format csv or jsonl, the result is what `uctg --input` and `extend --input` read.
"""

import argparse
import logging

lazy import pandas as pd

from twistlib.cli.common import add_pairs, given
lazy from twistlib.complexity.uniformity import selection

_LIMITS = {
    "min_prompt_words": "the shortest prompt (default: 30)",
    "min_words": "the shortest continuation (default: 150)",
    "max_words": "the longest continuation (default: 300)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pairs(
        parser,
        "- for standard input, or WritingPrompts: a file such as valid.wp_source, or its folder "
        "for the test split",
        "the column to measure, then any others to keep",
    )
    add = parser.add_argument
    for name, about in _LIMITS.items():
        add(f"--{name.replace('_', '-')}", type=int, metavar="N", help=about)
    add("--distinct", action="store_true", help="keep only the first row of each prompt")


def run(args: argparse.Namespace) -> pd.DataFrame:
    selection.log.setLevel(logging.INFO)
    names = args.prompt, args.continuation or "continuation"
    return selection.select_pairs(args.input, *names, **given(args, [*_LIMITS, "distinct"]))
