import pandas as pd
import pytest

from twistlib import corpora, extend, score
from twistlib.experiments import uniform
from twistlib.experiments.generation import GPT2, given_texts

needs_texts = pytest.mark.needs(*corpora.UCTG, *corpora.ELG)


def test_the_longest_copy_ignores_case_and_marks():
    assert uniform.longest_copy("The old dog ran home.", "An OLD dog, ran off. The end.") == 3
    assert uniform.longest_copy("Yes.", "") == 0


def test_the_course_is_the_ease_of_each_opening():
    table = uniform.course(["Go on. Elephants remember everything.", "Hi."], stride=2)
    expected = score(["Go on", "Go on. Elephants remember"]).flesch_reading_ease
    assert list(table.loc[0, [2, 4]]) == list(expected)
    assert table.loc[1].isna().all()


@needs_texts
def test_no_tuning_prompt_is_reported_on_and_every_level_is():
    tuning = given_texts().sample(frac=1, random_state=0).prompt[: uniform.TUNED_ON]
    held_out = uniform.held_out("uctg", 1_000).prompt
    assert len(held_out) == 255 and not set(held_out) & set(tuning)
    assert uniform.held_out("elg", 40).level.value_counts().tolist() == [8] * 5


@needs_texts
def test_the_records_follow_the_code():
    written = uniform.both_methods("elg", 40, GPT2, words=150).text
    prompt = uniform.held_out("elg", 40).prompt.iloc[0]
    for name, method in uniform.METHODS.items():
        opening = extend(prompt, method, GPT2, words=30).text[0]
        assert opening[:90] == written[name].iloc[0][:90]  # a shorter text ends in its own way
    pd.testing.assert_frame_equal(
        uniform.uniform_measures("elg", written),
        uniform.uniform_measures.__wrapped__("elg", written),
    )
