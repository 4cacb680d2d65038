import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from twistlib import score
from twistlib.complexity.steering import EASE, LENGTHS, WINDOW, Target, _recent, distances, measure
from twistlib.complexity.traits import TRAITS
from twistlib.text import words

PROMPT = "The dog ran to the park. It was a fine day."


def best(*drafts, surprises=None, prompt=PROMPT):
    return Target(prompt, LENGTHS, None).best(drafts, surprises or [0] * len(drafts))


def test_reading_ease_is_that_of_score():
    texts = [PROMPT, "Unquestionably, Dr. Müller's 25 experiments succeeded."]
    assert measure(texts, [EASE])[:, 0] == pytest.approx(score(texts).flesch_reading_ease)


def test_the_nearest_draft_wins():
    assert best("Nobody anticipated anything.", "We sat down on the grass.", "Yes. No.") == 1


def test_a_copy_of_the_prompt_loses_though_it_matches_best():
    assert best(PROMPT, "We sat down on some grass. Then we ate a pie there.") == 1


def test_an_offensive_word_loses_unless_the_prompt_has_it():
    drafts = "We saw a bitch by us.", "We saw a puppy by us."
    assert best(*drafts) == 1
    assert best(*drafts, prompt="The bitch ran to the park.") == 0


def test_a_missing_space_cannot_make_a_sentence_longer():
    assert best("We ate it.So did she.", "We ate it. So did she.") == 1


def test_the_next_words_are_nudged_toward_what_is_lacking():
    names = ["nouns_per_word", "adverbs_per_word"]
    target = Target(PROMPT, names, None)
    target.best(["She really very often left."], [0])
    assert target.nudges == pytest.approx([0.5 * 5 * 3 / 11, 0.5 * -3])
    assert [TRAITS[name]("table") for name in names] == [1, 0]


def test_the_likelier_of_equal_drafts_wins():
    assert best("We ate a pie.", "We ate a cow.", surprises=[9, 5]) == 1


@given(arrays(float, (4, 2), elements=st.integers(0, 20)), st.integers(0, 20), st.integers(1, 999))
def test_distances_do_not_depend_on_the_unit(values, target, unit):
    targets = np.full(2, float(target))
    assert distances(values * unit, targets * unit) == pytest.approx(distances(values, targets))


def test_undefined_values():
    found = distances(np.array([[1, 1], [np.nan, 2], [9, 3]]), np.array([2, np.nan]))
    assert found[0, 0] < found[2, 0] < found[1, 0]
    assert not found[:, 1].any()


def test_only_the_recent_sentences_of_long_drafts_are_measured():
    opening = "One two three four five. " * 100
    first, second = _recent([opening + "And so", opening + "No. It"])
    assert len(words(first)) == len(words(second)) == WINDOW + 2
    assert _recent(["", "Hi. You"]) == ["", "Hi.\n\nYou"]
