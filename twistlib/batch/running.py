"""A batch: skip what is finished, run the rest, and gather the results."""

import json
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from functools import cache, partial
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Any

import pandas as pd
from joblib import cpu_count

from twistlib.batch import stamps
from twistlib.batch.checks import exists, texts_in
from twistlib.batch.executing import Executed, execute, execute_on_worker
from twistlib.batch.grids import Grid
from twistlib.batch.keys import hide_keys, keys_pattern
from twistlib.batch.planning import Notebooks, Run, plan
from twistlib.errors import InputError, check_workers
from twistlib.files import Output, first_line, write_whole
from twistlib.tables import for_spreadsheets, tidy
lazy from twistlib import cluster

# Each run as it ends, with a function that gives its notebook.
type Outcomes = Generator[tuple[Run, Callable[[], Executed]]]

_SHARED_SETTINGS = ("DATA", "CACHE", "RESULTS", "RECORDS", "ANEW", "TRUST")  # after TWISTLIB_
_OURS = ("notebook", "run", "status", *tidy.COLUMNS)  # columns that no parameter may take
_TABLE = "results.csv"
_LONGEST_CAUSE = 300  # characters

log = logging.getLogger(__name__)


class RunsFailed(InputError):
    """Some runs failed. `failures` maps each to its cause, and `table` holds the others' rows."""

    table: pd.DataFrame
    failures: dict[str, str]


