"""Test whether continuations keep the complexity of their prompts.

Each continuation column is one system. The table format gives a summary by system and family;
csv and jsonl give a row for each system and feature. `twistlib pairs` selects rows by the
paper's word limits first, and reads WritingPrompts.
"""

import argparse
from pathlib import Path

lazy import pandas as pd

from twistlib.cli.common import add_features, add_pairs, given
lazy from twistlib.complexity.uniformity import summarise, uctg, write_report
lazy from twistlib.complexity.uniformity.reports import check_report
lazy from twistlib.plots import use_style
lazy from twistlib.plots.uctg import effect_swarms, verdict_map
lazy from twistlib.tables import read_columns

_NUMBERS = {
    "alpha": (float, "P", "the level of significance (default: 0.05)"),
    "margin": (float, "SD", "calibrated: the largest effect that is uniform (default: 0.3)"),
    "words": (int, "N", "calibrated: the length of the windows (default: the shortest text's)"),
    "seed": (int, "N", "calibrated: where the windows start (default: 0)"),
    "comparisons": (int, "N", "paper: what alpha is divided by (default: the number of systems)"),
    "workers": (int, "N", "the number of processes (default: every core, if the input is large)"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pairs(parser, "or - for standard input", "a column for each system")
    add = parser.add_argument
    add(
        "--protocol",
        choices=("calibrated", "paper"),
        default="calibrated",
        help="how the two sides are compared (default: calibrated)",
    )
    add_features(parser)
    for name, (kind, metavar, about) in _NUMBERS.items():
        add(f"--{name}", type=kind, metavar=metavar, help=about)
    add(
        "--by",
        choices=("system", "family", "feature"),
        help="what a row stands for (default: family in a table, otherwise feature)",
    )
    add(
        "--output",
        type=Path,
        metavar="FOLDER",
        help="also save the summary and all results as CSV and LaTeX, and the plots as PNG",
    )


def run(args: argparse.Namespace) -> pd.DataFrame:
    systems = list(dict.fromkeys(args.continuation or ["continuation"]))
    table = read_columns(args.input, [args.prompt, *systems])
    if args.output:
        check_report(args.output, args.input)
    options = given(args, _NUMBERS)
    options |= {"protocol": args.protocol, "families": args.family, "names": args.feature}
    results = uctg(table[args.prompt], table[systems], **options)
    if args.output:
        use_style()
        figures = {"verdicts": verdict_map(results), "effects": effect_swarms(results)}
        write_report(results, args.output, args.input, figures)
    by = args.by or ("family" if args.format == "table" else "feature")
    return results if by == "feature" else summarise(results, "system" if by == "system" else None)
