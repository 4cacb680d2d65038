"""The five stages in a row, in a folder that lets a run be stopped, resumed and enlarged."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from twistlib import corpora
from twistlib.errors import InputError, MissingData, check_at_least, check_choice
from twistlib.lister import folders
from twistlib.lister.banks import add_banks
from twistlib.lister.filters import TWISTLIST_LIMITS, Limits, drop, filter_twisters
from twistlib.lister.loading import read_twisters
from twistlib.lister.splits import add_splits, add_transcriptions, drop_test_overlap
from twistlib.lister.topics import draw_topics, given_topics
from twistlib.lister.twin_banks import add_twin_banks
from twistlib.lister.writers import BatchWriter, LocalWriter, Writer
from twistlib.lister.writing import UNANSWERED, write_twisters
from twistlib.results.provenance import is_on_disk
from twistlib.tables import for_spreadsheets
from twistlib.text import Texts

DEFAULT_SIZE = 100

# The twisters to keep a set apart from: "twistlist", "none", a file, or a table.
type TestSet = str | Path | pd.DataFrame

_BANK_MAKERS = {"paper": add_banks, "twins": add_twin_banks}

log = logging.getLogger(__name__)


def build(
    folder: str | Path,
    size: int | None = None,
    writer: Writer | None = None,
    *,
    topics: Texts | None = None,
    prompt: str | None = None,
    seed: int = 0,
    limits: Limits = TWISTLIST_LIMITS,
    test: TestSet = "twistlist",
    split: bool = True,
    validation: int | None = None,
    drop_unanswered: bool = False,
) -> pd.DataFrame:
    """Have a model write a set of twisters, filter it, and save it as `twisters.csv`.

    Args:
        folder: Where the run is kept. A later call there resumes or enlarges it.
        size: How many topics to draw. By default, what the folder has, or 100 in a new one.
        writer: The writing model. By default, a `LocalWriter`.
        topics: Your own topics, in place of a `size`.
        prompt: "paper" for the paper's prompts A and B, or "twins" for our prompt C, which asks
            for short twisters of near twins. By default, the folder's, or "paper" in a new one.
        seed: For the topics, the word banks and the splits.
        limits: The highest perplexity, iPED and likeness that pass the filters.
        test: The twisters to keep the set apart from: "twistlist", "none", a file or a table.
        split: Whether to divide the set into training and validation rows.
        validation: How many rows to set aside. By default 14%, and at most 2,124.
        drop_unanswered: Finish without the replies that a batch still awaits.

    Returns:
        Every row, indexed by `id`: `topic`, `sounds`, `bank`, `prompt`, `draft`, `twister`,
        `paraphrase`, `model` and `dropped`, which is "" for a kept row and else the reason. Prompt
        C adds `focus` and `audience`. Once no reply is awaited there are also `perplexity`, `iped`,
        `like`, `split`, `rank`, and both texts with `_arpabet` and `_ipa`.

    Example:
        >>> table = build("my-set", 20, prompt="twins")
    """
    if size is not None and topics is not None:
        raise InputError("give a size or topics, not both")
    if prompt is not None:
        check_choice("prompt", prompt, _BANK_MAKERS)
    _check_splitting(seed, split, validation)
    wanted = given_topics(topics) if topics is not None else None
    wanted = draw_topics(size, seed) if size is not None else wanted
    held_out = _test_set(test)
    with folders.claim(folder, seed, _files_read(test, writer)) as run:
        if (run / "twisters.csv").exists() and not folders.was_built(run):
            raise InputError(f"{run} holds a set that was loaded there; choose another folder")
        if isinstance(writer, LocalWriter) and is_on_disk("model", writer.model):
            folders.pin_model(Path(str(writer.model)).resolve(), run)
        banks = _banks(run, wanted, prompt, seed, drawn=topics is None)
        table = write_twisters(banks, writer or LocalWriter(seed=seed), run / "answers.jsonl")
        if (table.dropped == UNANSWERED).any() and not drop_unanswered:
            return table
        table = drop_test_overlap(filter_twisters(table, limits), held_out, limits.ratio)
        table = add_transcriptions(add_splits(table, seed, validation) if split else table)
        folders.save_set(table, run, replace=True)
        return table


def adopt(
    path: str | Path,
    folder: str | Path,
    columns: Sequence[str] = (),
    *,
    filters: bool = False,
    seed: int = 0,
    limits: Limits = TWISTLIST_LIMITS,
    test: TestSet = "twistlist",
    split: bool = True,
    validation: int | None = None,
) -> pd.DataFrame:
    """Transcribe and split a set that you have, such as TwistList 2.0, as `build` does a new one.

    Args:
        path: A table with a topic and a twister in each row, and perhaps a paraphrase.
        folder: Where to save the set. One that holds another set is refused.
        columns: The table's own names for those two or three columns.
        filters: Whether to put the rows through the paper's five filters.
        seed: For the splits.
        limits: The highest perplexity, iPED and likeness that pass.
        test: The twisters to keep the set apart from: "twistlist", "none", a file or a table.
        split: Whether to divide the set into training and validation rows.
        validation: How many rows to set aside. By default 14%, and at most 2,124.

    Returns:
        Every row, indexed by `id`: the texts, `dropped`, `split`, `rank`, and each twister and
        paraphrase with `_arpabet` and `_ipa`. `filters` adds `perplexity`, `iped` and `like`.

    Example:
        >>> table = adopt("mine.csv", "my-set")
    """
    _check_splitting(seed, split, validation)
    table, held_out = read_twisters(path, columns).assign(dropped=""), _test_set(test)
    table = drop(table, "empty", (table.topic == "") | (table.twister == ""))
    with folders.claim(folder, seed, [path, *_files_read(test)]) as run:
        if folders.was_built(run):
            raise InputError(f"{run} holds a set that was built there; choose another folder")
        table = filter_twisters(table, limits) if filters else table
        table = drop_test_overlap(table, held_out, limits.ratio)
        table = add_transcriptions(add_splits(table, seed, validation) if split else table)
        folders.save_set(table, run, replace=False)
        return table


def _check_splitting(seed: int, split: bool, validation: int | None) -> None:
    check_at_least(0, seed=seed, validation=validation or 0)
    if validation is not None and not split:
        raise InputError("a set that is not split has no validation rows")


def _files_read(test: TestSet, writer: Writer | None = None) -> list[str | Path]:
    answers = writer.answers if isinstance(writer, BatchWriter) else []
    files = [answers] if isinstance(answers, str | Path) else list(answers)
    return files if isinstance(test, pd.DataFrame) else [*files, test]


def _banks(
    run: Path, wanted: pd.DataFrame | None, prompt: str | None, seed: int, drawn: bool
) -> pd.DataFrame:
    """The word banks of the wanted topics. A saved bank stands, since replies belong to it."""
    saved = folders.read_banks(run) if (run / "banks.csv").exists() else pd.DataFrame()
    if saved.empty:
        wanted = draw_topics(DEFAULT_SIZE, seed) if wanted is None else wanted
        saved = for_spreadsheets(_BANK_MAKERS[prompt or "paper"](wanted, seed))
        folders.save_banks(saved, run)
        return saved.astype(str)
    its_prompt = "twins" if "focus" in saved else "paper"
    if prompt not in (None, its_prompt):
        raise InputError(f"{run} holds a run with the prompt {its_prompt}; use another folder")
    if wanted is None:
        return saved.astype(str)
    shared = min(len(wanted), len(saved))
    if not drawn and list(for_spreadsheets(wanted).topic[:shared]) != list(saved.topic[:shared]):
        raise InputError(
            f"{run / 'banks.csv'} holds other topics; add new ones at the end, "
            "or use another folder"
        )
    if len(wanted) > len(saved):
        added = _BANK_MAKERS[its_prompt](wanted[shared:], seed)
        saved = for_spreadsheets(pd.concat([saved, added]))
        folders.save_banks(saved, run)
    return saved[: len(wanted)].astype(str)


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
