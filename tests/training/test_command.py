"""`twistlib train` in processes of its own. It is tested here, beside the tiny models."""

import io
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from safetensors.torch import load_file
from torch.testing import assert_close

from twistlib.training import train

pytestmark = pytest.mark.slow


@pytest.fixture
def command(pairs, tmp_path):
    pd.concat([pairs] * 8).to_csv(tmp_path / "pairs.csv", index=False)
    return ["-m", "twistlib", "train", "--input", tmp_path / "pairs.csv", "--format", "csv"]


def test_a_killed_run_resumes_to_the_same_weights(python, command, tiny, tmp_path):
    out = tmp_path / "out"
    command += ["--model", tiny("gpt2"), "--output", out, "--epochs", 6, "--batch-size", 4]
    command = [*map(str, command), "--task", "style"]
    with subprocess.Popen([sys.executable, *command], stderr=subprocess.PIPE, text=True) as first:
        next(line for line in first.stderr if "epoch 2.0 of 6" in line)
        first.kill()
    assert not (out / "losses.csv").exists()
    torn = shutil.copytree(out / "checkpoints/checkpoint-12", out / "checkpoints/checkpoint-44")
    (torn / "trainer_state.json").write_text('{"global_st')

    second = python(*command)
    assert second.returncode == 0, second.stderr
    assert "resuming from" in second.stderr
    assert "epoch 0.5 of" not in second.stderr
    options = {"task": "style", "epochs": 6, "batch_size": 4}
    unbroken = train(tmp_path / "pairs.csv", tiny("gpt2"), tmp_path / "unbroken", **options)
    pd.testing.assert_frame_equal(pd.read_csv(out / "losses.csv"), unbroken, rtol=1e-4)
    assert_close(*(load_file(path / "model.safetensors") for path in (out, tmp_path / "unbroken")))


def test_two_processes_make_the_updates_of_one(python, command, tiny, tmp_path):
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    command += ["--model", tiny("llama"), "--output", tmp_path / "two", "--epochs", 2]
    command += ["--precision", "float32", "--learning-rate", 0.003, "--hold-out", 4]
    done = python(
        *launch, "--nproc-per-node", 2, *command, "--batch-size", 4, CUDA_VISIBLE_DEVICES=""
    )
    assert done.returncode == 0, done.stderr
    options = {"epochs": 2, "precision": "float32", "learning_rate": 0.003, "batch_size": 4}
    one = train(tmp_path / "pairs.csv", tiny("llama"), tmp_path / "one", 4, **options)
    expected = one.dropna(subset="validation_loss").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(done.stdout)), expected, rtol=1e-3)
    assert (tmp_path / "two/model.safetensors").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--epochs", 0], "epochs must be"), (["--lora-rank", 4], "needs --lora")],
)
def test_a_wrong_option_is_one_line(python, command, tmp_path, options, message):
    done = python(*command, "--model", "gpt2", "--output", tmp_path / "out", *options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr
    assert not (tmp_path / "out").exists()
