import pandas as pd
import pytest
lazy import torch

import twistlib
from twistlib import corpora
from twistlib.decoding.topics import PAPER_PROMPT
from twistlib.experiments import speed_peers as peers
from twistlib.experiments.speed import INPUTS, call_costs, inputs, pacd_timings
from twistlib.experiments.speed_gpu import device_decoding, device_training, parting_gap
from twistlib.experiments.timing import costs_in_new_process
from twistlib.experiments.training_speed import DYNAMIC, OURS
from twistlib.phonology import norms
lazy from twistlib.models import load

MODEL = "EleutherAI/pythia-14m"
TOPICS = ["rural brewery", "sad songs by the sea"]
PROMPTS = ["The cat sat down. It slept.", "Dogs bark at night.", "We went home. We ate some soup."]
STORIES = ["Rain fell on the old town all day.", "Nobody came to the market, so it closed.", "Go."]

needs_data = pytest.mark.needs(*corpora.BROWN, *norms.FILES)


def test_a_process_is_charged_for_its_own_memory_and_not_for_ours():
    ours = b"x" * 400_000_000
    idle, busy = costs_in_new_process(lambda size: b"x" * size, [[1], [200_000_000]])
    assert idle["megabytes"] < 200 < busy["megabytes"] < len(ours) / 1e6


def test_a_failed_call_gives_its_cause_and_no_time():
    with pytest.raises(ZeroDivisionError):
        costs_in_new_process(lambda: 1 / 0, [[]])


@needs_data
@pytest.mark.slow
@pytest.mark.parametrize("kind", INPUTS)
def test_no_item_comes_twice(kind):
    assert len(inputs(kind, 100).drop_duplicates()) == 100


@needs_data
@pytest.mark.slow
@pytest.mark.drift
def test_a_call_is_timed_as_its_record_was():
    table = call_costs.__wrapped__(twistlib.score, "sentences", 5)
    recorded = call_costs.recorded(twistlib.score, "sentences", 4_200)
    assert (list(table), list(table.index)) == (list(recorded), list(recorded.index))
    assert list(table["items"]) == [1, 5]
    assert table.megabytes.between(20, 2_000).all()


@pytest.mark.slow
def test_textdescriptives_and_scipy_give_our_p_value():
    name = "words_per_sentence"
    ours = twistlib.uctg(PROMPTS, STORIES, protocol="paper", names=name)
    assert peers.welch(PROMPTS, STORIES)["sentence_length_mean"] == pytest.approx(ours.p[0])


@pytest.mark.slow
def test_the_greedy_peer_writes_what_free_decoding_does():
    ours = twistlib.generate(TOPICS, "free", MODEL, max_tokens=6, screen=False)
    assert [text.strip() for text in peers.greedy(TOPICS, MODEL, tokens=6)] == list(ours.text)


@pytest.mark.slow
def test_the_other_peers_write_a_text_for_each_of_ours():
    assert len(peers.beam_search(TOPICS, MODEL, width=2)) == 2
    assert len(peers.beam_search(PROMPTS, MODEL, width=2, rewriting=True)) == 3
    assert len(peers.sampling(PROMPTS, MODEL, words=2, candidates=2)) == 6


@pytest.mark.slow
def test_pacd_is_timed_twice_and_each_peer_at_each_batch_size():
    table = pacd_timings.__wrapped__(TOPICS, MODEL, [1, 2], sample=1, words=2)
    topics = table.groupby("decoder").topics.agg(list)
    assert (topics.pop("PACD"), topics.pop("Algorithm 1 as printed")) == ([4], [1])
    assert list(topics) == [[1, 2]] * 3


@pytest.mark.slow
def test_the_check_of_a_device_passes_on_the_cpu():
    table = device_decoding.__wrapped__("cpu", MODEL, TOPICS, words=4)
    expected = pd.Series(2, ["pacd", "free", "beam", "nucleus"], name="same")
    pd.testing.assert_series_equal(table.same, expected)
    assert list(table.ties.dropna()) == [0, 0]
    assert {OURS, DYNAMIC} <= set(device_training.__wrapped__("cpu", MODEL, 2).index)


@pytest.mark.slow
def test_the_gap_is_taken_where_two_texts_part():
    lm = load(MODEL)
    ids = lm.tokenizer(PAPER_PROMPT.format(topic="fun") + " The", return_tensors="pt").input_ids
    with torch.inference_mode():
        cat, dog = lm.model(ids).logits[0, -1, lm.tokenizer.encode(" cat dog")].tolist()
    gap = parting_gap(lm, "fun", "The cat sat", "The dog ran")
    assert gap == pytest.approx(abs(cat - dog), abs=1e-3)
