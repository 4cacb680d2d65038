"""Stored results: a costly step runs once for each set of inputs, and survives a crash.

A result is looked for among the book's records, then in the user's own folder, and only then
computed and written to the latter.
"""

import functools
import hashlib
import inspect
import json
import os
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from fnmatch import fnmatchcase
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from twistlib.datasets import PROJECT_DATA, cache_folder, sources
from twistlib.errors import InputError
from twistlib.files import drop_torn, make_writable
from twistlib.progress import progress
from twistlib.provenance import fingerprint, is_on_disk, machine, model_revisions
from twistlib.storage import read, write

# The provenance of each result that this process used, by key, with its `source`.
used: dict[str, dict[str, Any]] = {}

# For the step that is running: the folder for its finished parts, and a counter that names them.
_running: ContextVar[tuple[Path, count[int]] | None] = ContextVar("running", default=None)


def records_folder() -> Path | None:
    """The book's records, which are only read. An empty `TWISTLIB_RECORDS` ignores them."""
    folder = os.environ.get("TWISTLIB_RECORDS", PROJECT_DATA / "results")
    return Path(folder).expanduser() if folder else None


def results_folder() -> Path:
    """Where new results are written: `TWISTLIB_RESULTS`, or a folder in the cache."""
    return Path(os.environ.get("TWISTLIB_RESULTS") or cache_folder() / "results").expanduser()


def step[**P](
    files: Iterable[str] = (), after: Iterable[Any] = (), version: int = 1
) -> Callable[[Callable[P, pd.DataFrame]], Callable[P, pd.DataFrame]]:
    """Store what a function returns, keyed by its name, its arguments and its inputs.

    `files` names the registry files that it reads and `after` the steps that it calls, so that a
    record is found without either. Raise `version` when a change of code changes the result.
    The undecorated function is `__wrapped__`.
    """
    inputs = {
        "version": version,
        "files": {name: sources().sha256[name] for name in files},
        "after": {earlier.__name__: earlier.inputs for earlier in after},
    }

    def decorate(function: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
        @functools.wraps(function)
        def stored(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
            return _find_or_compute(stored, _arguments(stored, *args, **kwargs))

        stored.inputs = inputs  # type: ignore[attr-defined]
        return stored

    return decorate


def _arguments(stored: Any, /, *args: Any, **kwargs: Any) -> inspect.BoundArguments:
    bound = inspect.signature(stored).bind(*args, **kwargs)
    bound.apply_defaults()
    return bound


def _recipe(stored: Any, bound: inspect.BoundArguments) -> dict[str, Any]:
    """All that a result of a step depends on."""
    parameters = fingerprint("", bound.arguments)
    return {"step": stored.__name__, "parameters": parameters, **stored.inputs}


def is_stored(stored: Any, /, *args: Any, **kwargs: Any) -> bool:
    """Whether this call of a step is to be had: it is stored, or was asked for anew."""
    key = _key(_recipe(stored, _arguments(stored, *args, **kwargs)))
    folders = records_folder(), results_folder()
    return is_anew(key) or any(
        folder and (folder / f"{key}.parquet").exists() for folder in folders
    )


def is_anew(key: str) -> bool:
    """Whether a record is passed over, by a pattern such as twisters-* in `TWISTLIB_ANEW`."""
    return any(fnmatchcase(key, pattern) for pattern in os.environ.get("TWISTLIB_ANEW", "").split())


def in_cache(function: Callable[..., pd.DataFrame], **arguments: Any) -> pd.DataFrame:
    """Compute a look-up table once on this machine. It is no result, so it is never recorded."""
    recipe = {"step": function.__name__.strip("_"), "parameters": fingerprint("", arguments)}
    if not (path := cache_folder() / "tables" / f"{_key(recipe)}.parquet").exists():
        with _lock(path, "TWISTLIB_CACHE"):
            if not path.exists():
                drop_torn(path)
                write(path, function(**arguments), recipe)
    return read(path)[0]


def _key(recipe: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()
    return f"{recipe['step']}-{digest[:16]}"


def _find_or_compute(stored: Any, bound: inspect.BoundArguments) -> pd.DataFrame:
    key = _key(recipe := _recipe(stored, bound))
    records, name = records_folder(), f"{key}.parquet"
    if records and not is_anew(key) and (path := records / name).exists():
        source = "recorded"
    elif _is_current(path := results_folder() / name):
        source = "stored"
    else:
        with _lock(path):  # a second run of the same step waits, and reads the first one's result
            source = "stored" if _is_current(path) else "computed"
            if source == "computed":
                _compute_into(path, recipe, stored.__wrapped__, bound)
    if source != "recorded":  # the run that stored it may have been killed before this point
        shutil.rmtree(path.with_suffix(".parts"), ignore_errors=True)
    table, provenance = read(path)
    if _key({field: provenance.get(field) for field in recipe}) != key:
        raise InputError(f"{path} holds another result than its name says; delete it")
    used.setdefault(key, provenance | {"source": source})
    return table


def _is_current(path: Path) -> bool:
    """Whether the user has this result, and no hub model behind it has since been updated."""
    if not path.exists():
        return False
    then = read(path)[1].get("revisions", {})
    return model_revisions({"model": list(then)}).items() <= then.items()


def _lock(path: Path, setting: str = "TWISTLIB_RESULTS") -> FileLock:
    """A lock on a result. Its folder is tried first, so that no work is done and then lost."""
    locks = path.parent / ".locks"
    try:
        make_writable(path.parent)
        locks.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write results to {path.parent} ({error.strerror}); "
            f"set {setting} to another folder"
        ) from error
    return FileLock(locks / path.stem)


def _compute_into(
    path: Path,
    recipe: dict[str, Any],
    function: Callable[..., pd.DataFrame],
    bound: inspect.BoundArguments,
) -> None:
    drop_torn(path)
    parts = path.with_suffix(".parts")
    token, start = _running.set((parts, count())), time.perf_counter()
    try:
        table = function(*bound.args, **bound.kwargs)
    finally:
        _running.reset(token)
    for name, value in bound.arguments.items():
        if is_on_disk(name, value) and fingerprint(name, value) != recipe["parameters"][name]:
            shutil.rmtree(parts, ignore_errors=True)
            raise InputError(f"{value} changed while it was in use; run this again")
    seconds = round(time.perf_counter() - start, 2)
    revisions = model_revisions(recipe["parameters"])
    write(path, table, recipe | machine() | {"seconds": seconds, "revisions": revisions})


def in_parts[Items: Sequence[Any] | pd.DataFrame | pd.Series](
    items: Items, work: Callable[[Items], pd.DataFrame], size: int
) -> pd.DataFrame:
    """Apply `work` to the items, `size` at a time, and join the tables, keeping their indexes.

    Inside a step, each finished part is saved, so that an interrupted run goes on from there.
    """
    running = _running.get()
    folder = running and running[0] / f"{next(running[1])}-by-{size}"
    rows: Any = getattr(items, "iloc", items)
    tables = []
    for start in progress(range(0, max(len(items), 1), size), "parts"):
        if folder is None:
            tables.append(work(rows[start : start + size]))
            continue
        if not (path := folder / f"{start}.parquet").exists():
            token = _running.set(None)  # a skipped part must not shift the names of later ones
            try:
                write(path, work(rows[start : start + size]), {})
            finally:
                _running.reset(token)
        tables.append(read(path)[0])
    return pd.concat(tables)
