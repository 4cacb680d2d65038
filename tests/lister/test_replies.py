import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from twistlib import InputError
from twistlib.models.replies import Journal, Reply, read_replies


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (' "Six ships\n sail." ', "Six ships sail."),
        ('OUTPUT = "Boats go."', "Boats go."),
        ("Sure! Here's a tongue-twister for you:\n\nSix ships sail.", "Six ships sail."),
        ('Here is a better version: "Six ships sail." It is now shorter.', "Six ships sail."),
        ('"Sail," said Sam, "sail!"', '"Sail," said Sam, "sail!"'),
        ("Here is Hal's law: haul less.", "Here is Hal's law: haul less."),
        ("<think>S and SH.\nA tongue twister: no.</think>\n\nSix ships sail.", "Six ships sail."),
        ("Its template opened the tag.</think>Six ships sail.", "Six ships sail."),
        ('"Six ships sail."\n\nLet me know if you want another!', "Six ships sail."),
        ("Six ships sail. I hope you enjoy it!", "Six ships sail."),
        ("Six ships sail\n\n(Note: it uses every word.)", "Six ships sail"),
        ("Six ships sail.\n\nThis tongue twister repeats an S.", "Six ships sail."),
        ("Sure! I hope you like this tongue twister:\nSix ships sail. Enjoy!", "Six ships sail."),
        ("Hal has hats.\n\nHope holds his hoops.", "Hal has hats. Hope holds his hoops."),
        ("Six\0ships\ud800", "Six ships"),
    ],
)
def test_the_text_is_the_twister_alone(content, text):
    assert Reply("id", content).text == text


@pytest.mark.parametrize(
    ("content", "finish", "fault"),
    [
        ("Six ships sail.", "stop", ""),
        ("I can't catch Kate's cat.", "stop", ""),
        ("Sorry Sally sold socks.", "stop", ""),
        ("Six ships", "length", "cut off"),
        ("Six ships", "abort", "cut off"),
        ("Six ships", "error", "cut off"),
        ("Six six six", "repetition", "cut off"),
        ("<think>Perhaps six ships", "stop", "empty"),
        ("<think>No.</think>I cannot generate that.", "stop", "refused"),
        ("", "length", "cut off"),
        (' "..." ', "stop", "empty"),
        ("Six", "content_filter", "refused"),
        ("I'm sorry, but I can't assist with that request.", "stop", "refused"),
        ("I cannot generate that.", "stop", "refused"),
    ],
)
def test_faults(content, finish, fault):
    assert Reply("id", content, finish_reason=finish).fault == fault


@given(st.text(), st.floats(0, 1))
def test_a_journal_cut_anywhere_keeps_its_whole_lines_and_goes_on(content, share):
    replies = [Reply(f"id-{number}", content, "m") for number in range(3)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "answers.jsonl")
        Journal(path).save(replies)
        whole = path.read_bytes()
        path.write_bytes(left := whole[: int(share * len(whole))])
        journal = Journal(path)
        assert len(journal.replies) >= left.count(b"\n")
        journal.save(replies)
        assert list(read_replies(path)) == replies


def test_a_last_line_that_lacks_only_its_break_is_kept(tmp_path):
    path = tmp_path / "answers.jsonl"
    Journal(path).save([Reply("a", "One.")])
    path.write_bytes(path.read_bytes().rstrip())
    Journal(path).save([Reply("b", "Two.")])
    assert [reply.text for reply in read_replies(path)] == ["One.", "Two."]


def test_the_first_usable_reply_stands(tmp_path):
    path = tmp_path / "answers.jsonl"
    Journal(path).save(Reply("a", text) for text in ["", "First.", "Second.", ""])
    assert Journal(path).replies["a"].text == "First."


@pytest.mark.parametrize(
    "line",
    [
        "not JSON",
        "[1]",
        json.dumps({"custom_id": "a", "method": "POST", "body": {}}),
        json.dumps({"custom_id": "a", "response": {"status_code": 200, "body": {"data": []}}}),
    ],
)
def test_a_foreign_line_is_refused_by_number(tmp_path, line):
    (path := tmp_path / "answers.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(InputError, match=r"line 2 of .* OpenAI Batch format"):
        list(read_replies(path))


def test_a_failed_request_is_reported_with_its_cause(tmp_path, caplog):
    unknown = {"error": {"code": "model_not_found", "message": "No such model."}}
    lines = [
        {"custom_id": "a", "response": {"status_code": 404, "body": unknown}, "error": None},
        {"custom_id": "b", "response": None, "error": {"code": "batch_expired"}},
        {"custom_id": "c", "response": {"status_code": 502}},
    ]
    (path := tmp_path / "output.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert list(read_replies(path)) == []
    causes = "model_not_found: No such model. (1); batch_expired (1); status 502 (1)"
    assert f"3 failed requests: {causes}" in caplog.text
