from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from twistlib.experiments.evaluation_steps import SCORING, output_judgements, output_scores

from twistlib import corpora, lister, results
from twistlib.errors import InputError
from twistlib.experiments import evaluation, evaluation_cases, evaluation_paper, training
from twistlib.experiments.evaluation import COPY, HUMAN, WRITTEN
from twistlib.metrics.evaluation import summarise

BOOK = SCORING["cpu"]
RUNS = evaluation.chosen_runs("cpu")


def paraphrases(rows):
    return lister.open_set("test-paraphrases").paraphrase.head(rows)


def test_the_book_reads_every_score_from_its_records(monkeypatch):
    monkeypatch.delenv("TWISTLIB_DATA", raising=False)
    run, whole = evaluation.pacd_run("cpu"), BOOK._replace(judged=300)
    pages = [evaluation.unconstrained(RUNS, task, BOOK) for task in ("topic", "style")]
    for page in [*pages, evaluation.constrained(run, evaluation.BEAM_MODEL, whole)]:
        assert sorted([*page.scores, *page.missing]) == sorted(page.labels)
        assert set(page.missing.values()) <= {"not run"}
        assert "rouge_l" not in page.scores[HUMAN]
        for table in page.scores.values():
            assert table.select_dtypes(exclude=["number", "bool"]).columns.empty
    assert {record["source"] for record in results.used.values()} == {"recorded"}


def test_what_the_book_lacks_is_marked_and_not_computed(tmp_path, monkeypatch):
    monkeypatch.setenv("TWISTLIB_RECORDS", str(tmp_path))
    page = evaluation.unconstrained(RUNS, "topic", BOOK)
    assert (page.missing["GPT-2 2k"], page.missing[WRITTEN]) == ("not run", "not scored")
    assert not page.scores and not results.used


def test_a_runs_perplexity_is_pooled_over_tokens():
    scores = evaluation.unconstrained(RUNS, "topic", BOOK).scores
    outputs = training.outputs(RUNS[0])
    expected = np.exp(np.average(outputs.reference_loss, weights=outputs.reference_tokens))
    found = summarise({"it": scores[RUNS[0].label]}, "reference_perplexity")
    assert found.value.item() == pytest.approx(expected)


@pytest.mark.needs(*corpora.TWISTLIST)
@pytest.mark.parametrize(("task", "label"), [("topic", WRITTEN), ("style", COPY)])
def test_a_few_rows_recomputed_match_the_records(task, label):
    rows = paraphrases(3)
    written = lister.open_set("zero-shot").query("task == @task").text.head(3)
    texts = written if label == WRITTEN else "input"
    recorded = evaluation.unconstrained(RUNS, task, BOOK).scores[label].head(3)

    scores = output_scores.__wrapped__(texts, task, rows, BOOK.bert_model, "float32")
    pd.testing.assert_frame_equal(scores, recorded[scores.columns], atol=2e-3)
    bert = list(scores.filter(like="bertscore"))
    pd.testing.assert_frame_equal(scores.drop(columns=bert), recorded[scores.columns.drop(bert)])

    judged = output_judgements.__wrapped__(texts, task, rows, *BOOK[-2:])
    for name in "relevance", "perplexity":
        assert judged[name].tolist() == pytest.approx(recorded[name].tolist(), rel=1e-3)


@pytest.mark.needs(*corpora.TWISTLIST)
def test_the_judges_on_a_copy_and_on_nothing():
    import torch

    from twistlib.models import load

    rows, small = paraphrases(2), SCORING["smoke"]
    texts = pd.Series([rows.iloc[0], "..."], rows.index)
    judged = output_judgements.__wrapped__(texts, "style", rows, *small[-2:])
    assert judged.relevance.tolist() == pytest.approx([1, 0], abs=1e-5)
    assert judged.identified.tolist() == [True, False]

    model, tokenizer = load(small.fluency_model)
    ids = torch.tensor([tokenizer.encode(tokenizer.eos_token + rows.iloc[0])])
    own = model(ids, labels=ids).loss.exp().item()
    assert judged.perplexity.tolist() == pytest.approx([own, float("nan")], rel=1e-3, nan_ok=True)


def test_a_model_of_ones_own_joins_both_tasks():
    added = [run for run in evaluation.chosen_runs("cpu", "my/model", 500) if run not in RUNS]
    assert [(run.label, run.task) for run in added] == [
        ("my/model 500", "topic"),
        ("my/model 500", "style"),
    ]
    assert evaluation.pacd_run("cpu", "my/model", 500) == replace(added[0], kind="pacd")
    with pytest.raises(InputError, match="size"):
        evaluation.chosen_runs("cpu", size=-1)


def test_the_papers_tables_under_our_names():
    topic, constrained = map(evaluation_paper.measured, ("topic", "constrained"))
    assert topic.loc["Flan-T5 2k", ["rouge_l", "iped"]].tolist() == pytest.approx(
        [0.103641, 4.0828]
    )
    assert evaluation_paper.measured("style").bleu_4["Baichuan+LoRA 13k"] == 0.3618
    assert evaluation_paper.rated("topic").overall["Golden"] == 3.909
    # The paper prints this system twice, in Tables 6 and 7 and in Tables 12 and 13.
    assert topic.loc["GPT-2 13k", constrained.columns].equals(constrained.loc["GPT-2 13k"])


def test_claims_are_checked_against_the_tests():
    paper = pd.DataFrame({name: {"a": 2, "b": 1} for name in "wxyz"})
    tests = pd.DataFrame({"measure": [*"wxy"], "verdict": ["higher", "lower", "unclear"]})
    claims = [("a", "b", measure) for measure in "wxyz"]
    found = evaluation_paper.check_claims(claims, paper, tests.assign(first="a", second="b"))
    assert found.outcome.tolist() == ["reproduced", "reversed", "unclear", "not run"]


def test_faults_are_counted():
    texts = ["Red bus, red bus, red bus, red bus", "The red bus!", '"Buses blaze by."', ""]
    found = evaluation_cases.faults({"all": pd.DataFrame({"input": "the red bus", "text": texts})})
    assert found.loc["all"].tolist() == [4, 1, 2, 1]


def test_the_case_studies_are_recorded():
    held = evaluation_cases.constrained(evaluation.pacd_run("cpu"), evaluation.BEAM_MODEL, False)
    base = held[held.system == "GPT-2 with PACD"].set_index("sounds").text
    assert base["B P"].startswith("But before you do begin building your own brewery")  # Table 16
    cases, _ = evaluation_cases.unconstrained(RUNS, "style", False)
    assert (evaluation_cases.with_rewrites(cases, evaluation.BEAM_MODEL).system == "rewrite").any()
    assert {record["source"] for record in results.used.values()} == {"recorded"}
