import json

import pytest

from twistlib.cli import main

TEXTS = {"0": "Peter put the big pig back in the pen.", "1": "Many men need more money now."}


@pytest.fixture
def lister(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)  # leave pytest's handlers alone

    def run(*arguments):
        fixed = ["lister", "--output", tmp_path / "run", "--test", "none", "--format", "jsonl"]
        status = main(list(map(str, [*fixed, *arguments])))
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


@pytest.mark.slow
def test_batch_files_go_to_and_fro_until_the_set_is_finished(lister, tmp_path):
    status, rows, note = lister("--writer", "batch", "--model", "m", "--size", 2)
    assert (status, rows) == (0, [])
    assert "2 of 2 twisters await a reply" in note
    requests, output = tmp_path / "run/requests.jsonl", tmp_path / "output.jsonl"
    for _ in range(3):
        with output.open("w") as file:
            for line in requests.read_text().splitlines():
                name = json.loads(line)["custom_id"]
                body = {"choices": [{"message": {"content": TEXTS[name.split("-")[1]]}}]}
                response = {"status_code": 200, "body": body}
                print(json.dumps({"custom_id": name, "response": response}), file=file)
        status, rows, note = lister("--answers", output, "--model", "m")
    assert [row["twister"] for row in rows] == list(TEXTS.values())
    assert "kept 2 of 2" in note
    assert "2 perplexity" in lister("--max-perplexity", 2)[2]


@pytest.mark.slow
def test_the_default_writer_is_a_local_model(lister):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    status, rows, note = lister("--size", 2, "--model", model, "--max-tokens", 2)
    assert (status, rows) == (0, [])
    assert "dropped: 2 write: cut off" in note


def test_loading_a_set(lister, tmp_path):
    (path := tmp_path / "mine.csv").write_text("About,Text\nsea,Six ships sail.\n")
    rows = lister("--load", path, "--columns", "about", "text")[1]
    assert rows == [{"topic": "sea", "twister": "Six ships sail.", "split": "train"}]


def test_a_run_may_not_take_its_topics_from_a_file_that_it_replaces(lister, tmp_path):
    status, _, note = lister("--input", tmp_path / "run/twisters.csv")
    assert status == 1
    assert "would be overwritten" in note


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--size", 0], "size must be"),
        (["--filter"], "--filter needs --load"),
        (["--load", "x.csv", "--model", "m"], "--model has no use with --load"),
        (["--load", "absent.csv"], "cannot read absent.csv"),
        (["--retries", 0], "retries is an option of the endpoint writer"),
        (["--load", "x.csv", "--prompt", "twins"], "--prompt has no use with --load"),
        (["--prompt", "twins", "--max-iped", 3], "has no use with --prompt twins"),
        (["--no-split", "--validation", 3], "no validation rows"),
        (["--max-ratio", 600], "percentage"),
    ],
)
def test_a_mistake_is_one_line_and_starts_nothing(lister, tmp_path, arguments, message):
    status, _, note = lister(*arguments)
    assert (status, note.count("\n")) == (1, 1)
    assert message in note
    assert not (tmp_path / "run").exists()
