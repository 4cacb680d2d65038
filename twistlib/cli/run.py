"""Run notebooks over a grid of parameters, and gather their results into one table.

Every parameter is checked first. Finished runs are skipped, so repeat the command to go on after a
failure or an interruption. The table has a row for each cell of each table that a notebook shows.
The table format prints its first rows; csv, jsonl and the file results.csv have them all.
"""

import argparse
import logging
from collections.abc import Iterator

lazy import pandas as pd

lazy from twistlib import batch

_SHOWN = 40  # rows in the table format, which is for a glance

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("notebooks", nargs="+", metavar="NOTEBOOK", help="an .ipynb file")
    add(
        "--grid",
        metavar="FILE",
        help="YAML or JSON with a list of values for each parameter, or a CSV, TSV or xlsx table "
        "with a row a run (default: one run of each notebook, as it is)",
    )
    add(
        "--output",
        default="runs",
        metavar="FOLDER",
        help="for the executed notebooks and results.csv (default: runs)",
    )
    add("--workers", type=int, metavar="N", help="runs at a time on this machine (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, as in tcp://HOST:8786")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--force", action="store_true", help="repeat finished runs too")
    add("--dry-run", action="store_true", help="check the parameters, list the runs, and stop")


def run(args: argparse.Namespace) -> Iterator[pd.DataFrame]:
    logging.getLogger("twistlib.batch").setLevel(logging.INFO)
    what = args.notebooks, args.grid, args.output
    if args.dry_run:
        yield batch.preview(*what)
        return
    try:
        table = batch.run(*what, scheduler=args.scheduler, workers=args.workers, force=args.force)
    except batch.RunsFailed as error:
        yield from _printed(error.table, args.format)
        raise
    yield from _printed(table, args.format)


def _printed(table: pd.DataFrame, format: str) -> Iterator[pd.DataFrame]:
    yield table.head(_SHOWN) if format == "table" else table
    if format == "table" and len(table) > _SHOWN:
        log.warning("these are the first %d of %d rows", _SHOWN, len(table))
