"""The open set keeps its promises, and the chapter's records agree with the code."""

import numpy as np
import pandas as pd
import pytest

from twistlib import corpora, lister
from twistlib.experiments import lister as steps
from twistlib.lister.filters import TWISTLIST_LIMITS, limits_of
from twistlib.lister.loading import OPEN_SET
from twistlib.lister.similarity import near_duplicates, resembles
from twistlib.metrics.phonetic import iped
from twistlib.models import perplexity
from twistlib.phonology import arpabet, ipa
from twistlib.wordlists import is_offensive

BANKS, ANSWERS = OPEN_SET / "banks.csv", OPEN_SET / "answers.jsonl"

needs_twistlist = pytest.mark.needs(*corpora.TWISTLIST)


@pytest.fixture(scope="module")
def twisters():
    return lister.open_set()


def test_the_set_is_large_varied_and_clean(twisters):
    assert len(twisters) >= 2200
    assert len(lister.training_split(twisters, 2000)) == 2000
    assert (twisters.split == "validation").sum() >= 200
    assert twisters.topic.is_unique
    assert lister.openings(twisters.twister).max() <= 0.03
    assert twisters.paraphrase.map(iped).mean() >= twisters.twister.map(iped).mean() + 1
    assert not twisters[["topic", "twister", "paraphrase"]].map(is_offensive).any(axis=None)
    assert (near_duplicates(twisters.twister) < 0).all()


def test_the_files_are_what_the_raw_answers_give(twisters):
    table = steps.written(BANKS, ANSWERS).assign(**steps.lister_outcomes(BANKS, ANSWERS, 0))
    columns = ["topic", "sounds", "prompt", "twister", "paraphrase", "model", "split", "rank"]
    assert lister.kept(table)[columns].to_csv() == twisters[columns].to_csv()
    assert dict(table.dropped[table.dropped != ""]) == dict(lister.open_set("dropped").dropped)
    some = twisters[::25]
    assert list(some.twister.map(arpabet)) == list(some.twister_arpabet)
    assert list(some.paraphrase.map(ipa)) == list(some.paraphrase_ipa)


def test_the_banks_are_those_of_seed_0():
    banks = lister.open_set("banks")
    assert list(lister.draw_topics(len(banks)).topic) == list(banks.topic)
    again = lister.add_banks(banks[["topic"]].head(30))
    assert again[["sounds", "prompt"]].equals(banks[["sounds", "prompt"]].head(30))
    assert (again.bank == banks.bank.head(30)).mean() >= 0.9  # near ties may fall either way


@needs_twistlist
def test_the_set_shares_nothing_with_the_test_set(twisters):
    test = lister.held_out_set()
    assert list(test.index) == list(corpora.twistlist_sample(300).index)
    assert not resembles(twisters.twister, test.twister).any()
    assert not set(twisters.topic) & set(test.topic.str.lower())
    assert test.paraphrase.map(iped).mean() >= test.twister.map(iped).mean() + 1


@needs_twistlist
def test_the_test_answers_belong_to_their_prompts():
    test, zero_shot = lister.held_out_set(), lister.open_set("zero-shot").groupby("task").text
    cases = {
        "paraphrase": (test.twister, test.paraphrase),
        "topic": (test.topic.head(100), zero_shot.get_group("topic")),
        "style": (test.paraphrase.head(100), zero_shot.get_group("style")),
    }
    for prompt, (texts, expected) in cases.items():
        found = lister.ask(prompt, texts, journal=OPEN_SET / "test-answers" / f"{prompt}.jsonl")
        assert dict(found.text) == dict(expected)
    statistics = steps.lister_test_statistics
    path = OPEN_SET / "test-paraphrases.csv"
    pd.testing.assert_frame_equal(statistics.__wrapped__(path), statistics(path))


@needs_twistlist
def test_the_built_in_limits_are_twistlists():
    recorded = steps.twistlist_measures(1912)
    assert vars(limits_of(recorded)) == pytest.approx(vars(TWISTLIST_LIMITS), rel=1e-4)
    twisters = corpora.twistlist().twister
    np.testing.assert_allclose(
        perplexity(twisters[:5], "openai-community/gpt2"), recorded.perplexity[:5], 1e-3
    )
    np.testing.assert_allclose(twisters.map(iped), recorded.iped, 1e-6)


@needs_twistlist
def test_the_first_outcomes_come_out_again():
    again, recorded = (
        table.drop(columns=["split", "rank"]).head(20)
        for table in (
            steps.lister_outcomes.__wrapped__(BANKS, ANSWERS, 20),
            steps.lister_outcomes(BANKS, ANSWERS, 0),
        )
    )
    pd.testing.assert_frame_equal(again, recorded, rtol=1e-3, check_dtype=False)


def test_the_local_model_begins_its_drafts_as_recorded():
    model = "HuggingFaceTB/SmolLM2-360M-Instruct"
    recorded = steps.lister_local(BANKS, 100, model, 160, 0).query("draft != ''").head(3)
    starts = {}

    def writer(requests, save):  # keeps the cut-off replies, which a run would drop
        lister.LocalWriter(model, max_tokens=4)(requests, lambda new: starts.update(enumerate(new)))

    lister.write_twisters(recorded, writer)
    raw = {int(reply.id.split("-")[1]): reply.text for reply in starts.values()}
    assert sum(recorded.draft[row].startswith(text.strip('"')) for row, text in raw.items()) >= 2


def test_measures_of_a_pair():
    row = {"twister": "Big pigs sing to pigs.", "paraphrase": "Do do", "perplexity": 9}
    table = pd.DataFrame([row | {"bank": "pigs, big, pen", "sounds": "P B"}])
    found = steps.twister_measures(table).iloc[0]
    assert list(found.drop("iPED")) == [5, 2, 75, 0, 9]


def test_the_benchmark_runs_both_stages():
    timings = steps.lister_benchmark.__wrapped__(OPEN_SET / "twisters.csv", 20)
    assert list(timings.index) == ["word banks", "pairwise filter"]
    assert timings.left.between(10, 20).all()
