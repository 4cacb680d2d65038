"""What each public function costs through Python, the command and a notebook, beside its peer."""

import json
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd

from twistlib import corpora
from twistlib.datasets import PROJECT_DATA
from twistlib.errors import check_choice
from twistlib.experiments import speed_jobs
from twistlib.experiments.speed_inputs import inputs
from twistlib.experiments.speed_jobs import (
    CHAPTER,
    CHAPTERS,
    COMMAND,
    JOBS,
    NOTEBOOK,
    PEER,
    PYTHON,
    Job,
)
from twistlib.experiments.timing import run_python
from twistlib.phonology import norms
from twistlib.results import in_parts, step
from twistlib.text import words

SMALL_MODEL = "EleutherAI/pythia-14m"

# The runs. A warm-up is a first item whose time is mostly start-up, and is not reported.
ONE, BATCH, BOOK, LARGE, WARM_UP = "one", "batch", "book", "ten times", "warm-up"

# A first text that loads all that any text needs: the number speller and the guesser too.
_FIRST = "Her 12 blorps sang."

_NOTEBOOK = """
from twistlib import notebook
from twistlib.experiments.speed_jobs import call, read_items

notebook.start()
notebook.show(call({name!r}, "Python", read_items({file!r}), {options!r}).head(), "First rows")
"""


class Trial(NamedTuple):
    """One fresh process. It takes each run's number of items in turn, and none of them twice."""

    route: str
    options: dict[str, Any]
    runs: dict[str, int]


def trials(name: str, small_model: str, scale: float, in_full: bool) -> Iterator[Trial]:
    """The processes that time a job, with every size multiplied by `scale`."""
    job = JOBS[name]
    book, batch, large = (ceil(scale * size) for size in (job.book, job.batch, 10 * job.book))
    doors = (COMMAND, NOTEBOOK) if job.verb else ()
    yield from (Trial(route, job.usual, {ONE: 1, BATCH: batch}) for route in (PYTHON, PEER))
    yield from (Trial(route, job.usual, {ONE: 1}) for route in doors)
    if name in CHAPTERS:
        yield Trial(CHAPTER, {}, {ONE: 1})
    if job.light:
        options = job.usual if in_full else job.light | {"model": small_model}
        yield Trial(PYTHON, options, {WARM_UP: 1, BOOK: book, LARGE: large})
        yield Trial(PEER, options, {WARM_UP: 1, LARGE: large if in_full else book})
    else:  # the batch was the book's size, and would have warmed the caches of words
        options = job.usual
        yield Trial(PYTHON, options, {WARM_UP: 1, LARGE: large})
        if in_full or job.inputs == "sentences":  # the other peers take many minutes
            yield Trial(PEER, options, {WARM_UP: 1, LARGE: large})
    yield from (Trial(route, options, {LARGE: large}) for route in doors)


@step(files=corpora.BROWN + norms.FILES, version=2)
def function_costs(
    name: str, small_model: str = SMALL_MODEL, scale: float = 1.0, in_full: bool = False
) -> pd.DataFrame:
    """For each `route` and `run` of a job: its `items`, `seconds` and peak `megabytes`.

    The run of one item includes the start-up, as does any run of the command or a notebook.
    `in_full` keeps the usual settings in the large runs, and gives every peer all of their items.
    """
    check_choice("function", name, JOBS)

    def work(some: list[Trial]) -> pd.DataFrame:
        return _time(name, some[0], inputs(JOBS[name].inputs, sum(some[0].runs.values())))

    planned = list(trials(name, small_model, scale, in_full))
    return in_parts(planned, work, 1).reset_index(drop=True)


