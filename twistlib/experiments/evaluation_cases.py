"""Outputs for the case studies, as tables of `system`, `input` and `text`."""

from collections.abc import Mapping

import pandas as pd

from twistlib import lister
from twistlib.errors import check_at_least
from twistlib.experiments import training
from twistlib.experiments.evaluation import BEAM, HUMAN, WRITTEN, base_label
from twistlib.experiments.training_runs import CASE_SOUNDS, CASES, Run
from twistlib.experiments.twisters import rewrites, twisters
from twistlib.metrics.evaluation import repetition
from twistlib.models.tasks import INPUTS
from twistlib.text import words

_LOOP = 1 / 3  # the share of repeated trigrams above which a text loops


def _available(
    chosen: list[Run], task: str, finish: bool
) -> tuple[list[Run], list[Run], list[str]]:
    """A task's unconstrained runs with results, each model's largest, and the others' labels."""
    wanted = [run for run in chosen if run.task == task and run.kind != "pacd"]
    done = [run for run in wanted if not training.why_not(run, finish)]
    largest = {run.name: run for run in done}
    return done, list(largest.values()), [run.label for run in wanted if run not in done]


def unconstrained(chosen: list[Run], task: str, finish: bool) -> tuple[pd.DataFrame, list[str]]:
    """Each run's outputs on the `CASES`, marking a model's `largest`, and the runs without any."""
    done, largest, absent = _available(chosen, task, finish)
    rows = [
        (run.label, case.input, case.text, run in largest)
        for run in done
        for case in training.cases(run).itertuples()
    ]
    return pd.DataFrame(rows, columns=["system", "input", "text", "largest"]), absent


def constrained(run: Run, beam_model: str, finish: bool) -> pd.DataFrame:
    """The first case under each pair of sounds: a PACD run, its base model, and the beam."""
    tables = [] if training.why_not(run, finish) else [training.cases(run).assign(system=run.label)]
    for label, method, model in (base_label(run), "pacd", run.model), (BEAM, "beam", beam_model):
        for pair in CASE_SOUNDS:
            table = twisters([CASES["topic"][0]], method, model, {"sounds": pair.split()})
            tables.append(table.rename(columns={"topic": "input"}).assign(system=label))
    return pd.concat(tables, ignore_index=True)[["system", "input", "sounds", "text"]]


def with_rewrites(cases: pd.DataFrame, model: str) -> pd.DataFrame:
    """The style-transfer cases, and then what `rewrite` makes of the same inputs."""
    table = rewrites(list(CASES["style"]), model).rename(columns={"source": "input"})
    table = table.assign(system="rewrite", largest=True)
    return pd.concat([cases, table[cases.columns]], ignore_index=True).astype({"largest": bool})


def on_test_rows(chosen: list[Run], task: str, rows: int, finish: bool) -> pd.DataFrame:
    """For the first test rows: the input, the human twister, and each model's output. By `row`."""
    check_at_least(0, test_rows=rows)
    test = lister.held_out_set().head(min(rows, chosen[0].test_rows))
    texts = {"Input": test[INPUTS[task]], HUMAN: test.twister}
    texts |= {run.label: training.outputs(run).text for run in _available(chosen, task, finish)[1]}
    texts[WRITTEN] = lister.open_set("zero-shot").query("task == @task").text
    table = pd.DataFrame(texts, test.index).rename_axis(index="row", columns="system")
    return table.stack().dropna().rename("text").reset_index()


def faults(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """For each table, how many outputs loop, end without a full stop, or only repeat the input."""

    def count(table: pd.DataFrame) -> dict[str, int]:
        pairs = list(zip(table.text, table.input, strict=True))
        ends = (".", "!", "?")
        return {
            "outputs": len(pairs),
            "loops": sum(repetition(text, 3) > _LOOP for text, _ in pairs),
            "unfinished": sum(not text.rstrip("\"'”’ ").endswith(ends) for text, _ in pairs),
            "copies the input": sum(words(a.lower()) == words(b.lower()) for a, b in pairs),
        }

    return pd.DataFrame(map(count, tables.values()), list(tables))
