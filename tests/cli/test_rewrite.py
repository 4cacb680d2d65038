import json

import pytest

from twistlib.cli import main
from twistlib.decoding.rewriting import rewriting

pytestmark = pytest.mark.slow

SMALL = ["--model", "HuggingFaceTB/SmolLM2-135M", "--width", "6", "--format", "jsonl"]


@pytest.mark.parametrize(("grade", "target"), [("source", 2.31), ("6", 6)])
def test_a_grade_is_aimed_at(capsys, grade, target):
    assert main(["rewrite", "The dog is asleep on the sofa.", "--grade", grade, *SMALL]) == 0
    row = json.loads(capsys.readouterr().out)
    assert row["target_grade"] == pytest.approx(target, abs=0.01)
    assert row["grade"] == pytest.approx(target, abs=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Dogs bark.", "--grade", "easy"], "grade must be"),
        (["Dogs bark.", "--grade", "nan"], "grade must be"),
        (["Dogs bark.", "word " * 101, "--batch-size", "1"], "text 2 has a sentence of 101"),
        (["Dogs bark.", "Dogs " + "~ " * 9000 + "bark.", "--batch-size", "1"], "text 2: a prompt"),
    ],
)
def test_bad_input_is_refused_before_any_text_is_rewritten(capsys, monkeypatch, arguments, cause):
    monkeypatch.setattr(rewriting, "write", lambda *_, **__: pytest.fail("work was begun"))
    assert main(["rewrite", *arguments, *SMALL]) != 0
    output = capsys.readouterr()
    assert not output.out and cause in output.err and output.err.count("\n") == 1
