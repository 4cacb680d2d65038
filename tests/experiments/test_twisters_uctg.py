"""The pairing of the controls, the summaries, and a few values of each record, computed again."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from twistlib.experiments.training_runs import runs

from twistlib import InputError, corpora, results, score
from twistlib.experiments import twisters_uctg as twisting
from twistlib.experiments import twisters_uctg_level as level
from twistlib.experiments import twisters_uctg_steps as steps
from twistlib.experiments.evaluation import HUMAN
from twistlib.experiments.judges import FLUENCY_JUDGE, MEANING_JUDGE
from twistlib.experiments.twisters import everyday, rewrites
from twistlib.phonology import norms

SMOL = "HuggingFaceTB/SmolLM2-360M"
PROSE, SENTENCES = twisting.paraphrases(300), everyday("sentences", 100)


def assert_alike(again, recorded):
    assert list(again.verdict) == list(recorded.verdict)
    np.testing.assert_allclose(again.effect, recorded.effect, atol=1e-4)


@pytest.mark.needs(*norms.FILES)
def test_the_record_of_a_system():
    table = rewrites(SENTENCES, SMOL)
    assert_alike(steps.twisting.__wrapped__(table.source, table.text), twisting.of_rewrites(table))


@pytest.mark.needs(*corpora.TWISTLIST, *norms.FILES)
def test_the_record_of_a_control():
    again = steps.twisting_control.__wrapped__(PROSE, steps.SHORTER, 1)
    assert_alike(again, steps.twisting_control(PROSE, steps.SHORTER, 10).query("seed == 0"))


@pytest.mark.needs(*corpora.TWISTLIST)
def test_the_record_of_people_agrees_with_score_and_scipy():
    sides = PROSE, corpora.twistlist().twister[PROSE.index]
    before, after = (score(side).flesch_kincaid_grade for side in sides)
    recorded = steps.twisting_by_people(PROSE).set_index(["test", "feature"])
    row = recorded.loc[steps.PAPER, "flesch_kincaid_grade"]
    expected = before.mean(), after.mean(), stats.ttest_ind(before, after, equal_var=False).pvalue
    assert (row.prompt_mean, row.continuation_mean, row.p) == pytest.approx(expected, rel=1e-4)


def test_the_record_of_a_held_level():
    again = rewrites.__wrapped__(SENTENCES[:2], SMOL, level.HELD)
    assert list(again.text) == list(rewrites(SENTENCES, SMOL, level.HELD).text[:2])


@pytest.mark.parametrize(("control", "size"), [(steps.OTHER, 15), (steps.SHORTER, 10)])
def test_a_control_uses_no_text_twice(control, size):
    prose = pd.Series(["word " * length for length in range(1, 31)], range(100, 130))
    pairs = steps.untwisted_pairs(prose, pd.Series(1, prose.index), control, seed=0)
    assert len(pairs) == size and pairs.stack().nunique() == 2 * size
    shortest_left = prose[~prose.isin(pairs.prompt)].head(size)
    assert (list(pairs.continuation) == list(shortest_left)) == (control == steps.SHORTER)


def test_a_change_is_confirmed_by_windows_that_differ_the_same_way():
    rows = [
        *((steps.WHOLE, feature, -1, "different") for feature in "abcd"),
        (steps.WHOLE, "e", -0.1, "uniform"),
        (steps.WINDOWS, "a", -1, "different"),
        (steps.LONG, "b", -1, "different"),
        (steps.WINDOWS, "c", 1, "different"),
        (steps.WINDOWS, "d", -1, "inconclusive"),
        (steps.PAPER, "d", -1, "different"),
        (steps.WINDOWS, "e", -1, "different"),
    ]
    table = pd.DataFrame(rows, columns=["test", "feature", "effect", "verdict"])
    assert list(twisting.changed_at_equal_length(table).feature) == ["a", "b"]


def test_a_run_of_the_book_that_has_no_record_is_left_out():
    run = next(run for run in runs("cpu") if run.task == "style")
    found, missing = twisting.of_runs([run, runs("cpu")[0]], PROSE)
    assert (list(found), missing) == ([run.label], {})
    assert twisting.of_runs([run], PROSE + " Yes.") == ({}, {run.label: "not tested"})
    assert {record["source"] for record in results.used.values()} == {"recorded"}


def test_people_agree_with_themselves():
    row = twisting.overview(twisting.of_writers(PROSE)).loc[HUMAN]
    assert row.like_people == pytest.approx(1) and row.pairs == 300
    assert row.confirmed <= row.different


def test_the_paraphrases_are_counted():
    with pytest.raises(InputError, match="300"):
        twisting.paraphrases(301)


def test_a_rewrite_is_assessed_against_its_source_or_its_target():
    table, judges = rewrites(SENTENCES, SMOL), (MEANING_JUDGE, FLUENCY_JUDGE)
    first = level.assess(table, judges).iloc[0]
    assert first.text == "The cozy kitty curls close to the kitchen couch."
    # From 8 words of 11 syllables to 9 of 12; of cat, sleeping, kitchen and table, one stays.
    assert first.miss == pytest.approx(0.39 + 11.8 * (12 / 9 - 11 / 8))
    assert first.held and first.kept == 0.25
    assert not level.assess(table.assign(target_grade=8.0), judges).held[0]


def test_a_share_of_all_still_has_an_interval():
    table = pd.DataFrame({"held": [True] * 20, "distance": 0.5, "miss": [0.5, -0.5] * 10})
    assert level.holding({"a": table})["% within one grade"].item() == "100 (84 to 100)"


def test_costs_are_paired_on_the_shared_rows():
    plain = pd.DataFrame(dict.fromkeys(level.COSTS, (1.0, 2.0, 6.0, 50.0)))
    costs = level.costs(plain.head(3) + 1, plain)
    assert level.losses(costs) == ["twistiness", "fluency"]  # iPED and perplexity rose
    assert "**iPED +1.000 (+1.000 to +1.000)**" in level.in_words(costs)
    costs = costs[["plain", "steered", "low", "high"]]
    assert list(costs.loc["twist"]) == pytest.approx([3, 4, 1, 1])
    assert list(costs.loc["Median perplexity"]) == pytest.approx([2, 3, 1, 1])
