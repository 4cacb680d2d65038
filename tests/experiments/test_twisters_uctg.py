"""A few values of each record behind "Twisters under UCTG", computed again."""

import pytest
from scipy import stats

from twistlib import corpora, rewrite, score
from twistlib.experiments.training import held_out
from twistlib.experiments.twisters import everyday
from twistlib.phonology import norms
from twistlib.results import stored

pytestmark = pytest.mark.drift


@pytest.mark.needs(*corpora.TWISTLIST)
def test_the_records_of_people_agree_with_score_and_scipy(defined_in):
    chapter, (prose, twisters) = defined_in("twisters_uctg"), held_out("style", 300)
    before, after = score(prose), score(twisters.read())
    grades = before.flesch_kincaid_grade, after.flesch_kincaid_grade
    expected = grades[0].mean(), grades[1].mean(), stats.ttest_ind(*grades, equal_var=False).pvalue
    record = stored(chapter.welch).recorded(prose, twisters).set_index("feature")
    row = record.loc["flesch_kincaid_grade"]
    assert (row.prompt_mean, row.continuation_mean, row.p) == pytest.approx(expected, rel=1e-4)
    assert list(chapter.twistiness.recorded(twisters).twist) == pytest.approx(list(after.twist))


@pytest.mark.needs(*corpora.TWISTLIST, *norms.FILES)
def test_the_windows_match_their_record(defined_in):
    windows, (prose, twisters) = defined_in("twisters_uctg").windows, held_out("style", 300)
    again, record = windows(prose, twisters.read()), stored(windows).recorded(prose, twisters)
    assert list(again.verdict) == list(record.verdict)
    assert list(again.effect) == pytest.approx(list(record.effect), abs=1e-4, nan_ok=True)


@pytest.mark.slow
def test_a_held_level_matches_its_record():
    sentences, options = everyday("sentences", 100), {"grade": "source", "screen": False}
    record = stored(rewrite).recorded(sentences, **options)
    assert list(rewrite(sentences[:2], **options).text) == list(record.text[:2])
