"""Build a set of twisters with TwisterLister, or load an existing one.

A run lives in its --output folder. Repeat the command to resume it, to enlarge it, or to filter it
again: no reply is asked for twice. The finished set is printed, and saved as twisters.csv.
"""

import argparse
import logging
import signal

lazy import pandas as pd

from twistlib.errors import InputError
lazy from twistlib import lister
lazy from twistlib.lister.folders import check_inputs
lazy from twistlib.tables import read_texts

_WRITER_OPTIONS = (
    "model temperature max_tokens base_url concurrency retries key_variable answers".split()  # noqa: SIM905
)

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", metavar="FOLDER", required=True, help="the run's folder")
    add("--seed", type=int, default=0, help="for topics, banks, sampling and splits (default: 0)")

    add = (
        parser.add_argument_group("what to start from").add_mutually_exclusive_group().add_argument
    )
    add("--size", type=int, metavar="N", help="how many topics to draw (default: 100 in a new run)")
    add("--input", metavar="FILE", help="your own topics: a table, or a .txt file with one a line")
    add("--load", metavar="FILE", help="a table of finished twisters, such as TwistList 2.0")
    add = parser.add_argument_group("reading a file").add_argument
    add("--column", metavar="NAME", help="the column of --input (default: topic)")
    add(
        "--columns", nargs="+", metavar="NAME", help="of --load (default: topic twister paraphrase)"
    )
    add("--filter", action="store_true", help="put a loaded set through the five filters")

    add = parser.add_argument_group("the writing model").add_argument
    add(
        "--prompt",
        choices=("paper", "twins"),
        help="the paper's two, or ours for short twisters of near twins (default: paper)",
    )
    add("--writer", choices=("local", "endpoint", "batch"), help="(default: local)")
    add("--model", help="a hub name or folder; for an endpoint or a batch, the provider's name")
    add("--temperature", type=float, help="(default: 0.8)")
    add(
        "--max-tokens",
        type=int,
        metavar="N",
        help="of a reply; 0 leaves it to a server (default: 1000)",
    )
    add("--base-url", metavar="URL", help="endpoint: its address (default: OpenAI's)")
    add("--key-variable", metavar="NAME", help="endpoint: holds the key (default: OPENAI_API_KEY)")
    add("--concurrency", type=int, metavar="N", help="endpoint: requests at a time (default: 8)")
    add("--retries", type=int, metavar="N", help="endpoint: for each request (default: 6)")
    add("--answers", nargs="+", metavar="FILE", help="batch: output files to import")
    add("--drop-unanswered", action="store_true", help="batch: finish without the missing replies")

    add = parser.add_argument_group("filters and splits").add_argument
    add("--max-perplexity", type=float, metavar="X", help="(default: TwistList's mean + 1 SD)")
    add("--max-iped", type=float, metavar="X", help="(default: TwistList's mean + 1 SD)")
    add("--max-ratio", type=float, metavar="X", help="how alike two may be, of 100 (default: 60)")
    add("--test", default="twistlist", help="to keep apart: twistlist (default), none, or a file")
    add("--validation", type=int, metavar="N", help="rows to set aside (default: 14%%)")
    add("--no-split", action="store_true", help="leave the set undivided")


def run(args: argparse.Namespace) -> pd.DataFrame | None:
    _refuse_strays(args)

    given = {name: getattr(args, f"max_{name}") for name in ("perplexity", "iped", "ratio")}
    limits = lister.Limits(**{name: value for name, value in given.items() if value is not None})
    shared = {"seed": args.seed, "limits": limits, "test": args.test, "validation": args.validation}
    shared["split"] = not args.no_split
    if args.load:
        table = lister.adopt(
            args.load, args.output, args.columns or (), filters=args.filter, **shared
        )
    else:
        options = {name: getattr(args, name) for name in _WRITER_OPTIONS}
        writer = lister.make_writer(args.writer, args.output, args.seed, **options)
        topics = None
        if args.input:  # a set has no place to keep for a blank row
            check_inputs(args.output, [args.input])
            topics = list(filter(None, read_texts(args.input, args.column, "topic")))
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # await the replies under way
        shared |= {"topics": topics, "prompt": args.prompt, "drop_unanswered": args.drop_unanswered}
        table = lister.build(args.output, args.size, writer, **shared)
    log.warning("%s", lister.report(table, args.output))
    if not lister.is_finished(table):
        return None
    return lister.kept(table).filter(["topic", "twister", "paraphrase", "split"])


def _refuse_strays(args: argparse.Namespace) -> None:
    """Refuse an option that would have no effect."""
    writing = ["prompt", "writer", "drop_unanswered", *_WRITER_OPTIONS]
    rules = [
        (args.input, ["column"], "needs --input"),
        (args.load, ["columns", "filter"], "needs --load"),
        (not args.load, writing, "has no use with --load"),
        (not args.load or args.filter, ["max_perplexity", "max_iped"], "needs --filter"),
        (args.prompt != "twins", ["max_perplexity", "max_iped"], "has no use with --prompt twins"),
    ]
    for allowed, names, problem in rules:
        for name in names:
            if not allowed and (value := getattr(args, name)) is not None and value is not False:
                raise InputError(f"--{name.replace('_', '-')} {problem}")
