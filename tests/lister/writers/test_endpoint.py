import json
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from twistlib import InputError, extend
from twistlib.cli import main
from twistlib.lister import EndpointWriter, ask, write_twisters

KEY = "sk-made-up-for-this-test"
TOPICS = pd.Series([f"topic {number}" for number in range(12)])


def writer(server, **settings):
    return EndpointWriter("mock", server.url, **settings)


def test_requests_go_out_together_with_the_papers_settings(server, completion):
    together = threading.Barrier(4, timeout=60)
    server.respond = lambda text: (together.wait(), (200, completion(text)))[1]
    table = ask("topic", TOPICS, writer(server, concurrency=4))
    assert all(f'"{topic}"' in text for topic, text in zip(TOPICS, table.text, strict=True))
    assert {(body["temperature"], body["max_tokens"]) for body in server.bodies} == {(0.8, 1000)}


def test_rate_limits_and_server_errors_are_retried(server, banks, completion):
    def respond(text):
        status = {1: 429, 2: 503}.get(server.asked.count(text), 200)
        return status, completion(f"Reply {hash(text)}")

    server.respond = respond
    assert set(write_twisters(banks, writer(server)).dropped) == {""}
    assert len(server.asked) == 3 * 8


def test_useless_replies_are_dropped_and_not_paid_for_again(server, completion, tmp_path):
    cases = [
        ((200, completion(None, refusal="No.")), "topic: refused"),
        ((200, completion(None, "content_filter")), "topic: refused"),
        ((200, completion("I'm sorry, but I can't help with that.")), "topic: refused"),
        ((400, {"error": {"code": "content_filter", "message": "No."}}), "topic: refused"),
        ((200, completion(None)), "topic: empty"),
        ((200, completion(" \n")), "topic: empty"),
        ((200, {"choices": []}), "topic: empty"),
        ((200, completion("Six shi", "length")), "topic: cut off"),
        ((200, completion("Six ships.", refusal=None)), ""),
    ]
    server.respond = lambda text: cases[int(text[-2])][0]
    for _ in range(2):
        table = ask("topic", TOPICS[:9], writer(server), tmp_path / "answers.jsonl")
        assert list(table.dropped) == [reason for _, reason in cases]
    assert len(server.asked) == 9


@pytest.mark.parametrize(
    ("failure", "message"),
    [((429, {"error": {"message": "Quota spent"}}), "Quota spent"), ((200, b"<p>"), "not a chat")],
)
def test_a_lasting_failure_stops_the_run_and_loses_nothing(
    server, completion, tmp_path, failure, message
):
    paid, journal = [], tmp_path / "answers.jsonl"

    def respond(text):
        if failure and "topic 5" in text:
            return failure
        paid.append(text)
        return 200, completion("Six ships.")

    server.respond = respond
    with pytest.raises(InputError, match=f"{message}.*run again"):
        ask("topic", TOPICS, writer(server, retries=1, concurrency=3), journal)
    failure = None
    assert set(ask("topic", TOPICS, writer(server), journal).dropped) == {""}
    assert len(paid) == len(set(paid)) == 12


@pytest.mark.parametrize(("stop", "asked_twice"), [(signal.SIGKILL, 2), (signal.SIGINT, 0)])
def test_no_reply_is_lost_when_the_process_is_stopped(
    server, completion, tmp_path, stop, asked_twice
):
    """Six replies are delivered and two held back. Only a kill can lose those two."""
    journal, held, release = tmp_path / "answers.jsonl", threading.Barrier(3), threading.Event()

    def respond(text):
        if text[-2] in "67" and not release.is_set():
            held.wait(120)
            release.wait(120)
        return 200, completion("Six ships.")

    server.respond = respond
    script = (
        "import signal, sys, pandas; from twistlib.lister import EndpointWriter, ask;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "writer = EndpointWriter('mock', sys.argv[1], concurrency=2);"
        f"ask('topic', pandas.Series({list(TOPICS)}), writer, sys.argv[2])"
    )
    command = [sys.executable, "-c", script, server.url, journal]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        held.wait(120)
        process.send_signal(stop)
        if stop == signal.SIGKILL:
            process.wait()
        release.set()
    assert process.returncode == -stop
    assert set(ask("topic", TOPICS, writer(server), journal).dropped) == {""}
    twice = [text[-2] for text, times in Counter(server.asked).items() if times > 1]
    assert sorted(twice) == ["6", "7"][:asked_twice]


