import pandas as pd
import pytest

from twistlib import corpora
from twistlib.complexity.pos import CLASSES
from twistlib.experiments.features import (
    RELEASED,
    example_features,
    released_agreement,
    shifts,
    uctg_features,
)
from twistlib.phonology import norms


@pytest.mark.needs(*corpora.UCTG, *norms.FILES)
def test_the_first_rows_match_the_record():
    recorded = uctg_features().query("row < 5").reset_index(drop=True)
    pd.testing.assert_frame_equal(uctg_features.__wrapped__(5), recorded)


@pytest.mark.needs(*norms.FILES)
def test_the_example_matches_the_record():
    pd.testing.assert_frame_equal(example_features.__wrapped__(), example_features())


@pytest.mark.needs(*corpora.UCTG, *norms.FILES, *RELEASED.values())
def test_the_agreement_matches_the_record():
    pd.testing.assert_frame_equal(released_agreement.__wrapped__(), released_agreement())


def test_rates_that_lingfeat_gets_nearly_right_agree_with_ours():
    spearman = released_agreement().loc["Human"].spearman
    assert spearman[[f"{name}_per_word" for name in CLASSES]].min() >= 0.9
    others = ("entities", "unique_entities", "aoa_kuperman", "aoa_kuperman_lemma")
    assert spearman[[f"{name}_per_word" for name in others]].min() >= 0.8


def test_a_shift_is_in_pooled_standard_deviations():
    agreement = released_agreement()
    agreement.loc["prompt", ["our_mean", "our_sd"]] = 10, 1
    agreement.loc["Human", ["our_mean", "our_sd"]] = 20, 7
    assert list(shifts(agreement).our) == [2] * 160
