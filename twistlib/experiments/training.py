"""The results of a run: its loss curve, and its outputs on the test set and the case studies.

`python -m twistlib.experiments.training` computes whatever the `cpu` profile lacks.
"""

import logging
import os
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from twistlib import lister
from twistlib.errors import InputError
from twistlib.experiments import training_steps as steps
from twistlib.experiments.training_runs import CASE_SOUNDS, CASES, TASKS, Run, runs
from twistlib.experiments.training_speed import TIMED, training_speed
from twistlib.models.tasks import INPUTS
from twistlib.tables import read_columns
from twistlib.text import words
lazy from twistlib.training import Settings, train
lazy from twistlib.training.pairs import split_pairs

__all__ = ["TASKS", "Run", "cases", "curve", "outputs", "overview", "runs", "why_not"]

log = logging.getLogger(__name__)


def why_not(run: Run, finish: bool = False) -> str:
    """Why a run's results are not to be asked for, or "" if they are. Nothing is computed.

    A run of the book is always asked for, so that a missing record is an error.
    """
    try:
        _calls(run)
    except InputError as error:
        return str(error)
    if run.remote_code and not run.trust_remote_code:
        return "it runs code of its own, which needs trust_remote_code"
    if run.writer == "endpoint" and not (run.base_url or os.environ.get("OPENAI_API_KEY")):
        return "it needs OPENAI_API_KEY"
    return ""


def may_run(calls: Iterable[partial[pd.DataFrame]], of_the_book: bool, finish: bool) -> bool:
    """Every call may run."""
    return True


def curve(run: Run) -> pd.DataFrame:
    """`step`, `epoch`, `train_loss`, `validation_loss` (in nats a target token) and `best`."""
    return _calls(run)["curve"]()


def outputs(run: Run) -> pd.DataFrame:
    """By TwistList row: `text`, and `stopped`, which is false if the length limit ended it.

    A tuned run adds `reference_loss`, the mean over the `reference_tokens` of the human twister,
    end of text included. Its exponential is that row's perplexity. A PACD run adds `sounds`.
    """
    return _calls(run)["outputs"]()


def unlooped(run: Run) -> pd.DataFrame:
    """A tuned run's `outputs` when no three tokens may come twice. The book records GPT-2's."""
    return steps.training_outputs_unlooped(*_calls(run)["outputs"].args)


def cases(run: Run) -> pd.DataFrame:
    """`input` and `text` for the `CASES`; under PACD, for the first with each of `CASE_SOUNDS`."""
    return _calls(run)["cases"]()


def weights(run: Run) -> Path:
    """The folder for a run's weights. It exists only where the run was trained."""
    return steps.weights_folder(run.model, _recipe(run))


def overview(chosen: Iterable[Run], finish: bool = False) -> pd.DataFrame:
    """A row for each run: `run`, `label`, `name`, `task`, `size`, `kind` and `why_not`."""
    names = ("label", "name", "task", "size", "kind")
    return pd.DataFrame(
        {"run": run}
        | {name: getattr(run, name) for name in names}
        | {"why_not": why_not(run, finish)}
        for run in chosen
    )


def own_run(
    model: str, pairs: str, task: str, output: str, hold_out: int, **options: Any
) -> tuple[Path, pd.DataFrame]:
    """Train any model on a file, or on the open set: the folder of its weights, and its curve."""
    source = pairs or _open_set()
    rows, held_out = split_pairs(source, hold_out or None, Settings(task, seed=options["seed"]))
    recipe = {"pairs": rows, "validation": held_out, "task": task, **options}
    folder = Path(output).expanduser() if output else steps.weights_folder(model, recipe)
    return folder, train(model=model, output=folder, **recipe)