def test_the_key_is_sent_but_never_kept(server, completion, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("MY_KEY", KEY)
    caplog.set_level("DEBUG")
    endpoint, journal = writer(server, key_variable="MY_KEY"), tmp_path / "answers.jsonl"
    server.respond = lambda text: (200, completion("Six ships.") | {"echo": KEY})
    ask("topic", TOPICS[:2], endpoint, journal)
    server.respond = lambda text: (401, {"error": {"message": f"Incorrect key: {KEY}"}})
    with pytest.raises(InputError, match=r"Incorrect key: \[key\]") as failure:
        ask("topic", TOPICS, endpoint, journal)
    assert server.keys == {f"Bearer {KEY}"}
    trace = "".join(traceback.format_exception(failure.value))
    assert KEY not in trace + journal.read_text() + caplog.text + repr(vars(endpoint))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": ""}, "name the model"),
        ({"base_url": ""}, "set OPENAI_API_KEY"),
        ({"base_url": "127.0.0.1/v1"}, "must begin with http"),
        ({"key_variable": KEY}, "^key_variable must be the name of an environment variable"),
        ({"concurrency": 0}, "concurrency"),
        ({"temperature": 3}, "temperature"),
    ],
)
def test_bad_settings_are_refused_before_any_request(server, settings, message):
    with pytest.raises(InputError, match=message):
        EndpointWriter(**{"model": "mock", "base_url": server.url} | settings)


def test_a_reasoning_model_gets_the_limit_under_its_new_name(server, completion):
    message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."

    def respond(text):
        if "max_tokens" in server.bodies[-1]:
            return 400, {"error": {"message": message, "code": "unsupported_parameter"}}
        return 200, completion("<think>S, then SH.</think>Six ships.")

    server.respond = respond
    assert set(ask("topic", TOPICS[:3], writer(server, concurrency=1)).text) == {"Six ships."}
    assert [body.get("max_completion_tokens") for body in server.bodies] == [None, 1000, 1000, 1000]


def test_a_cut_off_reply_is_asked_for_again_when_the_limit_is_higher(server, completion, tmp_path):
    def run(limit):
        table = ask("topic", TOPICS[:1], writer(server, max_tokens=limit), tmp_path / "answers")
        return table.dropped[0]

    server.respond = lambda text: (
        (200, completion("Six shi", "length" if "max_tokens" in server.bodies[-1] else "stop"))
    )
    assert [run(limit) for limit in (10, 10, 20, 20, 5, 0, 0)] == ["topic: cut off"] * 5 + [""] * 2
    assert [body.get("max_tokens") for body in server.bodies] == [10, 20, None]


def test_extend_measures_a_reply_and_asks_again(server, completion, capsys):
    prompt = "Tom had a red kite. He took it up the hill."
    hard = "Unfortunately, meteorological conditions deteriorated considerably throughout the day."
    easy = "The wind blew it up high. It flew and flew."
    chatty = f"Here is the next part:\n\n{prompt} **{easy}**\n\nLet me know if you want more!"
    server.respond = lambda text: (200, completion(chatty if "shorter" in text else hard))
    assert extend(prompt, model=writer(server), words=8, screen=False).text[0] == easy
    assert len(server.asked) == 2

    options = ["--model", "mock", "--base-url", server.url, "--words", "8", "--no-screen"]
    assert main(["extend", prompt, *options, "--format=jsonl"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == easy


@pytest.mark.slow
def test_a_real_server(banks, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    model, journal = "HuggingFaceTB/SmolLM2-135M-Instruct", tmp_path / "answers.jsonl"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"serve {model} --host 127.0.0.1 --port {port} --device cpu --dtype float32".split()
    command = [Path(sys.executable).with_name("transformers"), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("Uvicorn running" in line for line in process.stderr)
            url = f"http://127.0.0.1:{port}/v1"
            endpoint = EndpointWriter(model, url, concurrency=2, max_tokens=6, temperature=0)
            table = write_twisters(banks, endpoint, journal)
        finally:
            process.kill()
    assert set(table.dropped) == {"write: cut off"}
    bodies = [json.loads(line)["response"]["body"] for line in journal.read_text().splitlines()]
    assert len(bodies) == 3
    assert all(
        model in body["model"] and body["choices"][0]["message"]["content"] for body in bodies
    )
