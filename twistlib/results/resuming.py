"""Work on a long input that goes on, after an interruption, from its last finished part.

A part is saved with a digest of its texts, and is used again only for those very texts.
"""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count, islice, tee
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from twistlib.datasets import at_hand, sources
from twistlib.errors import InputError
from twistlib.results import storage
from twistlib.results.code import code_of
from twistlib.results.provenance import fingerprint, model_revisions
from twistlib.results.records import results_folder

# Given the texts that are left, it yields the results part by part, each with its number of texts.
Work = Callable[[Iterator[str]], Iterable[tuple[int, pd.DataFrame]]]

_DAYS_KEPT = 30  # by a run that nobody resumes

log = logging.getLogger(__name__)


@contextmanager
def resumed(
    texts: Iterable[str], work: Work, options: dict[str, Any]
) -> Iterator[Iterator[pd.DataFrame]]:
    """The parts of `work`'s results. They stay on disk until the block ends without an error.

    The `options` are all that the results depend on besides the texts. The code of a function
    among them counts, so that no part made before an edit is used after it.
    """
    texts = iter(texts)
    first = list(islice(texts, 1))
    code, options, texts = (
        code_of([*filter(callable, options.values())]),
        fingerprint("", options),
        chain(first, texts),
    )
    folder = results_folder() / "unfinished" / _digest(code, options, first)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except OSError as error:  # the same run may be under way in another process
        log.warning("if this run is interrupted, it will start over: %s", error)
        lock = None
    if lock is None:
        yield (table for _, table in work(texts))
        return
    with lock:
        yield _parts(texts, work, options, folder)
        shutil.rmtree(folder, ignore_errors=True)
    _drop_abandoned(folder.parent)


def _parts(
    texts: Iterator[str], work: Work, options: dict[str, Any], folder: Path
) -> Iterator[pd.DataFrame]:
    norms = [name for name in sources().index if name.startswith("norms/")]  # features need them

    def label(covered: list[str]) -> dict[str, Any]:
        downloads = model_revisions(options), [at_hand(name) for name in norms]
        return {"texts": len(covered), "digest": _digest(covered, downloads)}

    number = done = 0
    while saved := _read(folder / f"{number}.parquet"):
        table, found = saved
        covered = list(islice(texts, found["texts"]))
        if label(covered)["digest"] != found["digest"]:
            texts = chain(covered, texts)
            break
        yield table
        number, done = number + 1, done + len(covered)
    if done:
        log.warning("resuming after row %d", done)
    if not (following := list(islice(texts, 1))) and number:
        return
    given, taken = tee(chain(following, texts))
    for place, (size, table) in zip(count(number), work(given)):
        storage.write(folder / f"{place}.parquet", table, label(list(islice(taken, size))))
        yield table


def _read(path: Path) -> tuple[pd.DataFrame, dict[str, Any]] | None:
    try:
        return storage.read(path) if path.exists() else None
    except InputError:
        log.warning("%s is damaged, so its rows are computed again", path)
        return None


def _digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


def _drop_abandoned(home: Path) -> None:
    for folder in home.iterdir():
        with suppress(OSError):  # another run may be dropping it too
            if time.time() - folder.stat().st_mtime > _DAYS_KEPT * 24 * 3600:
                shutil.rmtree(folder)
