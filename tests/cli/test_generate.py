import json

import pytest

from twistlib import generate
from twistlib.cli import main

pytestmark = pytest.mark.slow

SMALL = ["--model", "HuggingFaceTB/SmolLM2-135M", "--width", "3", "--format", "jsonl"]


def rows(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_pacd_on_a_file_of_topics(tmp_path, capsys):
    (file := tmp_path / "topics.csv").write_text("id;Topic\n1;rural brewery\n2;NA\n")
    options = ["--method", "pacd", "--sounds", "b,p", "--max-length", "3", "--format", "jsonl"]
    assert main(["generate", "--input", str(file), *options]) == 0
    first, second = rows(capsys)
    assert (first["text"], first["sounds"], second["topic"]) == ("But before you", "B P", "NA")


def test_the_default_method_writes_a_sentence(capsys):
    assert main(["generate", "fun", "--include", "ferret", "--length", "6", *SMALL]) == 0
    (row,) = rows(capsys)
    assert "ferret" in row["text"].lower() and len(row["text"].split()) == 6


def test_no_screen_leaves_out_the_note(capsys):
    options = ["--method", "pacd", "--max-length", "3", "--format", "jsonl"]
    for flags, noted in ([], True), (["--no-screen"], False):
        assert main(["generate", "fun", *options, *flags]) == 0
        assert ("note" in rows(capsys)[0]) == noted


def test_rewrite(capsys):
    assert main(["rewrite", "The dog is asleep.", "--sounds", "S", "SH", *SMALL]) == 0
    (row,) = rows(capsys)
    assert row["sounds"] == "S SH" and row["text"].startswith("The ")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "topic 1 is empty"),
        (["fun", "--sounds", "QQ"], "unknown sound"),
        (["fun", "--model", "no such model"], "cannot load the model"),
        (["--input", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert main(["generate", *arguments]) != 0
    output = capsys.readouterr()
    assert not output.out and cause in output.err and output.err.count("\n") == 1


def test_a_long_input_gives_the_rows_of_the_function(capsys):
    topics = ["fun", "sad songs by the sea", "rural brewery", "fun", "bees"]
    options = ["--method", "pacd", "-n", "2", "--max-length", "3", "--format", "jsonl"]
    assert main(["generate", *topics, *options, "--batch-size", "4"]) == 0
    assert rows(capsys) == generate(topics, "pacd", n=2, max_length=3).to_dict("records")


@pytest.mark.slow
def test_a_blank_row_keeps_its_place(tmp_path, capsys):
    (path := tmp_path / "topics.csv").write_text("topic\nsea\n\n\n\nsun\n")
    options = (
        "--method pacd --model EleutherAI/pythia-14m --max-length 2 --batch-size 2 --no-screen"
    )
    assert main(["generate", "--input", str(path), *options.split(), "--format", "jsonl"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [row["topic"] for row in rows] == ["sea", "", "", "", "sun"]
    assert [len(row["text"].split()) for row in rows] == [2, 0, 0, 0, 2]
