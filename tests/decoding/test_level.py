import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from twistlib import InputError
from twistlib.decoding import level

pytestmark = pytest.mark.slow

SHORT, LONG = "Dogs bark.", "The little yellow kitten sleeps on a pillow."  # 2 and 12 syllables


@pytest.mark.parametrize("grade", [None, "source", 0, 7.5, np.int64(18)])
def test_a_school_grade_is_accepted(grade):
    assert level.check_grade(grade) is None


@pytest.mark.parametrize("grade", ["easy", "5", True, -1, 18.5, float("nan"), [3], np.ones(2)])
def test_any_other_is_refused(grade):
    with pytest.raises(InputError, match="'source' or a number from 0 to 18"):
        level.check_grade(grade)


def test_each_sentence_holds_its_own_grade():
    text = f"{SHORT} {LONG}"
    assert level.aims(text, [SHORT, LONG], "source") == pytest.approx([-3.01, 5.23])
    assert level.aims(text, [SHORT, LONG], None) == [None, None]


@given(st.floats(0, 18))
def test_sentences_that_meet_their_aims_give_the_text_its_grade(grade):
    aims, lengths = np.array(level.aims(f"{SHORT} {LONG}", [SHORT, LONG], grade)), np.array([2, 8])
    syllables = lengths * (aims + 15.59 - 0.39 * lengths) / 11.8
    assert 0.39 * 5 + 11.8 * syllables.sum() / 10 - 15.59 == pytest.approx(grade, abs=1e-9)


def test_a_draft_is_judged_by_where_its_pace_would_take_it():
    # 4 words of 6 syllables, carried on to 8 words, read at 5.23; to 9 words, at 5.62.
    assert level.drift(5, 4, np.array([4, 6]), range(8, 10)) == pytest.approx([5.28, 0.23])
