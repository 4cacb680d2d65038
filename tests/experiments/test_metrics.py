import pandas as pd
import pytest

from twistlib import corpora, score
from twistlib.datasets import PROJECT_DATA
from twistlib.experiments.metrics import (
    ablate_twist,
    matched_texts,
    score_brown,
    score_matched,
)
from twistlib.metrics.scoring import PHONETIC
from twistlib.metrics.separation import auc

both_corpora = pytest.mark.needs(*corpora.TWISTLIST, *corpora.BROWN)


@pytest.mark.needs(*corpora.BROWN)
def test_brown_matches_its_record_and_comes_near_the_papers_row():
    computed = score_brown.__wrapped__(602)
    pd.testing.assert_frame_equal(computed, score_brown(602))
    printed = pd.read_csv(PROJECT_DATA / "papers" / "tc-table13.csv", index_col="system")
    for metric in PHONETIC:
        expected = printed.loc["Brown Corpus Prose", metric]
        assert computed[metric].mean() == pytest.approx(expected, rel=0.13)


@both_corpora
@pytest.mark.parametrize("step", [score_matched, ablate_twist])
def test_rows_match_their_records(step):
    computed, recorded = (
        table.set_index(["source", "pair"]) for table in (step.__wrapped__(60), step())
    )
    pd.testing.assert_frame_equal(computed, recorded.loc[computed.index])


@both_corpora
def test_each_twister_has_its_own_sentence_of_equal_length_from_the_same_part():
    texts = matched_texts(300, seed=1)
    pairs = texts.assign(words=score(texts.text).words).groupby("pair")
    assert list(pairs.size()) == [2] * 300
    assert (pairs[["words", "part"]].nunique() == 1).all(axis=None)
    assert not texts.duplicated(["source", "row"]).any()


def test_twist_tells_held_out_twisters_from_prose_and_from_one_repeated_word():
    held_out = score_matched().query("part == 'held out'").groupby("source").twist
    twisters = held_out.get_group("Human twisters")
    assert auc(twisters, held_out.get_group("Brown")) >= 0.97
    repeats = ["cat " * 8, "sing sings singer sang sung song", "fish fishes fishy fisherman"]
    assert (score(repeats).twist < twisters.median()).all()
