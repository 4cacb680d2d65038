"""What verbs share: where texts come from, how a long input is resumed, how results are written."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

lazy import pandas as pd

from twistlib.errors import InputError, check_at_least
lazy from twistlib.models import load
lazy from twistlib.progress import progress
lazy from twistlib.results.provenance import stamp
lazy from twistlib.results.resuming import resumed
lazy from twistlib.tables import read_texts, stream_texts
lazy from twistlib.text import as_texts

# Options that have no bearing on the result for a text.
_INCIDENTAL = ("texts", "input", "column", "format", "run", "workers", "scheduler")


def add_format(parser: argparse.ArgumentParser) -> None:
    """Add `--format`, which every verb gets."""
    parser.add_argument(
        "--format",
        choices=("table", "csv", "jsonl"),
        default="table",
        help="how results are written to standard output (default: table)",
    )


def add_texts(parser: argparse.ArgumentParser, noun: str = "text") -> None:
    """Add `TEXT... | --input FILE [--column NAME]`. The noun is also the default column."""
    parser.add_argument(
        "texts", nargs="*", metavar=noun.upper(), help=f"a {noun}; quote one of several words"
    )
    parser.add_argument(
        "--input",
        metavar="FILE",
        help=f"a CSV, TSV, JSON Lines, Parquet or xlsx file, a .txt file with one {noun} a line, "
        "or - for standard input",
    )
    parser.add_argument("--column", metavar="NAME", help=f"the column to read (default: {noun})")
    parser.set_defaults(noun=noun)


def add_pairs(parser: argparse.ArgumentParser, other_inputs: str, continuations: str) -> None:
    """Add `--input FILE [--prompt COL] [--continuation COL...]`, with the verb's own help."""
    add = parser.add_argument
    tables = "a CSV, TSV, JSON Lines, Parquet or xlsx file"
    add("--input", required=True, metavar="FILE", help=f"{tables}, {other_inputs}")
    add("--prompt", default="prompt", metavar="COL", help="the prompts' column (default: prompt)")
    about = f"{continuations} (default: continuation)"
    add("--continuation", nargs="+", action="extend", metavar="COL", help=about)


def add_features(parser: argparse.ArgumentParser) -> None:
    """Add `--family` and `--feature`."""
    for noun in "family", "feature":
        about = f"only this {noun}; repeat it for several"
        parser.add_argument(f"--{noun}", action="append", metavar="NAME", help=about)


def add_model(parser: argparse.ArgumentParser, default_model: str) -> None:
    """Add the options of every verb that decodes."""
    add = parser.add_argument
    add("--model", help=f"a hub name, or a checkpoint or adapter folder (default: {default_model})")
    add("--trust-remote-code", action="store_true", help="run the code that comes with the model")
    add("--batch-size", type=int, metavar="N", help="how many are decoded together")


def add_decoding(parser: argparse.ArgumentParser, default_model: str) -> None:
    """Add the options that `generate` and `rewrite` share."""
    add_model(parser, default_model)
    add = parser.add_argument
    add("--sounds", nargs="+", metavar="SOUND", help="one or two sounds, such as S SH or s,sh")
    add("--width", type=int, metavar="N", help="of the beam: wider is slower and more fluent")


def add_grade(parser: argparse._ActionsContainer, source: str) -> None:
    """Add `--grade source|N`, with what the verb does for "source"."""
    about = f"{source}, or aim at this Flesch-Kincaid grade"
    parser.add_argument("--grade", type=_grade, metavar="source|N", help=about)


def _grade(value: str) -> float | str:
    """A number if it is one. The verb's function judges the rest."""
    try:
        return float(value)
    except ValueError:
        return value


def given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of the named options that were given. The others keep a function's own defaults."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def decoding_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options that were given to a verb that decodes, as its function takes them."""
    own = ("texts", "input", "column", "noun", "format", "run", "trust_remote_code")
    options = given(args, (name for name in vars(args) if name not in own))
    if "sounds" in options:
        options["sounds"] = " ".join(args.sounds)
    if args.trust_remote_code and args.model:
        options["model"] = load(args.model, trust_remote_code=True)
    return options


def input_file(args: argparse.Namespace) -> str | None:
    """The file that holds the texts ("-" is standard input), or None if they are arguments."""
    if args.texts and args.input is not None:
        raise InputError(f"give {args.noun}s as arguments or with --input, not both")
    if args.input is not None:
        return args.input
    if args.texts == ["-"] or (not args.texts and sys.stdin and not sys.stdin.isatty()):
        return "-"
    if not args.texts:
        raise InputError(f"no {args.noun}s: give them as arguments or with --input FILE")
    if args.column:
        raise InputError("--column needs --input FILE")
    return None


def get_texts(args: argparse.Namespace) -> list[str]:
    """The texts that the options of `add_texts` name, each within the limit on its length."""
    file = input_file(args)
    texts = args.texts if file is None else read_texts(file, args.column, args.noun)
    return as_texts(texts, args.noun)


def iter_texts(args: argparse.Namespace) -> Iterator[str]:
    """The same texts one at a time, so that a large file is never held in memory."""
    file = input_file(args)
    return iter(args.texts) if file is None else stream_texts(file, args.column, args.noun)


def in_batches(
    args: argparse.Namespace,
    texts: list[str],
    work: Callable[[list[str]], pd.DataFrame],
    size: int,
) -> Iterator[pd.DataFrame]:
    """A verb's results, made by `work` on `size` texts at a time, and resumed if interrupted.

    Nothing is given until all is done, so that a killed run leaves no output that looks whole.
    """

    def batches(left: Iterator[str]) -> Iterator[tuple[int, pd.DataFrame]]:
        rest = list(left)
        for start in progress(range(len(texts) - len(rest), len(texts), size), "batches"):
            batch = texts[start : start + size]
            try:
                table = work(batch)
            except InputError as error:
                if not start:
                    raise
                where = f"in the batch that starts at {args.noun} {start + 1}"
                raise InputError(f"{where}, {error}") from error
            if stamp(model) != at_first:
                raise InputError(f"{model} changed while it was in use; run this again")
            yield len(batch), table

    check_at_least(1, batch_size=size)
    if len(texts) <= size:
        yield work(texts)
        return
    at_first = stamp(model := getattr(args, "model", None) or "")
    with resumed(texts, batches, _decisive(args)) as parts:
        yield pd.concat(parts, ignore_index=True)


def with_blank_rows(table: pd.DataFrame, texts: list[str]) -> pd.DataFrame:
    """The results for the texts that are not empty, with empty rows in the others' places."""
    rows_each = len(table) // sum(map(bool, texts))
    places = range(len(texts) * rows_each)
    table = table.set_axis([at for at in places if texts[at // rows_each]]).reindex(places)
    return table.fillna(dict.fromkeys(table.select_dtypes(exclude="number"), ""))


def in_stream(
    args: argparse.Namespace,
    texts: Iterable[str],
    work: Callable[[Iterator[str]], Iterable[pd.DataFrame]],
) -> Iterator[pd.DataFrame]:
    """The same for `work` that yields its own parts, with a row a text. Each is given at once."""

    def counted(left: Iterator[str]) -> Iterator[tuple[int, pd.DataFrame]]:
        return ((len(part), part) for part in work(left))

    with resumed(texts, counted, _decisive(args)) as parts:
        yield from parts


def _decisive(args: argparse.Namespace) -> dict[str, Any]:
    options = {name: value for name, value in vars(args).items() if name not in _INCIDENTAL}
    return options | {"verb": args.run}
