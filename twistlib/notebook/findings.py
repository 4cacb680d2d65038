"""Findings and claims: prose about the default run, checked each time that the book is built."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd
from IPython.display import display

from twistlib import results
from twistlib.datasets import PROJECT_DATA
from twistlib.errors import check_choice
from twistlib.files import write_whole
from twistlib.notebook.parameters import is_default_run
from twistlib.notebook.showing import say
from twistlib.notebook.verdicts import VERDICT_COLOURS, show_claims

SUMMARIES = PROJECT_DATA / "summaries"
VERDICTS = tuple(VERDICT_COLOURS)

_LEFT_OUT = "*The book's finding here is about its default run, so it is left out.*"


class Claim(NamedTuple):
    """What a paper says and where, its figure and ours, the rule that judges it, and a verdict."""

    claim: str
    verdict: str  # one of `VERDICTS`
    paper: str
    ours: str
    rule: str
    where: str


def finding(markdown: str, holds: object) -> None:
    """Show a written finding, and check that the result still bears it out.

    In a run with other parameters, the finding is left out. In the default run, one that no
    longer holds gives a warning, which fails the book's build.

    Args:
        markdown: The sentences, with their numbers filled in.
        holds: Whether what they say is true of this run's result.
    """
    if not is_default_run():
        say(_LEFT_OUT)
    elif holds:
        say(markdown)
    else:
        warnings.warn(f"this finding no longer holds: {' '.join(markdown.split())}", stacklevel=2)


def publish(name: str, table: pd.DataFrame) -> None:
    """Hand a small table to other pages, which read it with `published`.

    `make record` saves it in data/summaries, to three significant digits. Any other default run
    warns if it has changed, so that no page shows an old figure.
    """
    if not is_default_run():
        return
    path, now = SUMMARIES / f"{name}.csv", table.to_csv(index=False, float_format="%.3g")
    if results.results_folder().resolve() == (PROJECT_DATA / "results").resolve():
        SUMMARIES.mkdir(exist_ok=True)
        write_whole(path, now)
    elif not path.exists() or path.read_text("utf-8") != now:
        warnings.warn(f"{path.name} is out of date; make record renews it", stacklevel=2)


def published(name: str) -> pd.DataFrame:
    """A table that a chapter has handed on with `publish`."""
    return pd.read_csv(SUMMARIES / f"{name}.csv", keep_default_na=False, na_values=[""])


def claims(chapter: str, listed: Iterable[Claim]) -> None:
    """Show a chapter's verdicts on the paper's claims, and hand them to the scorecard."""
    table = pd.DataFrame(list(listed))
    for verdict in table.verdict:
        check_choice("verdict", verdict, VERDICTS)
    if is_default_run():
        publish(f"claims-{chapter}", table)
        display(show_claims(table))
    else:
        say(_LEFT_OUT)
