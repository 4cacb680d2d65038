"""A run's folder: claiming it, its word banks, and the files of the finished set."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from twistlib.errors import InputError
from twistlib.files import Output, exclusive, first_line, write_whole
from twistlib.lister.filters import kept
from twistlib.results.provenance import fingerprint
from twistlib.tables import for_spreadsheets

_BANK_COLUMNS = ["topic", "sounds", "bank", "prompt"]
_WORKING_COLUMNS = ["bank", "draft", "perplexity", "iped", "like", "dropped"]

_FINISHED = ("dropped.csv", "twisters.csv")
_REPLACED = ("banks.csv", "requests.jsonl", "models.json", *_FINISHED)


@contextmanager
def claim(folder: str | Path, seed: int, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Hold a folder for one run, once it is clear that no file of the user's would be lost."""
    run = Path(folder).expanduser()
    check_inputs(run, inputs)
    settings, expected = run / "run.json", json.dumps({"seed": int(seed)})
    with exclusive(run, ".lock"):  # two runs in one folder would pay for each reply twice
        if not settings.exists():
            if others := [name for name in (*_REPLACED, "answers.jsonl") if (run / name).exists()]:
                raise InputError(f"{run} holds a {others[0]} of its own; choose another folder")
            write_whole(settings, expected + "\n")
        elif (found := settings.read_text("utf-8", "replace").strip()) != expected:
            raise InputError(
                f"{settings} names a run with {found:.40}; use that seed or another folder"
            )
        _output(run).check(_FINISHED)
        yield run


def check_inputs(folder: str | Path, inputs: Iterable[str | Path]) -> None:
    """Refuse an input that is one of the files which a run in this folder replaces."""
    replaced = [Path(folder, name).expanduser().resolve() for name in _REPLACED]
    for path in inputs:
        if Path(path).expanduser().resolve() in replaced:
            raise InputError(f"{path} would be overwritten; move it, or choose another folder")


def was_built(run: Path) -> bool:
    """Whether the folder holds a run that writes its own twisters."""
    return any(run.glob("answers.jsonl*")) or (run / "banks.csv").exists()


def pin_model(model: Path, run: Path) -> None:
    """Refuse a model that was retrained since it wrote here: its old replies would pass for new."""
    path, answers, now = run / "models.json", run / "answers.jsonl", fingerprint("", model)
    try:
        known = dict(json.loads(path.read_text("utf-8"))) if path.exists() else {}
    except (TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged; delete it") from error
    if known.get(str(model), now) != now and answers.exists() and answers.stat().st_size:
        raise InputError(f"{model} has changed since it wrote in {run}; choose another folder")
    write_whole(path, json.dumps(known | {str(model): now}) + "\n")


def read_banks(folder: str | Path) -> pd.DataFrame:
    """The topics and word banks that a run has saved.

    Args:
        folder: The run's folder.

    Returns:
        `topic`, `sounds`, `bank` and `prompt`, indexed by `id`; for prompt C, also `focus` and
        `audience`. It is the table that `write_twisters` takes.

    Example:
        >>> read_banks("data/twisters").prompt.unique().tolist()
        ['B', 'A']
    """
    path = Path(folder, "banks.csv").expanduser()
    if not path.is_file():
        raise InputError(f"{folder} holds no banks.csv; name the folder of a run that wrote a set")
    damaged = f"{path} is damaged; mend it, or delete it to draw the same banks again"
    try:
        saved = pd.read_csv(path, index_col="id", keep_default_na=False, dtype={"topic": str})
    except ValueError as error:
        raise InputError(damaged) from error
    prompts = ["C"] if {"focus", "audience"} <= set(saved) else ["A", "B"]
    if set(_BANK_COLUMNS) - set(saved) or not saved.prompt.isin(prompts).all():
        raise InputError(damaged)
    if not saved.index.equals(pd.RangeIndex(len(saved))):
        raise InputError(f"the ids in {path} must count from 0; put back the rows that it had")
    return saved


def save_banks(banks: pd.DataFrame, run: Path) -> None:
    """Write `banks.csv`."""
    write_whole(run / "banks.csv", _as_csv(banks).decode())


def save_set(table: pd.DataFrame, run: Path, replace: bool) -> None:
    """Write `twisters.csv` and `dropped.csv`. Unless `replace`, they may not hold another set."""
    dropped = table[table.dropped != ""].filter(["dropped", "like", "topic", "twister"])
    twisters = kept(table).drop(columns=_WORKING_COLUMNS, errors="ignore")
    files = {"dropped.csv": _as_csv(dropped), "twisters.csv": _as_csv(twisters)}
    earlier = {name: (run / name).read_bytes() for name in files if (run / name).exists()}
    if not replace and not earlier.items() <= files.items():
        raise InputError(f"{run} already holds another set; choose another folder")
    _output(run).write(files)


def read_run(folder: str | Path) -> pd.DataFrame:
    """Every row of a finished run, kept or dropped, as its folder has them.

    Args:
        folder: The run's folder.

    Returns:
        The columns of its `twisters.csv`, with the `dropped` and `like` of its `dropped.csv`,
        indexed by `id`. A dropped row has only its `topic`, `twister` and `prompt`.

    Example:
        >>> funnel(read_run("data/twisters")).left.iloc[-1].item()
        2790
    """
    run = Path(folder).expanduser()
    if not all((run / name).is_file() for name in _FINISHED):
        raise InputError(f"{folder} holds no finished set")
    parts = (
        pd.read_csv(run / name, index_col="id", dtype=str, na_filter=False) for name in _FINISHED
    )
    table = pd.concat(parts).rename(index=int).sort_index().fillna("")
    for name in table.columns.intersection(["like", "rank"]):
        table[name] = pd.to_numeric(table[name]).astype("Int64")
    return table.assign(prompt=read_banks(run).prompt) if "prompt" in table else table


def _output(run: Path) -> Output:
    """A folder may have no manifest. Then its files are known by their headers."""
    marks = {"dropped.csv": "id,dropped,", "twisters.csv": ",twister_arpabet,twister_ipa"}
    unlisted = [name for name, mark in marks.items() if mark in first_line(run / name)]
    return Output(run, "lister", unlisted=unlisted)


def _as_csv(table: pd.DataFrame) -> bytes:
    return for_spreadsheets(table).to_csv(lineterminator="\n").encode()
