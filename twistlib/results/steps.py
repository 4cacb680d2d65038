"""Stored results: a costly call runs once for its inputs and its code, and survives a crash.

A result is looked for among the book's records, then in the user's own folder, and only then
computed and written to the latter.
"""

import functools
import hashlib
import inspect
import json
import logging
import os
import shutil
import sys
import time
from annotationlib import Format
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from twistlib.datasets import Excerpt, cache_folder, sources
from twistlib.errors import InputError
from twistlib.files import drop_torn, make_writable
from twistlib.progress import progress
from twistlib.results.code import Code, code_of, without_tallies
from twistlib.results.provenance import fingerprint, is_on_disk, machine, model_revisions
from twistlib.results.records import (
    Candidate,
    candidates,
    check_not_lost,
    file_name,
    is_listed,
    records_folder,
    results_folder,
)
from twistlib.results.storage import read, write

LONG = 30 * 60  # seconds. A result that took this long is not computed again unasked.

# The provenance of each result that this process used, by key, with its `source`.
used: dict[str, dict[str, Any]] = {}

# For the step that is running: the folder for its finished parts, and a counter that names them.
_running: ContextVar[tuple[Path, count[int]] | None] = ContextVar("running", default=None)

log = logging.getLogger(__name__)


class OutOfDate(InputError):
    """A result that would take hours to compute again was made by other code."""


