"""Finding the wanted columns among a file's first rows."""

import logging
from collections.abc import Sequence

from twistlib.errors import InputError

Row = list[str]

# A wanted column is any one of several names, the best first.
Wanted = Sequence[Sequence[str]]

HEAD = 50  # the header must be within this many rows of the top

# When no column is named, these head a file of one column. Any other first line may be a text.
_USUAL = ("text", "topic", "twister", "sentence", "prompt", "story", "stories", "content", "input")
LONE_COLUMN = "\0"  # among a column's names: the only column, if there is just one
OPTIONAL = "\1"  # among the last column's names: a file may lack it, and its rows are then shorter

log = logging.getLogger(__name__)


def plain(name: str) -> str:
    """A column's name without its case and padding."""
    return " ".join(name.replace("\ufeff", "").casefold().split())


def _matches(row: Row, names: Sequence[str], certain: bool = False) -> list[int]:
    """The places in a row that bear the first of the names that it holds."""
    named = {place: plain(cell) for place, cell in enumerate(row) if cell}
    for name in names:
        if name == LONE_COLUMN and len(named) == 1:
            return [at for at, cell in named.items() if certain or cell.removesuffix("s") in _USUAL]
        found = [place for place, cell in named.items() if cell == plain(name)]
        if found:
            return [place for place in found if row[place] == name] or found
    return []


def find_header(rows: Sequence[Row], wanted: Wanted) -> int | None:
    """The number of the first row that names every wanted column; those above it are titles."""
    filled = [number for number, row in enumerate(rows) if any(row)]
    found = [
        at
        for at in filled
        if all(OPTIONAL in names or _matches(rows[at], names) for names in wanted)
        and not (at and _continues(rows[at], rows[at - 1]))
    ]
    if not found:
        return None
    if len(found) > 1 and _is_title(rows[found[0]]) and not _is_title(rows[found[1]]):
        follows = filled[filled.index(found[0]) + 1] == found[1]
        return found[1] if follows else found[0]  # the title "Text" above the header "id, text"
    return found[0]


def _continues(row: Row, above: Row) -> bool:
    """Whether a row lies inside a table, so that a cell which matches a name is only data."""
    return len(row) == len(above) and sum(map(bool, above)) >= max(2, sum(map(bool, row)))


def _is_title(row: Row) -> bool:
    return not any(row[1:])


def likely_header(rows: Sequence[Row]) -> Row:
    """The row whose cells to offer when none names the wanted columns."""
    filled = [row for row in rows if any(row)]
    return next((row for row in filled if not _is_title(row)), filled[0] if filled else [])


def places(header: Row, wanted: Wanted, certain: bool = False) -> list[int]:
    """Where each wanted column is. `certain` says that the format marks this row as the header."""
    if not any(header):
        raise InputError("it is empty")
    found = [_matches(header, names, certain) for names in wanted]
    for names, matches in zip(wanted, found, strict=True):
        if not matches and OPTIONAL not in names:
            raise InputError(_no_such_column(header, names))
        if len(matches) > 1:
            raise InputError(f"{len(matches)} columns are named {header[matches[0]]!r}; rename one")
    return [matches[0] for matches in found if matches]


def _no_such_column(header: Row, names: Sequence[str]) -> str:
    cells = [repr(cell[:40]) for cell in header if cell]
    listing = ", ".join(cells[:30]) + ", …" * (len(cells) > 30)
    message = f"no column is named {names[0]!r}; its columns are {listing}"
    if LONE_COLUMN not in names:
        return message
    return message + ". Name one with --column, or save texts without a header as .txt"


def note_titles(above: Sequence[Row]) -> None:
    """Say that rows were left out, in case they were data."""
    if number := sum(map(any, above)):
        log.warning("left out %d %s above the header", number, "row" if number == 1 else "rows")
