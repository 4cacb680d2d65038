"""Finding the wanted columns among a file's first rows."""

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twistlib.errors import InputError

type Row = list[str]

HEAD = 50  # the header must be within this many rows of the top

# When no column is named, these head a file of one column. Any other first line may be a text.
_USUAL = ("text", "topic", "twister", "sentence", "prompt", "story", "stories", "content", "input")

log = logging.getLogger(__name__)


class Wanted(NamedTuple):
    """Which of a file's columns to read."""

    columns: Sequence[Sequence[str]]  # each is any one of several names, the best first
    optional: str = ""  # a last column, which the file may lack
    any_name: bool = False  # no column was named, so a file's only column will do
    everything: bool = False  # read all columns; the names only serve to find the header


def plain(name: str) -> str:
    """A column's name without its case and padding."""
    return " ".join(name.replace("\ufeff", "").casefold().split())


def _matches(row: Row, names: Iterable[str]) -> list[int]:
    """The places in a row that bear the first of the names that it holds."""
    for name in names:
        if found := [at for at, cell in enumerate(row) if cell and plain(cell) == plain(name)]:
            return [at for at in found if row[at] == name] or found
    return []


def _is_header(row: Row, wanted: Wanted) -> bool:
    cells = [plain(cell) for cell in row if cell]
    if wanted.any_name and len(cells) == 1 and cells[0].removesuffix("s") in _USUAL:
        return True
    return all(_matches(row, names) for names in wanted.columns)


def find_header(rows: Sequence[Row], wanted: Wanted) -> int | None:
    """The number of the first row that names every wanted column; those above it are titles."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    found = [at for at in filled if _is_header(rows[at], wanted) and not _is_inside(rows, at)]
    if len(found) > 1 and _is_title(rows[found[0]]) and not _is_title(rows[found[1]]):
        follows = filled[filled.index(found[0]) + 1] == found[1]
        return found[1] if follows else found[0]  # the title "Text" above the header "id, text"
    return found[0] if found else None


def _is_inside(rows: Sequence[Row], at: int) -> bool:
    """Whether a row lies inside a table, so that a cell which matches a name is only data."""
    row, above = rows[at], rows[at - 1] if at else []
    return len(row) == len(above) and sum(map(bool, above)) >= max(2, sum(map(bool, row)))


def _is_title(row: Row) -> bool:
    return not any(row[1:])


def likely_header(rows: Sequence[Row]) -> Row:
    """The row whose cells to offer when none names the wanted columns."""
    filled = [row for row in rows if any(row)]
    return next((row for row in filled if not _is_title(row)), filled[0] if filled else [])


def places(header: Row, wanted: Wanted) -> list[int]:
    """Where each wanted column is in a header."""
    named = [at for at, cell in enumerate(header) if cell]
    if not named:
        raise InputError("it is empty")
    if wanted.everything or (wanted.any_name and len(named) == 1):
        return named
    found = [_matches(header, names) for names in wanted.columns]
    if not all(found):
        raise no_such_column(header, wanted)
    if wanted.optional:
        found.append(_matches(header, [wanted.optional]))
    for matches in found:
        if len(matches) > 1:
            raise InputError(f"{len(matches)} columns are named {header[matches[0]]!r}; rename one")
    return [matches[0] for matches in found if matches]


def no_such_column(header: Row, wanted: Wanted) -> InputError:
    """The error for a file that lacks a wanted column. It lists those that the file has."""
    if not (cells := [repr(cell[:40]) for cell in header if cell]):
        return InputError("it is empty")
    absent = [names for names in wanted.columns if not _matches(header, names)] or wanted.columns
    listing = ", ".join(cells if len(cells) <= 30 else [*cells[:30], "…"])
    if wanted.everything:
        return InputError(f"its columns are {listing}, and none has a name that is expected")
    message = f"no column is named {absent[0][0]!r}; its columns are {listing}"
    if wanted.any_name:
        message += ". Name one with --column, or save texts without a header as .txt"
    return InputError(message)


def note_titles(above: Sequence[Row]) -> None:
    """Say that rows were left out, in case they were data."""
    if number := sum(map(any, above)):
        log.warning("left out %d %s above the header", number, "row" if number == 1 else "rows")
