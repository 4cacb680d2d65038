"""The book's fine-tuned and zero-shot systems: their runs, loss curves and outputs.

A run takes minutes to hours, so its results are stored, and are found without its weights.
`python -m twistlib.experiments.training` computes whatever the `cpu` profile lacks.
"""

import hashlib
import json
import os
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from twistlib import corpora, lister
from twistlib.datasets import PROJECT_DATA, Excerpt, cache_folder
from twistlib.errors import check_choice
from twistlib.lister.prompts import request
from twistlib.models.tasks import CURVE, INPUTS, is_finished
from twistlib.results import in_parts, results_folder, step
from twistlib.results.code import code_of
from twistlib.results.provenance import fingerprint
from twistlib.results.steps import Step
from twistlib.tables import read_columns
from twistlib.training.folder import last_checkpoint
lazy from twistlib.decoding import generate
lazy from twistlib.decoding.answers import answer_tokens
lazy from twistlib.models import decoded, load
lazy from twistlib.training import train
lazy from twistlib.training.examples import target_losses

type Recipe = dict[str, Any]  # the arguments of `train`, but for its model and output folder
type Inputs = pd.Series | Excerpt


@dataclass(frozen=True)
class Run:
    """A system on a task. `kind` is "tuned", "pacd" (the same weights) or "zero-shot"."""

    name: str
    model: str
    task: str = "topic"
    size: int = 0  # training rows; none for zero-shot
    kind: str = "tuned"
    epochs: int = 10
    lora: bool = False
    validation_rows: int = 2_124  # at most
    test_rows: int = 300
    max_tokens: int = 100  # of an output
    data: str = ""  # a set made by `twistlib lister`; empty for the open set
    writer: str = "local"  # zero-shot: or "endpoint"
    base_url: str = ""  # of an endpoint; empty for OpenAI's
    remote_code: bool = False  # whether the model brings code of its own
    trust_remote_code: bool = False  # whether that code may run

    @property
    def label(self) -> str:
        """Such as "GPT-2 2k"."""
        size = f"{self.size // 1000}k" if self.size % 1000 == 0 else self.size
        endings = {"tuned": size, "pacd": f"{size} with PACD", "zero-shot": "zero-shot"}
        return f"{self.name} {endings[self.kind]}"


def runs(profile: str = "cpu", chat_model: str = "", **changes: Any) -> list[Run]:
    """A profile's runs, GPT-2 on topics first, with any field changed in all of them.

    `chat_model` adds a zero-shot system: a model behind an OpenAI-compatible endpoint.
    """
    systems = {"smoke": _smoke, "cpu": _cpu, "paper": _paper}
    check_choice("profile", profile, systems)
    chosen = systems[profile]()
    if chat_model:
        chat = Run(chat_model, chat_model, kind="zero-shot", writer="endpoint")
        chosen.append(replace(chat, test_rows=chosen[0].test_rows))
    on_both_tasks = [replace(run, task=task) for run in chosen for task in INPUTS]
    return [replace(run, **changes) for run in on_both_tasks]


def _smoke() -> list[Run]:
    run = Run("DistilGPT2+LoRA", "distilbert/distilgpt2", size=8, epochs=1, lora=True)
    return [replace(run, validation_rows=4, test_rows=4, max_tokens=8)]


def _cpu() -> list[Run]:
    small = Run("Flan-T5-small", "google/flan-t5-small")
    systems = [
        Run("GPT-2", "openai-community/gpt2", size=2_000),
        Run("BART", "facebook/bart-base", size=2_000),
        Run("Flan-T5", "google/flan-t5-base", size=2_000),
        *(replace(small, size=size) for size in (250, 500, 1_000, 2_000)),
        Run("SmolLM2-360M+LoRA", "HuggingFaceTB/SmolLM2-360M", size=2_000, lora=True),
        Run("SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct", kind="zero-shot"),
    ]
    return [replace(run, epochs=2, validation_rows=128) for run in systems]


def _paper() -> list[Run]:
    models = {
        "GPT-2": "openai-community/gpt2",
        "DialoGPT": "microsoft/DialoGPT-medium",
        "BART": "facebook/bart-base",
        "Flan-T5": "google/flan-t5-base",
    }
    sizes = (13_000, 8_000, 4_000, 2_000)
    baichuan = Run("Baichuan+LoRA", "baichuan-inc/Baichuan2-7B-Base", size=13_000, lora=True)
    tuned = [Run(name, model, size=size) for name, model in models.items() for size in sizes]
    return [*tuned, replace(baichuan, remote_code=True)]


