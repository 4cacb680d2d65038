"""The judges, and the first rows of the records of twisters, computed again."""

import numpy as np
import pandas as pd
import pytest

from twistlib import InputError, corpora, generate, rewrite, score
from twistlib.datasets import PROJECT_DATA
from twistlib.decoding.pacd.listing import trace
from twistlib.experiments import judges
from twistlib.experiments.twisters import everyday
from twistlib.results import stored

GPT2, SMOL = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-360M"
JUDGES = judges.MEANING_JUDGE, judges.FLUENCY_JUDGE
TOPICS = everyday("topics", 200)
KEYWORDS = corpora.excerpt("twistlist_shuffled", "topic", rows=300)

each_method = pytest.mark.parametrize(("method", "model"), [("beam", SMOL), ("pacd", GPT2)])


def recorded(topics, method, model):
    return stored(generate).recorded(topics, method, model, screen=False).text.tolist()


@pytest.mark.slow
@pytest.mark.drift
@each_method
def test_twisters_on_everyday_topics(method, model):
    again = generate(TOPICS[:2], method, model, screen=False)
    assert again.text.tolist() == recorded(TOPICS, method, model)[:2]


@pytest.mark.slow
@pytest.mark.drift
@pytest.mark.needs(*corpora.TWISTLIST)
@each_method
def test_twisters_on_twistlists_keywords(method, model):
    again = generate(KEYWORDS.read().head(2), method, model, screen=False)
    assert again.text.tolist() == recorded(KEYWORDS, method, model)[:2]


@pytest.mark.slow
@pytest.mark.drift
def test_rewrites():
    sentences = everyday("sentences", 100)
    then = stored(rewrite).recorded(sentences, screen=False)
    assert rewrite(sentences[:2], screen=False).text.tolist() == then.text[:2].tolist()


@pytest.mark.slow
@pytest.mark.drift
def test_the_trace():
    rules = {"function_window": 1, "min_word_length": 3, "max_repetition": 1, "top_k": 2500}
    then = stored(trace).recorded("rural brewery", GPT2, "B P", max_length=30, **rules)
    again = trace("rural brewery", GPT2, "B P", max_length=3, **rules)
    pd.testing.assert_frame_equal(again, then[then.position <= 3], rtol=1e-3)


@pytest.mark.slow
@pytest.mark.drift
def test_judgements():
    texts, columns = recorded(TOPICS, "beam", SMOL), ["relevance", "perplexity", "has_clause"]
    then = judges.judgements.recorded(TOPICS, texts, *JUDGES)[columns]
    again = judges.judgements.__wrapped__(TOPICS[:2], texts[:2], *JUDGES)[columns]
    np.testing.assert_allclose(again.astype(float), then[:2].astype(float), rtol=1e-3)


def test_a_topic_is_identified_within_its_group():
    topics = np.eye(40)
    texts = topics.copy()
    texts[0] = topics[1]  # nearer a neighbour
    texts[2] = 0.4 * topics[2] + topics[39]  # nearer a topic of another group
    texts[39] = 0.4 * topics[39] + topics[10]  # the last group looks back to make up 32
    assert list(np.flatnonzero(~np.array(judges.identified(topics, texts)))) == [0, 39]


def test_a_clause_needs_a_subject_and_a_finite_verb():
    assert judges.has_clause(["She sells shells.", "Shiny shells on the shore."]) == [True, False]


def test_the_preferences_were_given_to_the_recorded_twisters():
    labels = pd.read_csv(PROJECT_DATA / "preferences" / "labels.csv")
    assert labels.groupby("rival").item.nunique().to_dict() == {"PACD": 100, "people": 100}
    assert set(labels.text) <= {*recorded(TOPICS, "beam", SMOL), *recorded(KEYWORDS, "beam", SMOL)}


def test_the_test_topics_are_counted():
    with pytest.raises(InputError, match="256"):
        everyday("topics", 257)


@pytest.mark.drift
def test_the_recorded_scores():
    texts = stored(generate).recorded(TOPICS, "beam", SMOL, screen=False).text
    pd.testing.assert_frame_equal(score(texts), stored(score).recorded(texts))
