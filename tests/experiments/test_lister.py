"""The open set keeps its promises, and the chapter's records agree with the code."""

import numpy as np
import pandas as pd
import pytest

from twistlib import corpora, lister
from twistlib.datasets import PROJECT_DATA
from twistlib.lister import filters
from twistlib.lister.filters import TWISTLIST_LIMITS, limits_of
from twistlib.lister.loading import OPEN_SET
from twistlib.lister.similarity import near_duplicates, quotes, resembles
from twistlib.metrics.phonetic import iped
from twistlib.models import perplexity
from twistlib.phonology import arpabet, ipa, near_twin_share
from twistlib.results import read, stored
from twistlib.wordlists import is_offensive

needs_twistlist = pytest.mark.needs(*corpora.TWISTLIST)


@pytest.fixture(scope="module")
def twisters():
    return lister.open_set()


@pytest.fixture(scope="module")
def written():
    return lister.write_twisters(lister.read_banks(OPEN_SET), journal=OPEN_SET / "answers.jsonl")


def record_of(step):
    """The one record of a step that the chapter defines in a cell."""
    (path,) = (PROJECT_DATA / "results").glob(f"{step}-*.parquet")
    return read(path)[0]


def filtered_record(written):
    return stored(lister.filter_twisters).recorded(written, limits=lister.Limits())


def test_the_set_is_large_varied_and_clean(twisters):
    assert len(twisters) >= 2200
    assert len(lister.training_split(twisters, 2000)) == 2000
    assert (twisters.split == "validation").sum() >= 200
    assert twisters.topic.is_unique
    assert lister.openings(twisters.twister).max() <= 0.03
    assert twisters.paraphrase.map(iped).mean() >= twisters.twister.map(iped).mean() + 1
    assert not twisters[["topic", "twister", "paraphrase"]].map(is_offensive).any(axis=None)
    assert (near_duplicates(twisters.twister) < 0).all()


@needs_twistlist
@pytest.mark.drift
def test_the_files_are_what_the_raw_answers_give(twisters, written, monkeypatch):
    recorded = filtered_record(written)
    monkeypatch.setattr(filters, "perplexities", lambda texts: recorded.perplexity[texts.index])
    table = lister.filter_twisters(written)
    pd.testing.assert_frame_equal(table, recorded, check_dtype=False)
    table = lister.add_splits(lister.drop_test_overlap(table, corpora.twistlist()))
    assert list(table.dropped) == list(record_of("twistlist_overlap").dropped)
    columns = ["topic", "sounds", "prompt", "twister", "paraphrase", "model", "split", "rank"]
    assert lister.kept(table)[columns].to_csv() == twisters[columns].to_csv()
    assert dict(table.dropped[table.dropped != ""]) == dict(lister.open_set("dropped").dropped)
    some = twisters[::25]
    assert list(some.twister.map(arpabet)) == list(some.twister_arpabet)
    assert list(some.paraphrase.map(ipa)) == list(some.paraphrase_ipa)


@pytest.mark.slow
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


@needs_twistlist
@pytest.mark.slow
@pytest.mark.drift
def test_the_built_in_limits_are_twistlists():
    recorded = record_of("twistlist_measures")
    assert vars(limits_of(recorded)) == pytest.approx(vars(TWISTLIST_LIMITS), rel=1e-4)
    twisters = corpora.twistlist().twister
    np.testing.assert_allclose(
        perplexity(twisters[:5], "openai-community/gpt2"), recorded.perplexity[:5], 1e-3
    )
    np.testing.assert_allclose(twisters.map(iped), recorded.iped, 1e-6)
    np.testing.assert_allclose(twisters[:50].map(near_twin_share), recorded.near_twin_share[:50])


@pytest.mark.slow
@pytest.mark.drift
def test_the_first_perplexities_come_out_again(written):
    again, recorded = lister.filter_twisters(written.head(4)), filtered_record(written).head(4)
    np.testing.assert_allclose(again.perplexity, recorded.perplexity, 1e-3)


@pytest.mark.slow
@pytest.mark.drift
def test_the_local_model_begins_its_drafts_as_recorded():
    model = "HuggingFaceTB/SmolLM2-360M-Instruct"
    recorded = record_of("write_locally").query("draft != ''").head(3)
    starts = {}

    def writer(requests, save):  # keeps the cut-off replies, which a run would drop
        lister.LocalWriter(model, max_tokens=4)(requests, lambda new: starts.update(enumerate(new)))

    lister.write_twisters(recorded, writer)
    raw = {int(reply.id.split("-")[1]): reply.text for reply in starts.values()}
    assert sum(recorded.draft[row].startswith(text.strip('"')) for row, text in raw.items()) >= 2


def test_the_twins_are_many_short_varied_and_unsplit():
    twins = lister.open_set("twins")
    assert len(twins) >= 15_124
    assert twins.topic.is_unique
    assert "split" not in twins
    some = twins[::20]
    assert lister.kept(lister.filter_twisters(some.assign(dropped=""))).index.equals(some.index)
    assert lister.openings(some.twister).max() <= 0.03
    assert some.twister.map(near_twin_share).mean() > 0.6
    assert list(some.twister.map(arpabet)) == list(some.twister_arpabet)


def test_the_twins_are_what_their_raw_answers_give():
    run = OPEN_SET / "twins"
    saved = lister.read_run(run)
    table = lister.write_twisters(lister.read_banks(run)[::50], journal=run / "answers.jsonl")
    assert list(table.twister) == list(saved.twister[::50])
    kept = lister.kept(saved[::50])
    assert list(table.paraphrase[kept.index]) == list(kept.paraphrase)


@needs_twistlist
def test_no_twin_row_quotes_twistlist():
    assert not quotes(lister.open_set("twins").twister, corpora.twistlist().twister).any()
