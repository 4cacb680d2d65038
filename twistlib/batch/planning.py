"""From notebooks and a grid to a list of runs, all checked before any starts."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from twistlib.batch import checks
from twistlib.batch.declarations import Notebook, read_notebook
from twistlib.batch.grids import MAX_RUNS, Grid, combinations, read_grid
from twistlib.batch.keys import hide_keys, keys_pattern, refuse_keys
from twistlib.errors import InputError, check_choice

Notebooks = str | PathLike[str] | Iterable[str | PathLike[str]]

_SHOWN = 8  # faults in one message

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """A notebook with the values that the grid gives it."""

    notebook: Notebook
    given: dict[str, Any]

    @property
    def values(self) -> dict[str, Any]:
        """Every parameter's value, given or default."""
        return self.notebook.defaults | self.given

    @property
    def name(self) -> str:
        """The name of the executed notebook, the same in any grid that holds this run."""
        digest = hashlib.sha256(json.dumps(self.values, sort_keys=True).encode()).hexdigest()
        return f"{self.notebook.path.stem}-{digest[:10]}"

    def __str__(self) -> str:
        given = ", ".join(f"{name}={value!r:.60}" for name, value in self.given.items())
        return f"{self.name} ({given})" if given else self.name


def plan(notebooks: Notebooks, grid: Grid) -> list[Run]:
    """The distinct runs, in order. A notebook takes those of the parameters that it declares."""
    try:
        return _plan(_read_all(notebooks), grid)
    except InputError as error:  # a message may quote a value
        raise InputError(hide_keys(str(error), keys_pattern())) from None


def _read_all(notebooks: Notebooks) -> list[Notebook]:
    listed = [notebooks] if isinstance(notebooks, str | PathLike) else notebooks
    paths = {path.resolve(): path for path in (Path(name).expanduser() for name in listed)}
    if not paths:
        raise InputError("no notebook was given")
    stem, number = Counter(path.stem for path in paths.values()).most_common(1)[0]
    if number > 1:
        raise InputError(f"{number} notebooks are named {stem!r}; rename one")
    return list(map(read_notebook, paths.values()))


def _plan(notebooks: list[Notebook], grid: Grid) -> list[Run]:
    declared = dict.fromkeys(name for notebook in notebooks for name in notebook.parameters)
    blocks = read_grid(grid, declared)
    names = dict.fromkeys(name for block in blocks for name in block)
    faults: dict[str, None] = {}
    for name in names:
        if not declared:
            raise InputError(
                f"{notebooks[0].path} has no cell tagged `parameters` to set {name} in"
            )
        try:
            check_choice("parameter", name, declared)
        except InputError as error:
            faults[str(error)] = None
    runs: dict[str, Run] = {}
    for notebook in notebooks:
        own = notebook.parameters
        lists = [name for name in own if own[name].takes_list]
        parts = [{name: block[name] for name in block if name in own} for block in blocks]
        for given in combinations(parts, lists):
            try:
                run = _checked(notebook, given)
                runs.setdefault(run.name, run)
            except InputError as error:
                faults[f"{notebook.path.stem}: {error}"] = None
        if len(runs) > MAX_RUNS:
            raise InputError(f"these notebooks have more than {MAX_RUNS:,} runs on this grid")
    faults |= dict.fromkeys(_shared_outputs(runs.values()))
    if faults:
        more = f" | and {len(faults) - _SHOWN} more" * (len(faults) > _SHOWN)
        raise InputError(f"nothing was run: {' | '.join(list(faults)[:_SHOWN])}{more}")
    for notebook in notebooks:
        if others := [name for name in names if name not in notebook.parameters]:
            log.warning("%s runs without %s, which it lacks", notebook.path.stem, ", ".join(others))
    return list(runs.values())


def _checked(notebook: Notebook, given: dict[str, Any]) -> Run:
    given = {name: value for name, value in given.items() if value is not None}
    refuse_keys(given)
    run = Run(notebook, {name: notebook.parameters[name].convert(given[name]) for name in given})
    checks.check_inputs(run.values)
    if notebook.checks_itself:
        checks.check_profile(run.values)
    if notebook.is_chapter:
        checks.check_chapter(run.values, notebook.defaults)
    return run


def _shared_outputs(runs: Iterable[Run]) -> list[str]:
    outputs = Counter(text for run in runs for text in checks.texts_in(run.given.get("output")))
    return [
        f"{number} runs would write to the output {text}; give each its own, in a row of its own"
        for text, number in outputs.items()
        if text and number > 1
    ]