def run(
    notebooks: Notebooks,
    grid: Grid = None,
    output: str | PathLike[str] = "runs",
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Execute notebooks over a grid of parameters, and gather the tables that they show.

    Args:
        notebooks: One .ipynb file, or several.
        grid: A file, a dict of lists of values, a list of such dicts, or a DataFrame with a row a
            run. With none, each notebook runs once as it is.
        output: The folder for the executed notebooks and `results.csv`.
        scheduler: The address of a Dask cluster to run on.
        workers: How many notebooks run at a time on this machine.
        force: Repeat the runs that are finished too.

    Returns:
        A row for each cell shown: `notebook`, the grid's parameters, `run`, `table`, `row`,
        `column`, and its `value` or `text`.

    Raises:
        RunsFailed: After the other runs have finished, if any failed.

    Example:
        >>> run("notebooks/phonology.ipynb", {"text": ["Goats knit.", "Fish"]})
    """
    check_workers(workers, scheduler)
    runs, folder = plan(notebooks, grid), Path(output).expanduser()
    _output(folder, runs, grid).check([_TABLE])
    cells = {} if force else _finished(runs, folder)
    if cells:
        log.info("skipping %d of %d runs, which are finished", len(cells), len(runs))
    failures = {}
    if todo := [run for run in runs if run.name not in cells]:
        ends = _locally(todo, workers or 1) if scheduler is None else _on_cluster(todo, scheduler)
        with closing(ends):
            for number, (each, result) in enumerate(ends, 1):
                executed, cause = _saved(result, folder / f"{each.name}.ipynb")
                if cause:
                    failures[each.name] = cause
                    log.warning("[%d/%d] FAILED %s: %s", number, len(todo), each, cause)
                else:
                    cells[each.name] = list(tidy.shown_cells(executed))
                    seconds = executed["metadata"]["twistlib"]["seconds"]
                    log.info("[%d/%d] done in %.0f s: %s", number, len(todo), seconds, each)
    table = _gather(runs, cells)
    content = for_spreadsheets(table).to_csv(index=False, lineterminator="\n").encode()
    _output(folder, runs, grid).write({_TABLE: content})
    log.info("%d rows of %d runs are in %s", len(table), len(cells), folder / _TABLE)
    if failures:
        error = RunsFailed(_summary(runs, failures))
        error.table, error.failures = table, failures
        raise error
    return table


def preview(
    notebooks: Notebooks, grid: Grid = None, output: str | PathLike[str] = "runs"
) -> pd.DataFrame:
    """Check a batch without running it. The arguments are those of `run`.

    Returns:
        A row a run: `notebook`, the grid's parameters, `run`, and `status`: "finished" or "to run".
    """
    runs = plan(notebooks, grid)
    finished = _finished(runs, Path(output).expanduser())
    status = ["finished" if run.name in finished else "to run" for run in runs]
    return _describe(runs).assign(status=status)


def _output(folder: Path, runs: Sequence[Run], grid: Grid) -> Output:
    """A table that has no manifest is known by its header."""
    named = {text for run in runs for text in texts_in(run.values) if exists(text, Path())}
    inputs = [*named, grid] if isinstance(grid, str | PathLike) else named
    header = first_line(folder / _TABLE)
    is_ours = header.startswith("notebook,") and header.endswith(",".join(["run", *tidy.COLUMNS]))
    paths = [Path(name).expanduser() for name in inputs]
    return Output(folder, "run", paths, [_TABLE] if is_ours else [])


def _finished(runs: Sequence[Run], folder: Path) -> dict[str, list[list[Any]]]:
    """The cells of each run that ended well, from all the same inputs."""
    if os.environ.get("TWISTLIB_ANEW"):
        return {}
    code, hashed = stamps.library(), cache(stamps.content)
    cells = {}
    for run in runs:
        try:
            executed = json.loads((folder / f"{run.name}.ipynb").read_bytes())
            outcome = executed["metadata"]["twistlib"]
        except FileNotFoundError, ValueError, KeyError:
            continue
        if not outcome["error"] and stamps.holds(outcome["stamp"], run, code, hashed):
            cells[run.name] = list(tidy.shown_cells(executed))
    return cells


def _locally(runs: Sequence[Run], workers: int) -> Outcomes:
    threads = str(max(1, cpu_count() // min(workers, len(runs))))
    settings = (
        {"OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS", threads)} if workers > 1 else {}
    )
    pool, stop = ThreadPoolExecutor(workers), Event()
    try:
        futures = {
            pool.submit(execute, run, Path.cwd(), settings, stop.is_set): run for run in runs
        }
        for future in as_completed(futures):
            yield futures.pop(future), future.result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop.set()
        pool.shutdown()


def _on_cluster(runs: Sequence[Run], scheduler: str) -> Outcomes:
    names = (f"TWISTLIB_{name}" for name in _SHARED_SETTINGS)
    settings = {name: os.environ[name] for name in names if name in os.environ}
    with cluster.connect(scheduler) as client:
        work = partial(execute_on_worker, folder=Path.cwd(), settings=settings)
        futures = {cluster.submit(client, work, run): run for run in runs}
        for future in cluster.as_they_end(client, futures):
            yield futures[future], partial(cluster.collect, future)


def _saved(result: Callable[[], Executed], path: Path) -> tuple[Executed, str]:
    """Save a run's notebook. The cause of a failure is one line; it is empty if there was none."""
    try:
        executed = result()
    except Exception as error:  # no notebook came back
        path.unlink(missing_ok=True)
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        executed, cause = {}, hide_keys(cause, keys_pattern())
    else:
        write_whole(path, json.dumps(executed, indent=1))
        cause = executed["metadata"]["twistlib"]["error"]
    return executed, " ".join(cause.split())[:_LONGEST_CAUSE]


def _describe(runs: Sequence[Run]) -> pd.DataFrame:
    """A row a run: its notebook, each parameter that the grid sets, and its name."""
    table = pd.DataFrame({"notebook": [run.notebook.path.stem for run in runs]})
    for name in dict.fromkeys(name for run in runs for name in run.given):
        values = pd.Series([_flat(run.values.get(name)) for run in runs], dtype=object)
        column = f"parameter_{name}" if name in _OURS else name
        table[column] = values.convert_dtypes() if values.hasnans else values.infer_objects()
    return table.assign(run=[run.name for run in runs])


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def _gather(runs: Sequence[Run], cells: Mapping[str, list[list[Any]]]) -> pd.DataFrame:
    """A row for each cell that a finished run showed, and one empty row if it showed none."""
    nothing = [[None] * len(tidy.COLUMNS)]
    rows = [[name, *cell] for name, shown in cells.items() for cell in shown or nothing]
    table = pd.DataFrame(rows, columns=["run", *tidy.COLUMNS])
    table = table.astype(dict.fromkeys(table, "str") | {"value": "float64"})
    return _describe(runs).merge(table, on="run")


def _summary(runs: Sequence[Run], failures: dict[str, str]) -> str:
    by_cause = defaultdict(list)
    for run in runs:
        if run.name in failures:
            by_cause[failures[run.name]].append(str(run))
    listing = " | ".join(f"{', '.join(names)}: {cause}" for cause, names in by_cause.items())
    return f"{len(failures)} of {len(runs)} runs failed: {listing}"
