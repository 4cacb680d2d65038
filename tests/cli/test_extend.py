import json

import pytest

from twistlib import extend
from twistlib.cli import main
from twistlib.decoding.uniform import extending

pytestmark = pytest.mark.slow

MODEL = "distilbert/distilgpt2"


def test_the_command_gives_what_the_function_does(tmp_path, capsys):
    prompts = ["It rained all day.", "Nobody anticipated the consequences.", "We left."]
    (file := tmp_path / "prompts.csv").write_text("\n".join(["Prompt", *prompts]))
    options = ["--words", "6", "--features", "ari", "--candidates", "2", "--batch-size", "2"]
    assert main(["extend", "--input", str(file), "--model", MODEL, *options, "--format=jsonl"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    expected = extend(prompts, model=MODEL, words=6, features="ari", candidates=2)
    assert rows == expected.to_dict("records")


def test_a_late_prompt_that_fills_the_context_is_refused_before_any_work(capsys, monkeypatch):
    monkeypatch.setattr(extending, "Drafts", lambda *_: pytest.fail("work was begun"))
    prompts = ["It rained.", "We left.", "rain " * 900]
    assert main(["extend", *prompts, "--model", MODEL, "--batch-size", "1"]) == 1
    assert capsys.readouterr().err.startswith("twistlib: prompt 3 has 900 tokens")


def test_the_grade_can_be_the_prompts_own(capsys):
    options = ["--words", "6", "--candidates", "2", "--grade", "source", "--format=jsonl"]
    assert main(["extend", "It rained all day.", "--model", MODEL, *options]) == 0
    expected = extend("It rained all day.", model=MODEL, words=6, candidates=2, grade="source")
    assert json.loads(capsys.readouterr().out)["text"] == expected.text[0]
