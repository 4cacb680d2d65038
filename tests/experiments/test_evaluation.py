import pandas as pd
import pytest

from twistlib import corpora, lister, score
from twistlib.experiments import evaluation, training
from twistlib.experiments.evaluation import WITHHELD, closeness, judge, stored_scores, with_withheld
from twistlib.experiments.judges import FLUENCY_JUDGE, MEANING_JUDGE

BERT = "FacebookAI/roberta-large"
WRITTEN = lister.open_set("zero-shot").query("task == 'topic'").text
TOPICS, REFERENCES = training.held_out("topic", 300)


@pytest.mark.slow
@pytest.mark.drift
@pytest.mark.needs(*corpora.TWISTLIST)
def test_recorded_closeness_is_todays():
    recorded = closeness.recorded(WRITTEN, REFERENCES, BERT, "bfloat16").head(3)
    again = closeness.__wrapped__(WRITTEN.head(3), REFERENCES.read(), BERT, "float32")
    bert = list(again.filter(like="bertscore"))
    pd.testing.assert_frame_equal(again[bert], recorded[bert], atol=2e-3, check_names=False)
    pd.testing.assert_frame_equal(
        again.drop(columns=bert), recorded.drop(columns=bert), check_names=False
    )


@pytest.mark.slow
@pytest.mark.drift
@pytest.mark.needs(*corpora.TWISTLIST)
def test_recorded_judgements_are_todays():
    recorded = judge.recorded(WRITTEN.head(96), TOPICS, MEANING_JUDGE, FLUENCY_JUDGE).head(3)
    again = judge.__wrapped__(WRITTEN.head(3), TOPICS.read(), MEANING_JUDGE, FLUENCY_JUDGE)
    for name in "relevance", "perplexity":
        assert again[name].tolist() == pytest.approx(recorded[name].tolist(), rel=1e-3)


@pytest.mark.drift
@pytest.mark.needs(*corpora.TWISTLIST)
def test_recorded_scores_are_todays():
    again = stored_scores.__wrapped__(REFERENCES.read())
    pd.testing.assert_frame_equal(again, stored_scores.recorded(REFERENCES))


@pytest.mark.slow
def test_the_judges_on_a_copy_and_on_nothing():
    inputs = pd.Series(["A red bus went by.", "Six swans swam."])
    models = "sentence-transformers/all-MiniLM-L6-v2", "distilbert/distilgpt2"
    judged = judge(pd.Series([inputs[0], "..."]), inputs, *models)
    assert judged.relevance.tolist() == pytest.approx([1, 0], abs=1e-5)
    assert judged.identified.tolist() == [True, False]
    assert judged.perplexity.isna().tolist() == [False, True]


def test_a_withheld_output_keeps_its_figures():
    texts = training.outputs(training.runs("cpu")[0]).text
    withheld, live = texts == WITHHELD, score(texts).assign(own=1)
    table = with_withheld(live, texts)
    assert withheld.any()
    assert table.words[withheld].tolist() == stored_scores.recorded(texts).words[withheld].tolist()
    assert table.words[~withheld].tolist() == live.words[~withheld].tolist()
    assert table.own.isna().tolist() == withheld.tolist()


def test_the_placeholder_is_never_scored_as_a_text():
    texts = pd.Series(["Six swans swam.", WITHHELD])
    assert with_withheld(score(texts), texts).words.tolist() == pytest.approx(
        [3, float("nan")], nan_ok=True
    )


def test_the_papers_tables_under_our_names():
    topic, constrained = evaluation.printed(6, 7), evaluation.printed(12, 13)
    flan = topic.loc["Flan-T5 2k", ["rouge_l", "iped"]]
    assert flan.tolist() == pytest.approx([0.103641, 4.0828])
    assert evaluation.printed(8).bleu_4["Baichuan+LoRA 13k"] == 0.3618
    assert evaluation.printed(10).overall["Golden"] == 3.909
    # The paper prints this system twice, in Tables 6 and 7 and in Tables 12 and 13.
    assert topic.loc["GPT-2 13k", constrained.columns].equals(constrained.loc["GPT-2 13k"])
