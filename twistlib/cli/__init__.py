"""The `twistlib` command. Each module here but `common` is one verb.

A verb has a docstring, which is its help, `add_arguments(parser)` and `run(args)`. What is slow to
load is imported lazily. `run` returns a table, an iterator of tables, or nothing.
"""

import argparse
import gc
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from twistlib.cli.common import add_format
from twistlib.errors import InputError
lazy from twistlib.tables import write_table


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    """The parser of the whole command."""
    parser = _Parser(prog="twistlib", description="Tongue twisters and uniform text complexity.")
    parser.add_argument("--version", action="version", version=f"twistlib {version('twistlib')}")
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)
    for name in sorted({module.name for module in pkgutil.iter_modules(__path__)} - {"common"}):
        verb = import_module(f"{__name__}.{name}")
        about = verb.__doc__ or ""
        subparser = verbs.add_parser(name, help=about.partition("\n")[0], description=about)
        verb.add_arguments(subparser)
        add_format(subparser)
        subparser.set_defaults(run=verb.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one verb and return the exit status."""
    if argv is None:  # the process is ours, and its imports make millions of objects that all stay
        gc.set_threshold(100_000)
    try:
        _run(build_parser().parse_args(argv))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return 141
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return 0


def _run(args: argparse.Namespace) -> None:
    notes = logging.StreamHandler()
    notes.setFormatter(logging.Formatter("twistlib: %(message)s"))
    logging.getLogger("twistlib").handlers = [notes]
    output = sys.stdout
    output.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    with redirect_stdout(sys.stderr):  # whatever a library prints stays out of the results
        if (result := args.run(args)) is not None:
            write_table(result, output, args.format)


def _fail(message: str) -> int:
    print("twistlib:", " ".join(message.splitlines()), file=sys.stderr)
    return 1