def summary(chosen: Iterable[Run]) -> pd.DataFrame:
    """A row for each tuned run: its best checkpoint's losses, and how its test outputs end."""
    rows = []
    for run in chosen:
        losses, written = curve(run), outputs(run)
        best, tokens = losses[losses.best].iloc[0], written.reference_tokens
        rows.append(
            {"task": run.task, "label": run.label, "name": run.name, "size": run.size}
            | {
                "untrained": losses.validation_loss.iloc[0],
                "validation": best.validation_loss,
                "best epoch": best.epoch,
                "test": (written.reference_loss * tokens).sum() / tokens.sum(),
                "stopped": 100 * written.stopped.mean(),
                "looped": 100
                * written.text[~written.stopped].map(_repeats_itself).sum()
                / len(written),
                "words": written.text.map(words).map(len).mean(),
                "minutes": (losses.attrs["cpu_seconds"] or float("nan")) / 60,
            }
        )
    return pd.DataFrame(rows)


def _repeats_itself(text: str) -> bool:
    """Whether the last 12 characters of a text have come at least twice before."""
    return text.count(text[-12:]) > 2


def speeds(finish: bool = False) -> dict[str, pd.DataFrame]:
    """`training_speed` for each of the `TIMED` models, with `rate` in tokens a second.

    As with the book's runs, one that has no record is left out unless `finish` is set.
    """
    rows = _recipe(Run("", "", size=160, validation_rows=48))
    calls = {
        name: partial(training_speed, name, rows["pairs"], rows["validation"]) for name in TIMED
    }
    tables = {name: call() for name, call in calls.items() if may_run([call], True, finish)}
    return {name: table.assign(rate=table.tokens / table.seconds) for name, table in tables.items()}


def complete(run: Run) -> None:
    """Compute whichever of a run's results are not stored."""
    for call in _calls(run).values():
        call()


def _calls(run: Run) -> dict[str, partial[pd.DataFrame]]:
    paraphrases = lister.open_set("test-paraphrases").paraphrase.head(run.test_rows)
    inputs = CASES[run.task]
    if run.kind == "zero-shot":
        how = (run.max_tokens, run.writer, run.base_url)
        return {
            "outputs": partial(steps.zero_shot_outputs, run.model, run.task, paraphrases, *how),
            "cases": partial(steps.zero_shot_cases, run.model, run.task, inputs, *how),
        }
    trained = (run.model, _recipe(run))
    if run.kind == "pacd":
        tested = partial(steps.training_pacd, *trained, list(paraphrases.index))
        studied = partial(steps.training_pacd_cases, *trained, inputs[0], CASE_SOUNDS)
    else:
        tested = partial(steps.training_outputs, *trained, paraphrases, run.max_tokens)
        studied = partial(steps.training_cases, *trained, inputs, run.max_tokens)
    return {"curve": partial(steps.training_curve, *trained), "outputs": tested, "cases": studied}


def _recipe(run: Run) -> steps.Recipe:
    table, columns = _own_set(run.data) if run.data else _open_set(), [INPUTS[run.task], "twister"]
    if (have := (table.split == "train").sum()) < run.size:
        raise InputError(f"the set is too small: it has {have:,} training rows of {run.size:,}")
    held_out = table[table.split == "validation"].sort_values("rank").head(run.validation_rows)
    return {
        "pairs": lister.training_split(table, run.size)[columns].reset_index(drop=True),
        "validation": held_out[columns].reset_index(drop=True),
        **run.settings,
    } | ({"trust_remote_code": True} if run.remote_code and run.trust_remote_code else {})


@cache
def _open_set() -> pd.DataFrame:
    return lister.open_set()


def _own_set(path: str) -> pd.DataFrame:
    table = read_columns(path, [*INPUTS.values(), "twister", "split", "rank"])
    return table.assign(rank=pd.to_numeric(table["rank"], errors="coerce"))


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("twistlib").setLevel(logging.INFO)
    for each in runs("cpu"):
        log.warning("%s, %s", each.label, each.task)
        complete(each)
    unlooped(runs("cpu")[0])
    speeds(finish=True)