@step(files=corpora.BROWN + norms.FILES)
def awkward_costs(name: str, scale: float = 1.0) -> pd.DataFrame:
    """The costs of one long text and of unknown words, each at two numbers of `words`."""
    check_choice("function", name, ("score", "features"))
    sizes = {"small": ceil(200 * scale), "large": ceil(2_000 * scale)}
    prose, invented = (
        inputs(kind, 1 + sum(sizes.values())).text for kind in ("sentences", "unknown words")
    )
    parts = slice(0, 1), slice(1, 1 + sizes["small"]), slice(1 + sizes["small"], None)
    kinds = {
        "one long text": ([" ".join(prose.iloc[part]) for part in parts], dict.fromkeys(sizes, 1)),
        "unknown words": (list(invented), sizes),
    }
    tables = {}
    for (kind, (texts, runs)), source in zip(kinds.items(), (prose, invented), strict=True):
        trial = Trial(PYTHON, JOBS[name].usual, {WARM_UP: 1} | runs)
        lengths = [len(words(" ".join(source.iloc[part]))) for part in parts[1:]]
        tables[kind] = _time(name, trial, pd.DataFrame({"text": texts})).assign(words=lengths)
    table = pd.concat(tables, names=["input"]).reset_index("input").reset_index(drop=True)
    return table[["input", "words", "seconds", "megabytes"]]


@step()
def help_cost() -> pd.DataFrame:
    """The `seconds` and `megabytes` of `twistlib --help`."""
    with TemporaryDirectory() as folder:
        return pd.DataFrame([run_python(["-m", "twistlib", "--help"], Path(folder))])


def _time(name: str, trial: Trial, items: pd.DataFrame) -> pd.DataFrame:
    if not JOBS[name].light:
        items = items.copy()
        items.iloc[0] = _FIRST
    with TemporaryDirectory() as temporary:
        file = Path(temporary, "items.csv")
        items.to_csv(file, index=False)
        whole = run_python(_arguments(name, trial, file), file.parent)
        reported = trial.route in (PYTHON, PEER)
        used = json.loads(file.with_suffix(".json").read_text()) if reported else [whole]
    table = pd.DataFrame({"route": trial.route, "run": trial.runs.keys()}).join(pd.DataFrame(used))
    table["seconds"] -= table.seconds.shift(fill_value=0)
    return table.assign(items=trial.runs.values())[table.run != WARM_UP]


def _arguments(name: str, trial: Trial, file: Path) -> list[str]:
    """What Python is started with."""
    route, options, runs = trial
    if route == COMMAND:
        return ["-m", "twistlib", *command_line(JOBS[name], options, file)]
    if route == NOTEBOOK:
        from nbformat import v4, write

        cell = v4.new_code_cell(_NOTEBOOK.format(name=name, file=str(file), options=options))
        write(v4.new_notebook(cells=[cell]), page := str(file.with_suffix(".ipynb")))
        return ["-m", "papermill", page, page, "--kernel", "python3", "--language", "python"]
    if route == CHAPTER:
        return ["-m", "papermill", *_chapter_line(name, file)]
    sizes = map(str, runs.values())
    return ["-m", speed_jobs.__name__, name, route, str(file), json.dumps(options), *sizes]


def _chapter_line(name: str, file: Path) -> list[str]:
    """The arguments that make papermill run a job's chapter on the one item of a file."""
    chapter, parameter = CHAPTERS[name]
    (text,) = speed_jobs.read_items(str(file)).text
    forms = {"input": {"input": str(file), "prompt": "text"}, "topic": {"topic": text}}
    parameters = json.dumps(forms.get(parameter, {parameter: [text]}))
    page = PROJECT_DATA.parent / "notebooks" / f"{chapter}.ipynb"
    return [str(page), str(file.with_suffix(".ipynb")), "--parameters_yaml", parameters]


def command_line(job: Job, options: dict[str, Any], file: Path) -> list[str]:
    """The arguments that make the command do a job on a file of items."""
    column = "--prompt" if job.inputs == "pairs" else "--column"
    line = [job.verb, "--input", str(file), column, "text", "--format", "csv"]
    for option, value in options.items():
        values = value if isinstance(value, list) else [value]
        line += [f"--{option.replace('_', '-')}", *map(str, values)]
    return line
