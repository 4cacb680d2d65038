"""Long work is killed at seeded random points, and must resume to the same result."""

import json
import os
import random
import signal
import subprocess
import sys
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

from twistlib import InputError
from twistlib.models import open_model

pytestmark = pytest.mark.slow

TOPICS = list(map(" ".join, product(["silver", "busy", "red"], ["ships", "bees", "roofs", "fish"])))
PROSE = [f"The {topic} are near the house." for topic in TOPICS]
WORDS = "<end> big black bears bake bread pink pigs pick plums sea sun"

GENERATE = "generate --input IN/topics.txt --model IN/gpt2 --batch-size 2"
LISTER = "lister --output FOLDER/out --size 64 --model IN/chat --max-tokens 30"
TRAIN = "train --input IN/pairs.csv --model IN/chat --output FOLDER/out --epochs 2 --batch-size 4"

# The number of kills, the unit of work, and a command or a stored step with its arguments.
JOBS = {
    "pacd": (2, "forward", f"{GENERATE} --method pacd --max-length 4 --temperature 1"),
    "beam": (1, "forward", f"{GENERATE} --width 2 --length 4 --sounds S SH"),
    "rewrite": (
        1,
        "forward",
        "rewrite --input IN/prose.txt --model IN/gpt2 --batch-size 2 --width 2",
    ),
    "extend": (
        2,
        "forward",
        "extend --input IN/prose.txt --model IN/gpt2 --batch-size 2 --words 4 --method nucleus",
    ),
    "decoding step": (2, "forward", ["twisters", TOPICS, "pacd", "IN/gpt2", {"max_length": 4}]),
    "features": (2, "text", "features --input IN/long.txt --family shallow --workers 1"),
    "features step": (2, "text", ["measures", PROSE * 2]),
    "lister": (
        4,
        "request",
        f"{LISTER} --test none --max-perplexity 1e9",
    ),
    "train": (2, "forward", f"{TRAIN} --hold-out 4"),
    "train with LoRA": (2, "forward", f"{TRAIN} --hold-out 4 --lora"),
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """Input files and two untrained models: one on GPT-2's tokens, and one that chats in a few."""
    folder = tmp_path_factory.mktemp("inputs")
    long = [f"{number} " + PROSE[number % 12] * (30 + number % 7) for number in range(250)]
    for name, lines in {"topics": TOPICS, "prose": PROSE, "long": long}.items():
        (folder / f"{name}.txt").write_text("\n".join(lines))
    words, draw = WORDS.split(), random.Random(0)
    pairs = [[" ".join(draw.sample(words[1:], size)) for size in (2, 6)] for _ in range(28)]
    pd.DataFrame(pairs, columns=["topic", "twister"]).to_csv(folder / "pairs.csv", index=False)
    few = Tokenizer(models.WordLevel({word: id for id, word in enumerate(words)}, "sun"))
    few.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizers = {
        "gpt2": AutoTokenizer.from_pretrained("openai-community/gpt2"),
        "chat": PreTrainedTokenizerFast(
            tokenizer_object=few, eos_token="<end>", chat_template="{{ messages[-1].content }}"
        ),
    }
    for name, tokenizer in tokenizers.items():
        torch.manual_seed(0)
        ends = dict.fromkeys(["bos_token_id", "eos_token_id"], tokenizer.eos_token_id)
        config = GPT2Config(vocab_size=len(tokenizer), n_embd=8, n_layer=1, n_head=1, **ends)
        GPT2LMHeadModel(config).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return folder


@pytest.fixture(scope="module")
def run(inputs):
    """Do a job in a folder. Returns its events: "w" for a unit of work, "f" for a file's change."""
    one_thread = {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}  # so that it can fork
    with subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("killing.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | one_thread | {"CUDA_VISIBLE_DEVICES": ""},
    ) as server:

        def run(name, folder, expected=0, **options):
            _, unit, what = JOBS[name]
            folder.mkdir(exist_ok=True)
            job = {"step": what} if isinstance(what, list) else {"command": what.split()}
            if "command" in job:
                job["command"] += ["--format", "jsonl"]
            line = json.dumps(job | options | {"unit": unit, "folder": str(folder)})
            print(line.replace('"IN/', f'"{inputs}/'), file=server.stdin, flush=True)
            assert int(server.stdout.readline()) == expected, (folder / "stderr").read_text()
            return (folder / "events").read_text()

        yield run


def outcome(folder):
    """What a run printed and left. Replies come in any order, and locks are no results."""
    paths = (path for path in (folder / "out").glob("*") if not path.name.endswith(".lock"))
    left = {path.name: path.is_file() and path.read_bytes() for path in paths}
    left.pop("training_args.bin", None)  # it names the folder
    left["answers.jsonl"] = sorted(left.get("answers.jsonl", b"").splitlines())
    stored = [path.name for path in folder.glob("results/**/*") if path.suffix]
    return (folder / "stdout").read_text(), left, sorted(stored)


@pytest.mark.parametrize("name", JOBS)
def test_a_killed_run_resumes_to_the_same_result(run, name, tmp_path):
    events = run(name, tmp_path / "unbroken")
    expected = outcome(tmp_path / "unbroken")
    assert expected[0].count("\n") > 3
    unsaved = max(map(len, events.split("f")))  # the most work between two saves
    assert unsaved <= events.count("w") / 3

    # Kills fall by turns on work and on a file. The first comes after some work has been saved.
    draw = random.Random(name)
    for number in range(JOBS[name][0]):
        late = [at for at in range(len(events)) if events[:at].count("w") > unsaved * (number == 0)]
        kill_at = draw.choice([at for at in late if events[at] == "wf"[number % 2]])
        folder = tmp_path / f"kill {number}"
        before = run(name, folder, -signal.SIGKILL, kill_at=kill_at)
        assert_nothing_passes_for_whole(name, folder, expected)
        delivered = outcome(folder)[0] == expected[0]  # it was only clearing up
        after = run(name, folder, kill_at=None)
        assert outcome(folder) == expected
        assert delivered or (before + after).count("w") - events.count("w") <= unsaved


def assert_nothing_passes_for_whole(name, folder, expected):
    printed, left, _ = outcome(folder)
    assert printed in ("", expected[0]) or (name == "features" and expected[0].startswith(printed))
    for file in left.keys() & {"twisters.csv", "dropped.csv", "banks.csv", "losses.csv"}:
        assert left[file] == expected[1][file]
    if name.startswith("train") and "losses.csv" not in left:
        with pytest.raises(InputError):
            open_model(str(folder / "out"))
