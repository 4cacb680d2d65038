from inspect import signature

import pandas as pd
import pytest
import torch
from twistlib.decoding.greedy import free, pacd

import twistlib
from twistlib import InputError, corpora
from twistlib.cli import build_parser
from twistlib.decoding import Rules
from twistlib.decoding.topics import PAPER_PROMPT
from twistlib.decoding.twisters.beam import beam
from twistlib.decoding.uniform import extending
from twistlib.experiments import speed
from twistlib.experiments.decoding_costs import LISTING, PACD, pacd_timings
from twistlib.experiments.speed import LARGE, SMALL_MODEL, awkward_costs, function_costs
from twistlib.experiments.speed_gpu import device_decoding, device_training, parting_gap
from twistlib.experiments.speed_inputs import inputs
from twistlib.experiments.speed_jobs import JOBS, PEER, PYTHON, ROUTES, call
from twistlib.experiments.speed_peers import stock_generate
from twistlib.experiments.timing import run_python
from twistlib.experiments.training_speed import DYNAMIC, OURS
from twistlib.models import load
from twistlib.phonology import norms

needs_data = pytest.mark.needs(*corpora.BROWN, *norms.FILES)
TOPICS = ["rural brewery", "sad songs by the sea"]


def test_a_process_is_charged_for_its_own_memory_and_not_for_ours(tmp_path):
    ours = b"x" * 200_000_000
    idle, busy = (run_python(["-c", code], tmp_path) for code in ("", "b'x' * 100_000_000"))
    assert idle["megabytes"] < 100 < busy["megabytes"] < len(ours) / 1e6


def test_a_failed_process_gives_its_cause_and_no_time(tmp_path):
    with pytest.raises(InputError, match="ZeroDivisionError"):
        run_python(["-c", "1 / 0"], tmp_path)


@needs_data
@pytest.mark.parametrize("name", JOBS)
def test_a_job_has_enough_inputs_and_runs_like_its_peer(name):
    job = JOBS[name]
    items = inputs(job.inputs, 11 * job.book + 1 if job.light else 10 * job.book + 1)
    assert not items.duplicated().any()
    options = job.light | {"model": SMALL_MODEL} if job.light else job.usual
    ours, theirs = (call(name, route, items.head(2), options) for route in (PYTHON, PEER))
    if name == "uctg":
        assert len(ours) == 160 and len(theirs) > 30
    else:
        assert (len(ours), len(theirs)) == (2, 2 * options.get("candidates", 1))


@pytest.mark.parametrize("name", [name for name, job in JOBS.items() if job.verb])
def test_the_command_gets_the_options_that_python_does(name, tmp_path):
    job = JOBS[name]
    options = job.light or job.usual
    parsed = vars(build_parser().parse_args(speed.command_line(job, options, tmp_path)))
    assert {option: parsed[option] for option in options} == options


def test_the_usual_models_and_widths_are_the_defaults():
    functions = {"generate, beam": beam, "generate, pacd": pacd, "generate, free": free}
    functions |= {"rewrite": twistlib.rewrite, "extend, nucleus": twistlib.extend}
    for name, function in functions.items():
        for option in {"model", "width", "max_tokens", "words"} & JOBS[name].usual.keys():
            assert JOBS[name].usual[option] == signature(function).parameters[option].default
    assert JOBS["generate, pacd"].usual["max_length"] == Rules.max_length
    assert JOBS["extend, uniform"].usual["words"] == extending.WORDS
    assert JOBS["extend, uniform"].usual["candidates"] == extending.CANDIDATES


@pytest.mark.parametrize("name", JOBS)
def test_the_record_holds_the_runs_that_are_planned(name):
    planned = [
        (trial.route, run, size)
        for trial in speed.trials(name, SMALL_MODEL, 1.0, False)
        for run, size in trial.runs.items()
        if run != speed.WARM_UP
    ]
    recorded = function_costs(name)[["route", "run", "items"]]
    assert list(recorded.itertuples(index=False, name=None)) == planned


@needs_data
def test_every_route_runs_in_a_process_of_its_own():
    table = function_costs.__wrapped__("score", scale=0.001)
    assert set(table.route) == set(ROUTES)
    assert set(table[table.run == LARGE]["items"]) == {42}
    assert table.megabytes.between(20, 2_000).all()


@needs_data
def test_awkward_inputs_come_in_two_sizes():
    table = awkward_costs.__wrapped__("score", scale=0.01)
    assert list(table.input) == list(awkward_costs("score").input)
    assert list(table.words[2:]) == [2 * 5, 20 * 5]
    assert table.words[0] < table.words[1]


def test_the_peer_writes_what_free_decoding_does():
    theirs = stock_generate(TOPICS, SMALL_MODEL, PAPER_PROMPT, tokens=6)
    ours = twistlib.generate(TOPICS, "free", SMALL_MODEL, max_tokens=6)
    assert [text.strip() for text in theirs] == list(ours.text)


def test_pacd_is_timed_twice_and_each_peer_at_each_batch_size():
    table = pacd_timings.__wrapped__(TOPICS, SMALL_MODEL, [1, 2], sample=1, words=2)
    topics = table.groupby("decoder").topics.agg(list)
    assert (topics.pop(PACD), topics.pop(LISTING)) == ([4], [1])
    assert list(topics) == [[1, 2]] * 3


def test_the_check_of_a_device_passes_on_the_cpu():
    table = device_decoding.__wrapped__("cpu", SMALL_MODEL, TOPICS, words=4)
    expected = pd.Series(2, ["pacd", "free", "beam", "nucleus"], name="same")
    pd.testing.assert_series_equal(table.same, expected)
    assert list(table.ties.dropna()) == [0, 0]
    assert {OURS, DYNAMIC} <= set(device_training.__wrapped__("cpu", SMALL_MODEL, 2).index)


def test_the_gap_is_taken_where_two_texts_part():
    lm = load(SMALL_MODEL)
    ids = lm.tokenizer(PAPER_PROMPT.format(topic="fun") + " The", return_tensors="pt").input_ids
    with torch.inference_mode():
        cat, dog = lm.model(ids).logits[0, -1, lm.tokenizer.encode(" cat dog")].tolist()
    gap = parting_gap(lm, "fun", "The cat sat", "The dog ran")
    assert gap == pytest.approx(abs(cat - dog), abs=1e-3)
