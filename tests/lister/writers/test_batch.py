import json

import pytest

from twistlib import InputError
from twistlib.lister import BatchWriter, make_writer, write_twisters


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_rounds_of_partial_shuffled_failed_and_repeated_answers(banks, completion, tmp_path):
    requests, output = tmp_path / "requests.jsonl", tmp_path / "output.jsonl"

    def run(*lines):
        output.write_text("".join(json.dumps(line) + "\n" for line in lines))
        writer = BatchWriter(requests, output, "my-model")
        return write_twisters(banks, writer, tmp_path / "answers.jsonl")

    def line(request, body, status=200):
        response = {"status_code": status, "request_id": "r", "body": body}
        return {"id": "b", "custom_id": request["custom_id"], "response": response, "error": None}

    assert set(run().dropped) == {"unanswered"}
    first, second, third = read(requests)
    assert (first["method"], first["url"]) == ("POST", "/v1/chat/completions")
    assert first["body"] | {"messages": 1} == {
        "model": "my-model",
        "messages": 1,
        "temperature": 0.8,
        "max_completion_tokens": 1000,
    }

    expired = {
        "custom_id": first["custom_id"],
        "response": None,
        "error": {"code": "batch_expired"},
    }
    run(
        line(third, {"error": {"code": "server_error"}}, 500),
        line(second, completion("Tall ducks dive.")),
        line(second, completion("A repeat.")),
        expired,
    )
    again, paraphrase, third_again = read(requests)
    assert (again, third_again) == (first, third)
    assert "Tall ducks dive." in paraphrase["body"]["messages"][1]["content"]

    table = run(
        line(paraphrase, completion("Birds go under.")),
        line(third, {"error": {"code": "content_filter"}}, 400),
        line(first, completion("Pirates pl", "length")),
    )
    assert list(table.dropped) == ["write: cut off", "", "write: refused"]
    assert table.loc[1, ["paraphrase", "model"]].tolist() == ["Birds go under.", "mock-1"]
    assert not requests.exists()


def test_a_missing_file_and_another_writers_option_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file of answers"):
        make_writer("batch", tmp_path, answers=[tmp_path / "absent.jsonl"])
    with pytest.raises(InputError, match="concurrency is an option of the endpoint writer"):
        make_writer("batch", tmp_path, model="m", concurrency=2)


def answer_all(requests, output, body):
    response = {"status_code": 200, "body": body}
    lines = [{"custom_id": line["custom_id"], "response": response} for line in read(requests)]
    output.write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_the_model_comes_from_the_user(banks, completion, tmp_path):
    requests, output, journal = (tmp_path / name for name in ("requests", "output", "answers"))
    with pytest.raises(InputError, match="name the model"):
        make_writer("batch", tmp_path)
    write_twisters(banks, BatchWriter(requests, model="my-model"), journal)
    answer_all(requests, output, completion("Six ships sail."))
    with pytest.raises(InputError, match="answers are saved; name the model"):
        write_twisters(banks, BatchWriter(requests, output), journal)
    assert len(read(journal)) == 3


def test_a_cut_off_answer_is_exported_again_only_under_a_higher_limit(banks, completion, tmp_path):
    requests, output = tmp_path / "requests.jsonl", tmp_path / "output.jsonl"

    def run(answers, max_tokens):
        writer = BatchWriter(requests, answers, "my-model", max_tokens=max_tokens)
        return set(write_twisters(banks, writer, tmp_path / "answers.jsonl").dropped)

    run((), 10)
    answer_all(requests, output, completion("Six shi", "length"))
    assert run(output, 10) == run(output, 10) == {"write: cut off"} and not requests.exists()
    assert run(output, 20) == {"unanswered"}
    assert [line["body"]["max_completion_tokens"] for line in read(requests)] == [20] * 3