class Step[**P]:
    """A function whose tables are kept on disk. `__wrapped__` is the function itself."""

    __name__: str
    __wrapped__: Callable[P, pd.DataFrame]

    def __init__(
        self,
        function: Callable[P, pd.DataFrame],
        files: Iterable[str] = (),
        after: Iterable[Step[...]] = (),
        version: int = 1,
        slow: bool = False,
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        # As strings, since evaluating an annotation could load torch.
        self._signature = inspect.signature(function, annotation_format=Format.STRING)
        after = list(after)
        self.slow: bool = slow or any(earlier.slow for earlier in after)
        self.inputs: dict[str, Any] = {
            "version": version,
            "files": {name: sources().sha256[name] for name in files},
            "after": {earlier.__name__: earlier.inputs for earlier in after},
        }

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        call = self._signature.bind(*args, **kwargs)
        recipe = self._recipe(call)
        code = code_of(self.__wrapped__, call.arguments)
        key = _key(recipe)
        if not (found := self._find(key, code)):
            with _lock(results_folder() / key):  # a second run waits, and reads the first's result
                found = self._find(key, code) or self._compute(call, recipe, code)
        provenance = found.provenance
        if _key({field: provenance.get(field) for field in recipe}) != key:
            raise InputError(f"{found.path} holds another result than its name says; delete it")
        if found.source != "recorded":  # the run that stored it may have been killed before this
            shutil.rmtree(_parts_folder(key, code), ignore_errors=True)
        used[key] = provenance | {"source": found.source, "changed": found.changed}
        _note_use(found.path, code)
        return found.table

    def recorded(self, *args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        """The book's record of a call, whatever code made it, for comparing with today's result."""
        key = _key(self._recipe(self._signature.bind(*args, **kwargs)))
        for found in candidates(key, {}):
            if found.source == "recorded":
                return found.table
        raise InputError(f"there is no record {key} in {records_folder()}")

    def _recipe(self, call: inspect.BoundArguments) -> dict[str, Any]:
        """All that a result depends on, but for code."""
        parameters = fingerprint("", self._parameters(call))
        return {"step": self.__name__.strip("<>"), "parameters": parameters, **self.inputs}

    def _parameters(self, call: inspect.BoundArguments) -> dict[str, Any]:
        call.apply_defaults()
        return call.arguments

    def _run(self, call: inspect.BoundArguments) -> pd.DataFrame:
        return self.__wrapped__(*call.args, **call.kwargs)

    def _find(self, key: str, code: Code) -> Candidate | None:
        if is_listed(key, "TWISTLIB_ANEW"):
            return None
        found = candidates(key, code)
        trusted = found if is_listed(key, "TWISTLIB_TRUST") else []
        return next(iter([one for one in found if not one.changed] or trusted), None)

    def _why_again(self, key: str, code: Code) -> list[str]:
        """What has changed since the nearest earlier result. Stops before hours of work."""
        if is_listed(key, "TWISTLIB_ANEW"):
            return []
        check_not_lost(key)
        if not (earlier := candidates(key, code)):
            return []
        nearest = min(earlier, key=lambda one: len(one.changed))
        why = f"{', '.join(nearest.changed[:5])} changed since {key} was computed"
        if self.slow or nearest.provenance["seconds"] >= LONG:
            raise OutOfDate(
                f"{why}, and computing it again can take hours. To do so, set "
                f"TWISTLIB_ANEW='{self.__name__}-*'. If the change cannot affect it, set "
                f"TWISTLIB_TRUST='{self.__name__}-*' to use the earlier result"
            )
        if "ipykernel" in sys.modules:  # on standard error, it would fail the book's build
            print(f"{why}, so it is computed again.")
        else:
            log.warning("%s, so it is computed again", why)
        return nearest.changed

    def _compute(
        self, call: inspect.BoundArguments, recipe: dict[str, Any], code: Code
    ) -> Candidate:
        key, given = _key(recipe), self._parameters(call)
        changed, parts = self._why_again(key, code), _parts_folder(key, code)
        token, start = _running.set((parts, count())), time.perf_counter()
        try:
            table = self._run(call)
        finally:
            _running.reset(token)
        for name, value in given.items():
            if is_on_disk(name, value) and fingerprint(name, value) != recipe["parameters"][name]:
                shutil.rmtree(parts, ignore_errors=True)
                raise InputError(f"{value} changed while it was in use; run this again")
        if not isinstance(table, pd.DataFrame):
            raise InputError(f"{self.__name__} must return a DataFrame, not {type(table).__name__}")
        settled = _settled(code, self.__wrapped__, call)
        call.apply_defaults()
        provenance = recipe | machine()
        provenance |= {
            "seconds": round(time.perf_counter() - start, 2),
            "revisions": model_revisions(call.arguments),
            "code": settled,
        }
        if table.attrs.get("missing"):  # features that lacked their word norms
            provenance["incomplete"] = True
        drop_torn(path := results_folder() / file_name(key, provenance["code"]))
        write(path, table, provenance)
        return Candidate(path, "computed", *read(path), changed)  # as a later run will find it


class _StoredFunction[**P](Step[P]):
    """A function that was written with no thought of being stored, such as `generate`."""

    part_size: int | None = None

    def _parameters(self, call: inspect.BoundArguments) -> dict[str, Any]:
        """Defaults count as code, so that adding an option to a function keeps its keys."""
        declared = call.signature.parameters
        given: dict[str, Any] = {}
        for name, value in call.arguments.items():
            default = declared[name].default
            if declared[name].kind is inspect.Parameter.VAR_KEYWORD:
                given |= value
            elif not (isinstance(value, str | int | float | None) and value == default):
                given[name] = value
        return given

    def _run(self, call: inspect.BoundArguments) -> pd.DataFrame:
        excerpts = _excerpts(self._parameters(call))
        args = [_texts(value) for value in call.args]
        kwargs = {name: _texts(value) for name, value in call.kwargs.items()}
        function: Callable[..., pd.DataFrame] = self.__wrapped__
        if self.part_size and args and not isinstance(args[0], str):
            table = in_parts(
                args[0], lambda part: function(part, *args[1:], **kwargs), self.part_size
            )
            table = table if table.index.is_unique else table.reset_index(drop=True)
        else:
            table = function(*args, **kwargs)
        for excerpt in excerpts:
            table = excerpt.withheld_from(table)
        return table


def _excerpts(value: Any) -> list[Excerpt]:
    """The excerpts in an argument, which may be a dict of them, such as the systems of `uctg`."""
    if isinstance(value, dict):
        return [excerpt for item in value.values() for excerpt in _excerpts(item)]
    return [value] if isinstance(value, Excerpt) else []


def _texts(value: Any) -> Any:
    if isinstance(value, dict) and _excerpts(value):
        return {name: _texts(item) for name, item in value.items()}
    return value.read() if isinstance(value, Excerpt) else value


def stored[**P](
    function: Callable[P, pd.DataFrame], part_size: int | None = None, slow: bool = False
) -> Step[P]:
    """The same function, with each table that it returns kept on disk.

    A call is computed again when its arguments change, or any code that it reaches: in twistlib,
    in your own cells, or in a function that you pass to it. In place of texts it takes a
    `corpora.excerpt`, so that its record is found without the third-party file.

    Args:
        function: Any function that returns a DataFrame, such as `twistlib.generate`.
        part_size: Pass the first argument in parts of this many items, and save each, so that an
            interrupted call goes on from there. Only for a function whose rows are independent.
        slow: The call takes hours. After an edit it stops and asks, in place of starting.

    Example:
        >>> score = stored(twistlib.score)
        >>> score(["She sells sea shells."]).words.tolist()
        [4]
    """
    kept = _StoredFunction(function, slow=slow)
    kept.part_size = part_size
    return kept


def step[**P](
    files: Iterable[str] = (), after: Iterable[Step[...]] = (), version: int = 1, slow: bool = False
) -> Callable[[Callable[P, pd.DataFrame]], Step[P]]:
    """A decorator that stores what your function returns, as `stored` does.

    Args:
        files: The third-party files that it reads, by their names in the registry.
        after: The steps that it calls, whose files and slowness it takes on.
        version: Raise it to compute anew for a cause outside the code, such as a served model.
        slow: The step takes hours. After an edit it stops and asks, in place of starting.
    """
    return lambda function: Step(function, files, after, version, slow)


def _key(recipe: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(recipe, sort_keys=True).encode()).hexdigest()
    return f"{recipe['step']}-{digest[:16]}"


def _parts_folder(key: str, code: Code) -> Path:
    return (results_folder() / file_name(key, code)).with_suffix(".parts")


def _settled(code: Code, function: Any, call: inspect.BoundArguments) -> Code:
    try:
        return without_tallies(code, code_of(function, call.arguments))
    except InputError:  # the library was edited meanwhile, but what ran is what it began with
        return code


def _note_use(path: Path, code: Code) -> None:
    """For `make renew`, which lists the records that the book uses and today's code for each."""
    if listing := os.environ.get("TWISTLIB_USES"):
        with Path(listing).open("a") as file:
            file.write(json.dumps([str(path), code]) + "\n")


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


def in_cache(function: Callable[..., pd.DataFrame], **arguments: Any) -> pd.DataFrame:
    """Compute a look-up table once on this machine. It is no result, so it is never recorded."""
    recipe = {"step": function.__name__.strip("_"), "parameters": fingerprint("", arguments)}
    path = cache_folder() / "tables" / file_name(_key(recipe), code_of(function))
    if not path.exists():
        with _lock(path, "TWISTLIB_CACHE"):
            if not path.exists():
                drop_torn(path)
                write(path, function(**arguments), recipe)
    return read(path)[0]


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
