import json
import shutil

import pandas as pd
import pytest
import torch
from filelock import FileLock

from twistlib import models
from twistlib.decoding.answers import answer
from twistlib.errors import InputError
from twistlib.models import tuned
from twistlib.training import Settings, train
from twistlib.training.examples import target_losses
from twistlib.training.fitting import memory_advice

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("kind", "task", "lora"),
    [
        ("gpt2", "topic", False),
        ("bart", "style", False),
        ("llama", "style", True),
        ("t5", "style", False),
    ],
)
def test_a_model_learns_its_twisters_and_stops(tiny, pairs, tmp_path, kind, task, lora):
    rows = pd.concat([pairs] * 240)
    options = {"epochs": 1, "batch_size": 8, "learning_rate": 0.01 if lora else 0.005, "lora": lora}
    train(rows, tiny(kind), tmp_path / "out", pairs, task=task, **options)
    lm = models.load(tmp_path / "out")
    inputs = pairs.topic if task == "topic" else pairs.paraphrase
    assert answer(lm, task, inputs) == list(pairs.twister)
    assert tuned.trained_task(lm) == tuned.trained_task(tmp_path / "out") == task
    assert (tmp_path / "out/adapter_model.safetensors").exists() == lora
    assert not (tmp_path / "out/checkpoints").exists()


@pytest.mark.parametrize(("kind", "lora"), [("gpt2", False), ("gpt2", True), ("bart", False)])
def test_the_best_half_epoch_is_kept(tiny, pairs, tmp_path, kind, lora):
    unlike = pd.DataFrame({"topic": ["x"], "twister": ["QZ 9#7% XJ~ 0@4 KV| 8&3 YQ^ 2*5"]})
    options = {"epochs": 3, "batch_size": 1, "learning_rate": 0.02, "precision": "float32"}
    curve = train(pairs, tiny(kind), tmp_path / "out", unlike, lora=lora, **options)
    checks = curve.dropna(subset="validation_loss").set_index("epoch")
    assert list(checks.index) == [0, 0.5, 1, 1.5, 2, 2.5, 3]
    [best] = checks.index[checks.best]
    assert best == checks.validation_loss.iloc[1:].idxmin() < 3
    kept = target_losses(models.load(tmp_path / "out"), unlike, "topic").loss[0]
    assert kept == pytest.approx(checks.validation_loss[best], rel=1e-4)


def test_saving_memory_changes_no_update(tiny, pairs, tmp_path):
    options = {"epochs": 2, "batch_size": 4, "learning_rate": 0.01, "precision": "float32"}
    whole = train(pairs, tiny("llama"), tmp_path / "a", lora=True, **options)
    options |= {"accumulate": 2, "gradient_checkpointing": True}
    in_parts = train(pairs, tiny("llama"), tmp_path / "b", lora=True, **options)
    pd.testing.assert_frame_equal(whole, in_parts, rtol=1e-4)


def test_a_finished_run_is_read_and_never_replaced(tiny, pairs, tmp_path):
    out = tmp_path / "out"
    first = train(pairs, tiny("gpt2"), out, epochs=1)
    written = (out / "model.safetensors").stat().st_mtime_ns
    pd.testing.assert_frame_equal(train(pairs, tiny("gpt2"), out, epochs=1), first)
    with pytest.raises(InputError, match="holds a run with epochs 1, not 2"):
        train(pairs, tiny("gpt2"), out, epochs=2)
    with pytest.raises(InputError, match="holds a run with other rows"):
        train(pairs.head(3), tiny("gpt2"), out, epochs=1)
    assert (out / "model.safetensors").stat().st_mtime_ns == written


def test_a_run_notices_that_its_local_model_has_changed(tiny, pairs, tmp_path):
    base = shutil.copytree(tiny("gpt2"), tmp_path / "base")
    first = train(pairs, base, out := base / "out", epochs=1)
    (base / "train.log").write_text("done")
    pd.testing.assert_frame_equal(train(pairs, base, out, epochs=1), first)
    shutil.copy(out / "model.safetensors", base)
    with pytest.raises(InputError, match="has changed since"):
        train(pairs, base, out, epochs=1)
    settings = json.loads((out / "twistlib.json").read_text())
    del settings["base"]  # a folder without the digests still opens
    (out / "twistlib.json").write_text(json.dumps(settings))
    pd.testing.assert_frame_equal(train(pairs, base, out, epochs=1), first)


@pytest.mark.parametrize("name", ["notes.txt", "config.json", "losses.csv", "twistlib.json"])
def test_another_folder_is_left_alone(tiny, pairs, tmp_path, name):
    (out := tmp_path / "out").mkdir()
    (out / name).write_text("mine")
    with pytest.raises(InputError, match="choose a"):
        train(pairs, tiny("gpt2"), out)
    assert {path.name: path.read_text() for path in out.iterdir()} == {name: "mine"}


def test_two_runs_cannot_share_a_folder(tiny, pairs, tmp_path):
    with FileLock(tmp_path / "out/.twistlib.lock"), pytest.raises(InputError, match="at work"):
        train(pairs, tiny("gpt2"), tmp_path / "out")


def test_a_run_that_diverged_says_so_and_frees_its_folder(tiny, pairs, tmp_path):
    with pytest.raises(InputError, match="lower learning_rate"):
        train(pairs, tiny("gpt2"), tmp_path / "out", epochs=2, learning_rate=1e30)
    with pytest.raises(InputError, match="unfinished"):
        models.load(tmp_path / "out")
    assert train(pairs, tiny("gpt2"), tmp_path / "out", epochs=1).best.any()


def test_running_out_of_memory_gets_advice():
    with (
        pytest.raises(InputError, match="out of memory") as caught,
        memory_advice(Settings(lora=True)),
    ):
        torch.empty(2**60, dtype=torch.uint8)
    assert "--accumulate" in str(caught.value)
    assert "--lora" not in str(caught.value)
    with pytest.raises(InputError, match="--lora"), memory_advice(Settings()):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
    with pytest.raises(RuntimeError, match="size"), memory_advice(Settings()):
        torch.ones(2) + torch.ones(3)


def test_a_models_own_code_runs_only_when_asked(tiny, pairs, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "code")
    )
    folder, ran = shutil.copytree(tiny("gpt2"), tmp_path / "custom"), tmp_path / "ran"
    (folder / "own.py").write_text(
        "from transformers import GPT2Config, GPT2LMHeadModel\n"
        f"open({str(ran)!r}, 'w').close()\n"
        "class Config(GPT2Config):\n    model_type = 'own'\n"
        "class Model(GPT2LMHeadModel):\n    config_class = Config\n"
    )
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(
        json.dumps(config | {"model_type": "own", "auto_map": classes})
    )
    with pytest.raises(InputError, match="trust_remote_code"):
        train(pairs, folder, tmp_path / "out")
    assert not ran.exists()
    train(pairs, folder, tmp_path / "out", trust_remote_code=True, lora=True, epochs=1)
    assert type(models.load(tmp_path / "out", trust_remote_code=True).model).__name__ == "Model"
    assert ran.exists()
