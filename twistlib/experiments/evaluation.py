"""The systems that the chapters compare, each with the statistics of its outputs.

`python -m twistlib.experiments.evaluation` scores the finished runs of the `cpu` profile.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from twistlib import lister
from twistlib.errors import check_at_least
from twistlib.experiments import training
from twistlib.experiments.evaluation_steps import (
    SCORING,
    Scoring,
    output_judgements,
    output_scores,
)
from twistlib.experiments.training_runs import TASKS, Run, runs
from twistlib.experiments.twisters import twisters_on_twistlist

HUMAN, COPY, WRITTEN = "Human twisters", "Copied input", "Model-written zero-shot"
BEAM = "Beam generator"

BASE_MODEL, BEAM_MODEL = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-360M"

# What a run measures itself. They are NaN for a system that does not.
_OF_A_RUN = ["stopped", "reference_loss", "reference_tokens"]


class System(NamedTuple):
    """Outputs by test row, or the name of a column of the test set; or why there are none."""

    label: str
    outputs: pd.DataFrame | str | None
    why_not: str = ""
    of_the_book: bool = True


@dataclass
class Evaluation:
    """By label: each system's statistics by test row, and why any other has none."""

    scores: dict[str, pd.DataFrame]
    missing: dict[str, str]
    labels: list[str]

    def among(self, pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """Those of the pairs whose systems both have scores."""
        return [pair for pair in pairs if set(pair) <= set(self.scores)]


def chosen_runs(
    profile: str, model: str = "", size: int = 0, trust_remote_code: bool = False
) -> list[Run]:
    """A profile's runs, smallest first within each model, and then any `model` of your own.

    Yours is trained for both tasks as the profile's GPT-2 is, or on `size` rows.
    """
    check_at_least(0, size=size)
    chosen = runs(profile)
    if trust_remote_code:
        chosen = [replace(run, trust_remote_code=run.remote_code) for run in chosen]
    if model or size:
        own = replace(pacd_run(profile, model, size), kind="tuned")
        if model and trust_remote_code:
            own = replace(own, remote_code=True, trust_remote_code=True)
        chosen += [replace(own, task=task) for task in TASKS]
    names = [run.name for run in chosen]
    return sorted(
        dict.fromkeys(chosen),
        key=lambda run: (run.kind == "zero-shot", names.index(run.name), run.size),
    )


def pacd_run(profile: str, model: str = "", size: int = 0) -> Run:
    """The profile's run with PACD, on any other model or number of training rows."""
    check_at_least(0, size=size)
    usual = next(run for run in runs(profile) if run.kind == "pacd")
    run = replace(usual, size=size or usual.size)
    return replace(run, name=model, model=model) if model else run


def base_label(run: Run) -> str:
    """The label of a run's model under PACD without training."""
    return f"{run.name.removesuffix('+LoRA')} with PACD"


def scoring(profile: str, judged: int = 0, bert_model: str = "") -> Scoring:
    """A profile's settings, with any changes."""
    check_at_least(0, judged=judged)
    usual = SCORING[profile]
    return usual._replace(judged=judged or usual.judged, bert_model=bert_model or usual.bert_model)


def unconstrained(chosen: list[Run], task: str, how: Scoring, finish: bool = False) -> Evaluation:
    """The fine-tuned and zero-shot systems of a task, the copied input, and the human twisters."""
    written = lister.open_set("zero-shot").query("task == @task")[["text"]]
    systems = [
        *(_of_run(run, finish) for run in chosen if run.task == task and run.kind != "pacd"),
        System(WRITTEN, written),
        System(COPY, "input"),
        System(HUMAN, "twister"),
    ]
    return _evaluate(systems, task, chosen[0].test_rows, how, finish)


def constrained(run: Run, beam_model: str, how: Scoring, finish: bool = False) -> Evaluation:
    """In order: a PACD run's model without it and with it, its base with it, the beam, people."""

    def decoded(label: str, method: str, model: str, usual: str) -> System:
        call = partial(twisters_on_twistlist, run.test_rows, method, model)
        of_the_book = model == usual and run.test_rows == runs("cpu")[0].test_rows
        if training.may_run([call], of_the_book, finish):
            table = call()
            stopped = table.stop != "max_length" if "stop" in table else True
            return System(label, table.assign(stopped=stopped), "", of_the_book)
        return System(label, None, "not run")

    systems = [
        _of_run(replace(run, kind="tuned"), finish),
        _of_run(run, finish),
        decoded(base_label(run), "pacd", run.model, BASE_MODEL),
        decoded(BEAM, "beam", beam_model, BEAM_MODEL),
        System(HUMAN, "twister"),
    ]
    return _evaluate(systems, "topic", run.test_rows, how, finish)


def _of_run(run: Run, finish: bool) -> System:
    if why_not := training.why_not(run, finish):
        return System(run.label, None, why_not)
    outputs = training.outputs(run)
    if "reference_loss" in outputs:
        outputs["reference_loss"] *= outputs.reference_tokens  # the total, for pooling
    return System(run.label, outputs, "", run in runs("cpu"))


def _evaluate(
    systems: list[System], task: str, rows: int, how: Scoring, finish: bool
) -> Evaluation:
    paraphrases = lister.open_set("test-paraphrases").paraphrase.head(rows)
    usual = how in (SCORING["cpu"], SCORING["cpu"]._replace(judged=len(paraphrases)))
    usual = usual and rows == runs("cpu")[0].test_rows
    found = Evaluation({}, {}, [system.label for system in systems])
    for label, outputs, why_not, of_the_book in systems:
        if outputs is None:
            found.missing[label] = why_not
            continue
        calls = [
            partial(output_scores, *_rows(outputs, task, paraphrases), how.bert_model, how.dtype),
            partial(
                output_judgements,
                *_rows(outputs, task, paraphrases.head(how.judged)),
                how.meaning_model,
                how.fluency_model,
            ),
        ]
        if not training.may_run(calls, of_the_book and usual, finish):
            found.missing[label] = "not scored"
            continue
        table = calls[0]().join(calls[1]().astype(float))
        if label == HUMAN:  # they are the references
            table = table.drop(columns=table.filter(regex="rouge|bertscore|matches|ngrams|length"))
        own = None if isinstance(outputs, str) else outputs
        found.scores[label] = table.join(pd.DataFrame(own, table.index, _OF_A_RUN).astype(float))
    return found


def _rows(
    outputs: pd.DataFrame | str, task: str, paraphrases: pd.Series
) -> tuple[pd.Series | str, str, pd.Series]:
    """The scoring steps' first three arguments, for those of the rows that have an output."""
    if isinstance(outputs, str):
        return outputs, task, paraphrases
    answered = paraphrases[paraphrases.index.isin(outputs.index)]
    return outputs.text.loc[answered.index], task, answered


if __name__ == "__main__":
    done = [run for run in runs("cpu") if not training.why_not(run)]
    for each in TASKS:
        unconstrained(done, each, SCORING["cpu"], finish=True)
    if (both := pacd_run("cpu")) in done:
        constrained(both, BEAM_MODEL, scoring("cpu", both.test_rows), finish=True)