def variant(run: Run, model: str = "", size: int = 0) -> Run:
    """The same run with another model or number of training rows, where one is given."""
    if model:
        run = replace(run, name=model, model=model, remote_code=run.trust_remote_code)
    return replace(run, size=size or run.size)


def why_not(run: Run) -> str:
    """What a run lacks, such as enough training rows or a key, or "" if it can be made."""
    if run.kind != "zero-shot" and (rows := _data(run).split.eq("train").sum()) < run.size:
        return f"the set is too small: it has {rows:,} training rows of {run.size:,}"
    if run.remote_code and not run.trust_remote_code:
        return "it runs code of its own, which needs trust_remote_code"
    if run.writer == "endpoint" and not (run.base_url or os.environ.get("OPENAI_API_KEY")):
        return "it needs OPENAI_API_KEY"
    return ""


def held_out(task: str, rows: int) -> tuple[Inputs, Excerpt]:
    """A task's inputs for the first rows of the test set, and their human twisters."""
    twisters = corpora.excerpt("twistlist_shuffled", "twister", rows)
    if task == "topic":
        return corpora.excerpt("twistlist_shuffled", "topic", rows), twisters
    return lister.open_set("test-paraphrases").paraphrase.head(rows), twisters


def weights(run: Run) -> Path:
    """The folder for a run's weights. It exists only where the run was trained."""
    return weights_folder(run.model, _recipe(run))


def curve(run: Run) -> pd.DataFrame:
    """`step`, `epoch`, `train_loss`, `validation_loss` (in nats a target token) and `best`."""
    table, folder = training_curve(run.model, _recipe(run)), weights(run)
    return pd.read_csv(folder / CURVE) if is_finished(folder) else table


def outputs(run: Run, inputs: list[str] | None = None, **options: Any) -> pd.DataFrame:
    """What a run writes for some inputs, or else for the test set, by TwistList row.

    `stopped` is false where the length limit ended the `text`. On the test set, a tuned run adds
    `reference_loss`, the mean over the `reference_tokens` of the human twister. The `options` are
    `no_repeat` for a tuned run, and those of `generate` for one with PACD, which adds `sounds`.
    """
    test_set = held_out(run.task, run.test_rows)
    texts, references = test_set if inputs is None else (pd.Series(inputs), None)
    if run.kind == "zero-shot":
        return zero_shot(run.model, run.task, texts, run.max_tokens, run.writer, run.base_url)
    if run.kind == "pacd":
        return _of_present_weights(trained_pacd, run, texts, options)
    options = {"max_tokens": run.max_tokens} | options
    return _of_present_weights(trained_outputs, run, texts, references, options)


def _of_present_weights(outputs_of: Step[...], run: Run, *arguments: Any) -> pd.DataFrame:
    """A step's result, made again if the run's folder now holds other weights than made it."""
    table, folder = outputs_of(run.model, _recipe(run), *arguments), weights(run)
    if is_finished(folder) and table.attrs.get("weights") != fingerprint("", folder):
        return outputs_of(run.model, _recipe(run), *arguments, folder)
    return table


def _data(run: Run) -> pd.DataFrame:
    if not run.data:
        return lister.open_set()
    table = read_columns(run.data, [*INPUTS.values(), "twister", "split", "rank"])
    return table.assign(rank=pd.to_numeric(table["rank"], errors="coerce"))


def _recipe(run: Run) -> Recipe:
    table, columns = _data(run), [INPUTS[run.task], "twister"]
    validation = table[table.split == "validation"].sort_values("rank").head(run.validation_rows)
    recipe: Recipe = {"task": run.task, "epochs": run.epochs, "lora": run.lora}
    recipe["pairs"] = lister.training_split(table, run.size)[columns].reset_index(drop=True)
    recipe["validation"] = validation[columns].reset_index(drop=True)
    if run.remote_code and run.trust_remote_code:
        recipe["trust_remote_code"] = True
    return recipe


