import pandas as pd
import pytest

from twistlib import corpora, score
from twistlib.datasets import PROJECT_DATA
from twistlib.experiments.metrics import matched_texts, score_matched
from twistlib.metrics.scoring import PHONETIC
from twistlib.metrics.separation import auc
from twistlib.metrics.twist import Recipe, twist
from twistlib.results import read

both_corpora = pytest.mark.needs(*corpora.TWISTLIST, *corpora.BROWN)


def record_of(step):
    """The one record of a step that a chapter defines in a cell."""
    (path,) = (PROJECT_DATA / "results").glob(f"{step}-*.parquet")
    return read(path)[0]


@pytest.mark.drift
@pytest.mark.needs(*corpora.BROWN)
def test_brown_matches_its_record_and_comes_near_the_papers_row():
    recorded = record_of("score_brown")
    computed = score(corpora.brown()[recorded.index]).drop(columns="text")
    pd.testing.assert_frame_equal(computed, recorded)
    printed = pd.read_csv(PROJECT_DATA / "papers" / "tc-table13.csv", index_col="system")
    for metric in PHONETIC:
        expected = printed.loc["Brown Corpus Prose", metric]
        assert computed[metric].mean() == pytest.approx(expected, rel=0.13)


@both_corpora
@pytest.mark.drift
def test_the_matched_texts_score_as_recorded():
    texts, recorded = matched_texts(1912, 0), score_matched.recorded()
    assert list(texts.row) == list(recorded.row)
    again = score(texts.text[::30]).drop(columns="text")
    pd.testing.assert_frame_equal(again, recorded[::30][again.columns], check_dtype=False)
    held_out = texts.query("part == 'held out'").text[:30]
    ablated = held_out.apply(twist, recipe=Recipe(onset=0))
    assert list(ablated) == pytest.approx(list(record_of("ablate_twist")["no onsets"][:30]))


@both_corpora
def test_each_twister_has_its_own_sentence_of_equal_length_from_the_same_part():
    texts = matched_texts(300, seed=1)
    pairs = texts.assign(words=score(texts.text).words).groupby("pair")
    assert list(pairs.size()) == [2] * 300
    assert (pairs[["words", "part"]].nunique() == 1).all(axis=None)
    assert not texts.duplicated(["source", "row"]).any()


def test_twist_tells_held_out_twisters_from_prose_and_from_one_repeated_word():
    held_out = score_matched.recorded().query("part == 'held out'").groupby("source").twist
    twisters = held_out.get_group("Human twisters")
    assert auc(twisters, held_out.get_group("Brown")) >= 0.97
    repeats = ["cat " * 8, "sing sings singer sang sung song", "fish fishes fishy fisherman"]
    assert (score(repeats).twist < twisters.median()).all()
