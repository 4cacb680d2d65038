import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from twistlib import corpora, lister
from twistlib.experiments import training
from twistlib.experiments.training import Run
from twistlib.training.examples import target_losses


def test_the_paper_profile_is_the_papers():
    tuned = [run for run in training.runs("paper") if run.kind == "tuned"]
    sizes = {run.name: {other.size for other in tuned if other.name == run.name} for run in tuned}
    splits = {2000, 4000, 8000, 13000}
    four = dict.fromkeys(["GPT-2", "DialoGPT", "BART", "Flan-T5"], splits)
    assert sizes == four | {"Baichuan+LoRA": {13000}}
    assert len(tuned) == 2 * 17
    assert {run.epochs for run in tuned} == {10}
    assert {run.name for run in tuned if run.lora} == {"Baichuan+LoRA"}


def test_the_chat_model_comes_from_the_user():
    assert {run.kind for run in training.runs("paper")} == {"tuned"}
    asked = [run for run in training.runs("paper", "my-chat") if run.kind == "zero-shot"]
    assert [(run.model, run.label, run.task) for run in asked] == [
        ("my-chat", "my-chat zero-shot", "topic"),
        ("my-chat", "my-chat zero-shot", "style"),
    ]


def test_a_run_that_cannot_be_made_says_why(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    runs = {run.label: run for run in training.runs("paper", "my-chat")}
    assert training.why_not(runs["GPT-2 2k"]) == ""
    assert "too small" in training.why_not(runs["GPT-2 13k"])
    assert "OPENAI_API_KEY" in training.why_not(runs["my-chat zero-shot"])
    baichuan = replace(runs["Baichuan+LoRA 13k"], size=10)
    assert "trust_remote_code" in training.why_not(baichuan)
    assert training.why_not(replace(baichuan, trust_remote_code=True)) == ""


def test_a_variant_changes_only_what_is_given():
    run = training.runs("cpu")[0]
    assert training.variant(run) == run
    assert training.variant(run, size=500).label == "GPT-2 500"
    assert training.variant(run, "my/model") == replace(run, name="my/model", model="my/model")


def test_records_are_read_without_torch_or_third_party_files(python, tmp_path):
    code = (
        "import sys; from twistlib.experiments import training\n"
        "print({len(training.outputs(run)) for run in training.runs()}, 'torch' in sys.modules)"
    )
    done = python("-c", code, TWISTLIB_DATA="", TWISTLIB_CACHE=str(tmp_path))
    assert done.stdout == "{300} False\n", done.stderr


@pytest.mark.slow
@pytest.mark.drift
def test_a_recorded_curve_starts_at_the_untrained_models_loss():
    from twistlib.models import load

    run = next(run for run in training.runs("cpu") if run.name == "Flan-T5-small")
    rows = lister.open_set().query("split == 'validation'").nsmallest(run.validation_rows, "rank")
    losses = target_losses(load(run.model), rows, run.task)
    expected = (losses.loss * losses.tokens).sum() / losses.tokens.sum()
    recorded = training.training_curve.recorded(run.model, training._recipe(run))
    assert recorded.validation_loss[0] == pytest.approx(expected, abs=0.03)  # bfloat16


@pytest.mark.needs(*corpora.TWISTLIST)
def test_zero_shot_through_an_endpoint_keeps_every_reply():
    class Echo(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            choice = {"message": asked["messages"][0], "finish_reason": "length"}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        run = Run("Echo", "echo", kind="zero-shot", test_rows=3, writer="endpoint", base_url=url)
        try:
            table = training.outputs(run)
        finally:
            server.shutdown()
    prompts = 'Generate a tongue-twister on the topic of "' + lister.held_out_set().topic[:3] + '"'
    pd.testing.assert_series_equal(table.text, prompts, check_names=False)
    assert not table.stopped.any()


@pytest.mark.slow
@pytest.mark.drift
def test_recorded_zero_shot_replies_are_the_models():
    run = next(run for run in training.runs("cpu") if run.kind == "zero-shot")
    topics = pd.Series(["rural brewery", "sleepy lighthouse", "broken bicycle", "winter market"])
    recorded = training.zero_shot.recorded(run.model, "topic", topics, run.max_tokens, "local", "")
    again = training.zero_shot.__wrapped__(run.model, "topic", topics, 3, "local", "")
    same = [new.strip('"') in old for old, new in zip(recorded.text, again.text, strict=True)]
    assert again.text.str.len().min() > 3
    assert all(same)