def weights_folder(model: str, recipe: Recipe) -> Path:
    """A folder named for the model, the recipe and the code of `train`, beside the results."""
    shared = [(home / "results").resolve() for home in (PROJECT_DATA, cache_folder())]
    home = cache_folder() if results_folder().resolve() in shared else results_folder()
    key = json.dumps([fingerprint("", {"model": model, **recipe}), code_of(_train)], sort_keys=True)
    name = f"{Path(model).name}-{recipe['task']}-{len(recipe['pairs'])}"
    return home / "weights" / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:8]}"


def _train(model: str, recipe: Recipe) -> pd.DataFrame:
    return train(model=model, output=weights_folder(model, recipe), **recipe)


@step(slow=True)
def training_curve(model: str, recipe: Recipe) -> pd.DataFrame:
    """Train, or go on training. `attrs["cpu_seconds"]` is the time taken; None if it resumed."""
    folder, start = weights_folder(model, recipe), time.process_time()
    resumed = is_finished(folder) or last_checkpoint(folder)
    table = _train(model, recipe)
    table.attrs["cpu_seconds"] = None if resumed else round(time.process_time() - start)
    return table


def _trained(model: str, recipe: Recipe, folder: Path | None) -> tuple[Any, dict[Any, Any]]:
    """The model in a folder, or else the recipe's, trained if need be; and its weights' digest."""
    if folder is None:
        training_curve(model, recipe)
        _train(model, recipe)
        folder = weights_folder(model, recipe)
    lm = load(folder, recipe.get("trust_remote_code", False))
    return lm, {"weights": fingerprint("", folder)}


def _read(texts: Inputs) -> pd.Series:
    return texts.read() if isinstance(texts, Excerpt) else texts


@step(after=[training_curve])
def trained_outputs(
    model: str,
    recipe: Recipe,
    inputs: Inputs,
    references: Excerpt | None,
    options: dict[str, Any],
    folder: Path | None = None,
) -> pd.DataFrame:
    """The best checkpoint's greedy outputs, and its loss on any references."""
    (lm, attrs), texts, task = _trained(model, recipe, folder), _read(inputs), recipe["task"]
    written = answer_tokens(lm, task, list(texts), **options)
    table = pd.DataFrame({"text": decoded(lm.tokenizer, written)}, texts.index)
    table["stopped"] = [len(tokens) < options["max_tokens"] for tokens in written]
    if references is not None:
        pairs = pd.DataFrame({INPUTS[task]: texts, "twister": references.read()})
        losses = target_losses(lm, pairs, task).astype({"loss": "float32"})
        table = table.join(losses.add_prefix("reference_"))
    table.attrs = attrs
    return table


@step(after=[training_curve])
def trained_pacd(
    model: str, recipe: Recipe, inputs: Inputs, options: dict[str, Any], folder: Path | None = None
) -> pd.DataFrame:
    """The same model's twisters under PACD."""
    (lm, attrs), topics = _trained(model, recipe, folder), _read(inputs)
    table = generate(topics, "pacd", lm, screen=False, **options).set_axis(topics.index)
    table = table[["text", "sounds"]].assign(stopped=table.stop != "max_length")
    table.attrs = attrs
    return table


@step()
def zero_shot(
    model: str, task: str, inputs: Inputs, max_tokens: int, writer: str, base_url: str
) -> pd.DataFrame:
    """A chat model's replies to the paper's prompt, even those that were cut off or refused."""
    write: lister.Writer
    if writer == "endpoint":  # at the API's default temperature, as in the paper
        write = lister.EndpointWriter(model, base_url, temperature=1, max_tokens=max_tokens)
    else:
        write = lister.LocalWriter(model, batch_size=100, temperature=0, max_tokens=max_tokens)

    def ask(part: pd.Series) -> pd.DataFrame:
        requests = [request(task, row, text) for row, text in part.items()]
        replies: dict[str, lister.Reply] = {}
        write(requests, lambda new: replies.update({reply.id: reply for reply in new}))
        ordered = [replies[asked.id] for asked in requests]
        rows = [(reply.text, reply.finish_reason != "length") for reply in ordered]
        return pd.DataFrame(rows, part.index, ["text", "stopped"])

    return in_parts(_read(inputs), ask, 100)


if __name__ == "__main__":
    for each in runs("cpu"):
        outputs(each)
