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
from twistlib.batch.grids import MAX_RUNS, Grid, combinations, read_grid, typed
from twistlib.batch.keys import hide_keys, keys_pattern, refuse_keys
from twistlib.errors import InputError, check_choice
from twistlib.notebook.parameters import PROFILES

type Notebooks = str | PathLike[str] | Iterable[str | PathLike[str]]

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
    declared = dict.fromkeys(name for notebook in notebooks for name in notebook.kinds)
    blocks = read_grid(grid, declared)
    names = dict.fromkeys(name for block in blocks for name in block)
    if names and not declared:
        raise InputError(f"{notebooks[0].path} has no cell tagged `parameters` for the grid to set")
    faults: dict[str, None] = {}
    for name in names:
        try:
            check_choice("parameter", name, declared)
        except InputError as error:
            faults[str(error)] = None
    runs: dict[str, Run] = {}
    for notebook in notebooks:
        for given in combinations(blocks, notebook.kinds):
            try:
                run = _checked(notebook, given)
                runs.setdefault(run.name, run)
            except InputError as error:
                faults[f"{notebook.path.stem}: {error}"] = None
        if len(runs) > MAX_RUNS:
            raise InputError(f"these notebooks have more than {MAX_RUNS:,} runs on this grid")
    faults |= dict.fromkeys(_shared_outputs(runs.values()))
    if faults:
        listed = list(faults)
        if len(listed) > _SHOWN:
            listed[_SHOWN:] = [f"and {len(faults) - _SHOWN} more"]
        raise InputError(f"nothing was run: {' | '.join(listed)}")
    for notebook in notebooks:
        if others := [name for name in names if name not in notebook.kinds]:
            log.warning("%s runs without %s, which it lacks", notebook.path.stem, ", ".join(others))
    return list(runs.values())


def _checked(notebook: Notebook, given: dict[str, Any]) -> Run:
    given = {name: value for name, value in given.items() if value is not None}
    refuse_keys(given)
    run = Run(notebook, {name: typed(name, given[name], notebook.kinds[name]) for name in given})
    checks.check_inputs(run.values)
    if notebook.checks_itself and "profile" in run.values:
        check_choice("profile", run.values["profile"], PROFILES)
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
