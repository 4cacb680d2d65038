"""The stored steps of a run. A record is found without the weights that made it."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from twistlib import corpora, lister
from twistlib.datasets import PROJECT_DATA, cache_folder
from twistlib.experiments.timing import timed
from twistlib.lister.prompts import request
from twistlib.models.tasks import INPUTS, is_finished
from twistlib.results import in_parts, results_folder, step
from twistlib.results.code import code_of
from twistlib.results.provenance import fingerprint
from twistlib.training.folder import last_checkpoint
lazy from twistlib.decoding import generate
lazy from twistlib.decoding.answers import answer_tokens
lazy from twistlib.models import decoded, load
lazy from twistlib.training import train
lazy from twistlib.training.examples import target_losses

# What a run is made from: the arguments of `train`, but for its output folder.
Recipe = dict[str, Any]


def weights_folder(model: str, recipe: Recipe) -> Path:
    """Where a run's weights are kept: with results that have a folder of their own, else cached."""
    shared = [(home / "results").resolve() for home in (PROJECT_DATA, cache_folder())]
    home = cache_folder() if results_folder().resolve() in shared else results_folder()
    key = json.dumps([fingerprint("", {"model": model, **recipe}), code_of(train)], sort_keys=True)
    name = f"{Path(model).name}-{recipe['task']}-{len(recipe['pairs'])}"
    return home / "weights" / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"


@step(slow=True)
def training_curve(model: str, recipe: Recipe) -> pd.DataFrame:
    """Train, or go on training. `attrs["cpu_seconds"]` is the time taken; None if it resumed."""
    folder = weights_folder(model, recipe)
    resumed = is_finished(folder) or last_checkpoint(folder)
    curve, took = timed(train, model=model, output=folder, **recipe)
    curve.attrs["cpu_seconds"] = None if resumed else round(took["cpu_seconds"])
    return curve


def _trained(model: str, recipe: Recipe) -> Any:
    training_curve(model, recipe)
    train(model=model, output=(folder := weights_folder(model, recipe)), **recipe)
    return load(folder, recipe.get("trust_remote_code", False))


def _test_set(paraphrases: pd.Series) -> pd.DataFrame:
    return corpora.twistlist().join(paraphrases, how="right")[["topic", "twister", "paraphrase"]]


def _answers(
    lm: Any, task: str, inputs: pd.Series, max_tokens: int, no_repeat: int = 0
) -> pd.DataFrame:
    written = answer_tokens(lm, task, list(inputs), max_tokens, no_repeat=no_repeat)
    texts = decoded(lm.tokenizer, written)
    stopped = [len(row) < max_tokens for row in written]
    return pd.DataFrame({"text": texts, "stopped": stopped}, inputs.index)


@step(files=corpora.TWISTLIST, after=[training_curve])
def training_outputs(
    model: str, recipe: Recipe, paraphrases: pd.Series, max_tokens: int
) -> pd.DataFrame:
    """The best checkpoint's greedy outputs on the test rows, and its loss on their references."""
    lm, test, task = _trained(model, recipe), _test_set(paraphrases), recipe["task"]
    losses = target_losses(lm, test, task).astype({"loss": "float32"}).add_prefix("reference_")
    return _answers(lm, task, test[INPUTS[task]], max_tokens).join(losses)


@step(files=corpora.TWISTLIST, after=[training_curve])
def training_outputs_unlooped(
    model: str, recipe: Recipe, paraphrases: pd.Series, max_tokens: int, no_repeat: int = 3
) -> pd.DataFrame:
    """The same outputs when no run of `no_repeat` tokens may come twice."""
    inputs = _test_set(paraphrases)[INPUTS[recipe["task"]]]
    return _answers(_trained(model, recipe), recipe["task"], inputs, max_tokens, no_repeat)


@step(after=[training_curve])
def training_cases(
    model: str, recipe: Recipe, inputs: Sequence[str], max_tokens: int
) -> pd.DataFrame:
    """The same model's outputs on any inputs."""
    texts = pd.Series(inputs, name="input")
    answers = _answers(_trained(model, recipe), recipe["task"], texts, max_tokens)
    return texts.to_frame().join(answers)


@step(files=corpora.TWISTLIST, after=[training_curve])
def training_pacd(model: str, recipe: Recipe, rows: Sequence[int]) -> pd.DataFrame:
    """The trained model's twisters under PACD, on the topics of the test rows."""
    topics = corpora.twistlist().topic.loc[list(rows)]
    table = generate(topics, "pacd", model=_trained(model, recipe)).set_axis(topics.index)
    return table[["text", "sounds"]].assign(stopped=table.stop != "max_length")


@step(after=[training_curve])
def training_pacd_cases(
    model: str, recipe: Recipe, topic: str, sounds: Sequence[str]
) -> pd.DataFrame:
    """The same on one topic, with each pair of sounds."""
    lm = _trained(model, recipe)
    tables = [generate(topic, "pacd", model=lm, sounds=pair.split()) for pair in sounds]
    table = pd.concat(tables, ignore_index=True).rename(columns={"topic": "input"})
    return table[["input", "text", "sounds"]]


@step(files=corpora.TWISTLIST, version=2)
def zero_shot_outputs(
    model: str, task: str, paraphrases: pd.Series, max_tokens: int, writer: str, base_url: str
) -> pd.DataFrame:
    """An instruction model's replies to the paper's prompt for each test row."""
    inputs = _test_set(paraphrases)[INPUTS[task]]
    return _replies(_writer(model, max_tokens, writer, base_url), task, inputs)


@step(version=2)
def zero_shot_cases(
    model: str, task: str, inputs: Sequence[str], max_tokens: int, writer: str, base_url: str
) -> pd.DataFrame:
    """The same for any inputs."""
    texts = pd.Series(inputs, name="input")
    return texts.to_frame().join(
        _replies(_writer(model, max_tokens, writer, base_url), task, texts)
    )


def _writer(model: str, max_tokens: int, kind: str, base_url: str) -> lister.Writer:
    """An endpoint at the API's default temperature, as in the paper; a local model, greedy."""
    if kind == "endpoint":
        return lister.EndpointWriter(model, base_url, temperature=1, max_tokens=max_tokens)
    return lister.LocalWriter(model, batch_size=100, temperature=0, max_tokens=max_tokens)


def _replies(writer: lister.Writer, task: str, inputs: pd.Series) -> pd.DataFrame:
    """Unlike `lister.ask`, this keeps a reply that was cut off or refused, since it is scored."""

    def ask(part: pd.Series) -> pd.DataFrame:
        requests = [request(task, row, text) for row, text in part.items()]
        replies: dict[str, lister.Reply] = {}
        writer(requests, lambda new: replies.update({reply.id: reply for reply in new}))
        ordered = [replies[asked.id] for asked in requests]
        rows = [(reply.text, reply.finish_reason != "length") for reply in ordered]
        return pd.DataFrame(rows, part.index, ["text", "stopped"])

    return in_parts(inputs, ask, 100)
