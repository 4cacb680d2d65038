"""The five stages in a row, in a folder that lets a run be stopped, resumed and enlarged."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from twistlib import corpora
from twistlib.errors import InputError, MissingData, check_at_least
from twistlib.files import exclusive, write_whole
from twistlib.lister.banks import PROMPT_WEIGHTS, add_banks
from twistlib.lister.filters import TWISTLIST_LIMITS, Limits, drop, filter_twisters, kept
from twistlib.lister.loading import read_twisters
from twistlib.lister.splits import add_splits, add_transcriptions, drop_test_overlap
from twistlib.lister.topics import draw_topics, given_topics
from twistlib.lister.writers import LocalWriter, Writer
from twistlib.lister.writing import UNANSWERED, write_twisters
from twistlib.results.provenance import fingerprint, is_on_disk
from twistlib.tables import for_spreadsheets
from twistlib.text import Texts

DEFAULT_SIZE = 100

# The twisters to keep a set apart from: "twistlist", "none", a file, or a table.
type TestSet = str | Path | pd.DataFrame

_FILES = ("banks.csv", "answers.jsonl", "requests.jsonl", "twisters.csv", "dropped.csv")
_BANKS = ["topic", "sounds", "bank", "prompt"]

log = logging.getLogger(__name__)


def build(
    folder: str | Path,
    size: int | None = None,
    writer: Writer | None = None,
    *,
    topics: Texts | None = None,
    seed: int = 0,
    limits: Limits = TWISTLIST_LIMITS,
    test: TestSet = "twistlist",
    validation: int | None = None,
    drop_unanswered: bool = False,
) -> pd.DataFrame:
    """Write and filter `size` twisters, or one on each of the `topics`, and return every row.

    `dropped` is "" for the rows of the finished set, which is saved as `twisters.csv`. While a
    reply is awaited the rows come back unfiltered, with no `split`, unless `drop_unanswered`.
    With no size or topics, a run keeps the size that it has, and a new one has 100.
    """
    if size is not None and topics is not None:
        raise InputError("give a size or topics, not both")
    check_at_least(0, seed=seed, validation=validation or 0)
    wanted = given_topics(topics) if topics is not None else None
    wanted = draw_topics(size, seed) if size is not None else wanted
    held_out = _test_set(test)
    with _run_in(folder, seed) as run:
        if isinstance(writer, LocalWriter) and is_on_disk("model", writer.model):
            _pin(Path(str(writer.model)).resolve(), run)
        banks = _banks(run / "banks.csv", wanted, seed, drawn=topics is None)
        table = write_twisters(banks, writer or LocalWriter(seed=seed), run / "answers.jsonl")
        if (table.dropped == UNANSWERED).any() and not drop_unanswered:
            return table
        return _finish(filter_twisters(table, limits), run, held_out, limits, seed, validation)


def adopt(
    path: str | Path,
    folder: str | Path,
    columns: Sequence[str] = (),
    *,
    filters: bool = False,
    seed: int = 0,
    limits: Limits = TWISTLIST_LIMITS,
    test: TestSet = "twistlist",
    validation: int | None = None,
) -> pd.DataFrame:
    """Transcribe and split an existing set, such as TwistList 2.0, as `build` does a new one."""
    check_at_least(0, seed=seed, validation=validation or 0)
    table, held_out = read_twisters(path, columns).assign(dropped=""), _test_set(test)
    table = drop(table, "empty", (table.topic == "") | (table.twister == ""))
    with _run_in(folder, seed) as run:
        if Path(path).expanduser().resolve() in [(run / name).resolve() for name in _FILES]:
            raise InputError(f"{path} would be overwritten; choose another folder")
        if (run / "banks.csv").exists():
            raise InputError(f"{run} holds a set that was built there; choose another folder")
        table = filter_twisters(table, limits) if filters else table
        return _finish(table, run, held_out, limits, seed, validation)


@contextmanager
def _run_in(folder: str | Path, seed: int) -> Iterator[Path]:
    """Claim a folder. Two runs in one would pay for each reply twice."""
    run = Path(folder).expanduser()
    settings = run / "run.json"
    with exclusive(run, ".lock"):
        expected = json.dumps({"seed": int(seed)})
        if not settings.exists():
            if others := [name for name in _FILES if (run / name).exists()]:
                raise InputError(f"{run} holds a {others[0]} of its own; choose another folder")
            write_whole(settings, expected + "\n")
        elif (found := settings.read_text("utf-8", "replace").strip()) != expected:
            raise InputError(
                f"{settings} names a run with {found:.40}; use that seed or another folder"
            )
        yield run


def _pin(model: Path, run: Path) -> None:
    """Refuse a model that was retrained since it wrote here: its old replies would pass for new."""
    path, answers, now = run / "models.json", run / "answers.jsonl", fingerprint("", model)
    try:
        known = dict(json.loads(path.read_text("utf-8"))) if path.exists() else {}
    except (TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged; delete it") from error
    if known.get(str(model), now) != now and answers.exists() and answers.stat().st_size:
        raise InputError(f"{model} has changed since it wrote in {run}; choose another folder")
    write_whole(path, json.dumps(known | {str(model): now}) + "\n")


def _banks(path: Path, wanted: pd.DataFrame | None, seed: int, drawn: bool) -> pd.DataFrame:
    """The word banks of the wanted topics. A saved bank stands, since replies belong to it."""
    saved = _read_banks(path) if path.exists() else pd.DataFrame(columns=_BANKS).rename_axis("id")
    if wanted is None:
        wanted = saved if len(saved) else draw_topics(DEFAULT_SIZE, seed)
    shared = min(len(wanted), len(saved))
    if not drawn and list(for_spreadsheets(wanted).topic[:shared]) != list(saved.topic[:shared]):
        raise InputError(
            f"{path} holds other topics; add new ones at the end, or use another folder"
        )
    if len(wanted) > len(saved):
        saved = pd.concat([saved, add_banks(wanted[shared:], seed)])
        _save(saved := for_spreadsheets(saved), path)
    return saved[: len(wanted)].astype(str)


def _read_banks(path: Path) -> pd.DataFrame:
    damaged = f"{path} is damaged; mend it, or delete it to draw the same banks again"
    try:
        saved = pd.read_csv(path, index_col="id", keep_default_na=False, dtype={"topic": str})
    except ValueError as error:
        raise InputError(damaged) from error
    if set(_BANKS) - set(saved) or not saved.prompt.isin(PROMPT_WEIGHTS.keys()).all():
        raise InputError(damaged)
    if not saved.index.equals(pd.RangeIndex(len(saved))):
        raise InputError(f"the ids in {path} must count from 0; put back the rows that it had")
    return saved


def _test_set(test: TestSet) -> pd.DataFrame:
    if isinstance(test, pd.DataFrame):
        if missing := {"topic", "twister"} - set(test):
            raise InputError(f"the test set has no column {min(missing)!r}")
        return test
    if test == "twistlist":
        try:
            return corpora.twistlist()
        except MissingData as error:
            log.warning("the set will not be checked for overlap with TwistList: %s", error)
    elif test != "none":
        return read_twisters(test, ["topic", "twister"])
    return pd.DataFrame(columns=["topic", "twister"])


def _finish(
    table: pd.DataFrame,
    run: Path,
    test: pd.DataFrame,
    limits: Limits,
    seed: int,
    validation: int | None,
) -> pd.DataFrame:
    table = add_splits(drop_test_overlap(table, test, limits.ratio), seed, validation)
    table = add_transcriptions(table)
    working = ["bank", "draft", "perplexity", "iped", "like", "dropped"]
    reasons = table[table.dropped != ""].filter(["dropped", "like", "topic", "twister"])
    _save(reasons, run / "dropped.csv")
    _save(kept(table).drop(columns=working, errors="ignore"), run / "twisters.csv")
    return table


def _save(table: pd.DataFrame, path: Path) -> None:
    write_whole(path, for_spreadsheets(table).to_csv(lineterminator="\n"))
