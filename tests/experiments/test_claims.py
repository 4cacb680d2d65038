from math import nan

import pandas as pd
import pytest
from twistlib.experiments.claims import comparisons, generation, sounds, systems, uctg
from twistlib.experiments.claims.rules import as_table, close, confirmed, ordered, rated

from twistlib import results
from twistlib.experiments import evaluation
from twistlib.experiments.evaluation import Evaluation


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (close("", "", [100, 2], [114, 1.8]), "reproduced"),
        (close("", "", [100, 2], [116, 2]), "differs"),
        (close("", "", [100, 2], [100, 1.6]), "differs"),
        (ordered("", "", (2, 1), (0.3, 0.1)), "reproduced"),
        (ordered("", "", (1, 2), (0.1, 0.3)), "reproduced"),
        (ordered("", "", (2, 1), (0.1, 0.3)), "differs"),
        (ordered("", "", (2, 1), (0.1, 0.1)), "differs"),
        (ordered("", "", (2, 1), (nan, 0.1)), "not run"),
        (confirmed(ordered("", "", (2, 1), (0.3, 0.1)), "higher", ["higher"]), "reproduced"),
        (confirmed(ordered("", "", (2, 1), (0.3, 0.1)), "unclear", ["higher"]), "differs"),
        (confirmed(ordered("", "", (2, 1), (None, 0.1)), "", ["higher"]), "not run"),
        (rated("", "", [3.9]), "not run"),
    ],
)
def test_the_rules(claim, verdict):
    assert claim.verdict == verdict


def test_the_pairs_follow_the_runs_that_exist():
    labels = ["GPT-2 2k", "Flan-T5-small 250", "Flan-T5-small 1k", "Flan-T5 2k", "Copied input"]
    found = Evaluation(dict.fromkeys(labels, pd.DataFrame()), {"BART 2k": "not run"}, labels)
    assert comparisons.ranking_pairs(found, "topic") == [("Flan-T5 2k", "GPT-2 2k")]
    assert comparisons.size_pairs(found) == [("Flan-T5-small 1k", "Flan-T5-small 250")]


def test_shared_words_are_counted_from_the_start():
    assert systems.shared_words(["But before we do", "", "What is the"]) == [2, 0, 3]


def test_every_claim_is_judged_from_the_records_alone():
    claims = [*sounds.measures(), *sounds.data_set(), *systems.training(), *systems.constraining()]
    claims += [*uctg.numbers(), *uctg.data(), *uctg.conclusions(), uctg.similarity()]
    claims += generation.afresh()
    table = as_table(claims).set_index("claim")
    assert {record["source"] for record in results.used.values()} == {"recorded"}
    assert table.index.is_unique
    assert (table.rule[table.verdict != "not run"] != "").all()
    assert not (table.ours + table.paper).str.contains(r"\bnan\b").any()

    printed = {  # in the papers' Tables 13, 6 and 8, and in section 4.6
        "The iPED of GPT-2 with PACD": "1.65",
        "From a topic, Flan-T5 beats BART on ROUGE-L": "0.104 against 0.0749",
        "From prose, more training rows raise Flan-T5's ROUGE-L": "0.519 against 0.479",
        "GPT2 keeps more phrasal features than GPT2-DF": "GPT2: 13, GPT2-DF: 7",
    }
    assert dict(table.paper[list(printed)]) == printed
    assert table.verdict["The p-values of the released systems"] == "reproduced"
    assert table.verdict["The number of pairs"] == "differs"
    assert table.verdict["GPT-2 writes more words than people do"] != "not run"


def test_a_claim_whose_run_has_no_record_is_not_run(tmp_path, monkeypatch):
    for record in results.records_folder().glob("*.parquet"):
        if not record.name.startswith("training_"):
            (tmp_path / record.name).symlink_to(record)
    monkeypatch.setenv("TWISTLIB_RECORDS", str(tmp_path))
    assert set(as_table(systems.training()).verdict) == {"not run"}


def test_a_claim_is_judged_once_its_runs_exist(monkeypatch):
    def with_two_more_models(runs, task, how, real=evaluation.unconstrained):
        scores = real(runs, task, how).scores
        worse, better = scores["GPT-2 2k"], scores[evaluation.WRITTEN]
        return Evaluation({"GPT-2 2k": worse, "BART 2k": better, "Flan-T5 2k": worse}, {}, [])

    monkeypatch.setattr(evaluation, "unconstrained", with_two_more_models)
    verdicts = as_table(systems.training()).set_index("claim").verdict
    assert verdicts["From a topic, BART beats GPT-2 on ROUGE-L"] == "reproduced"
    assert verdicts["From prose, Flan-T5 beats BART on ROUGE-L"] == "differs"
    assert verdicts["From a topic, DialoGPT beats GPT-2 on ROUGE-L"] == "not run"
