import json
from dataclasses import replace

import pandas as pd
import pytest

from twistlib import InputError, rewrite, score
from twistlib.decoding.rewriting import rewriting
from twistlib.models import embed
from twistlib.models.tasks import SETTINGS_FILE
from twistlib.text import sentences, words
from twistlib.wordlists import is_offensive

pytestmark = pytest.mark.slow

SOURCES = [
    "A man is buying some apples at the market.",
    "Maria didn't find 12 eggs in the kitchen.",
    "",
    "Is it raining? We love a storm!",
    "This shit is heavy.",
    "Hello",
]


@pytest.fixture(scope="module")
def table(small):
    return rewrite(pd.Series(SOURCES, index=range(6, 0, -1)), model=small, width=6)


def test_rows_keep_their_order_and_an_empty_text_stays_empty(table):
    assert list(table.source) == SOURCES
    assert [bool(text) for text in table.text] == [True, True, False, True, True, True]


def test_the_sounds_draw_together_and_the_meaning_stays(table):
    assert score(table.text[0]).iped[0] < 0.6 * score(SOURCES[0]).iped[0]
    assert (embed([table.text[0]]) @ embed([SOURCES[0]]).T).item() > 0.5


def test_names_numbers_and_negations_are_kept(table):
    assert {"Maria", "didn't", "12"} <= set(words(table.text[1]))


def test_the_subject_stays_the_subject():
    assert rewrite("The dog is asleep on the sofa.").text[0].startswith("The dog ")


def test_a_sentence_with_little_to_say_stays(small):
    assert rewrite("No. Hello!", model=small).text[0] == "No. Hello!"


def test_a_late_negation_is_not_pulled_forward(small):
    source = "The tired workers finished the long bridge but could not paint it."
    assert words(rewrite(source, model=small, width=6).text[0]).index("not") >= 5


def test_each_sentence_keeps_its_mark(table):
    assert [sentence[-1] for sentence in sentences(table.text[3])] == ["?", "!"]


def test_an_offensive_word_is_left_out(table):
    assert not is_offensive(table.text[4])


@pytest.mark.parametrize(
    ("text", "cause"), [("word " * 101, "limit is 100"), ("Привет", "English")]
)
def test_what_cannot_be_rewritten_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        rewrite(["Fine.", text])


@pytest.fixture
def no_search(monkeypatch):
    """Fail if anything is decoded."""
    for name in ("write", "answer_tokens"):
        monkeypatch.setattr(rewriting, name, lambda *_, **__: pytest.fail("work was begun"))


@pytest.fixture
def style_model(random_model, tmp_path):
    for part in random_model("llama"):
        part.save_pretrained(tmp_path / "model")
    (tmp_path / "model" / SETTINGS_FILE).write_text(json.dumps({"task": "style"}))
    return tmp_path / "model"


def test_a_late_sentence_past_the_context_is_refused_before_any_work(gpt2, no_search):
    crowded = "Dogs " + "~ " * 400 + "bark."  # 2 words; its prompt fits, but not its answer too
    with pytest.raises(InputError, match=r"text 3: .* context of 1024"):
        rewrite([SOURCES[0], SOURCES[1], crowded], model=gpt2, batch_size=1)


def test_a_sentence_at_the_limit_is_accepted(gpt2):
    rewriting.check_sources(["Dogs bark. " + "Word " * 100], gpt2)
    with pytest.raises(InputError, match="text 1 has a sentence of 101 words"):
        rewriting.check_sources(["Dogs bark. " + "Word " * 101], gpt2)


def test_a_trained_model_refuses_a_text_longer_than_its_answer(style_model, no_search):
    rewriting.check_sources(["dog " * 100], style_model)
    with pytest.raises(InputError, match=r"text 2 has 101 tokens; .* is 100"):
        rewrite(["Fine.", "dog " * 101], model=style_model)
    with pytest.raises(InputError, match="leave out grade"):
        rewrite("Fine.", model=style_model, grade="source")


def test_an_answer_that_runs_to_the_limit_is_reported(style_model, caplog):
    rewrite("The dog sleeps.", model=style_model)  # a random model never stops
    assert "1 of 1 answers were stopped unfinished at 100 tokens" in caplog.text


def test_the_sources_grade_is_held(small, table):
    held = rewrite(SOURCES, model=small, width=6, grade="source")
    assert list(table) == ["source", "text", "sounds", "note"]
    assert held.target_grade[0] == pytest.approx(0.39 * 9 + 11.8 * 12 / 9 - 15.59)
    assert list(held.grade.dropna()) == list(score(held.text).flesch_kincaid_grade.dropna())
    assert list((held.grade - held.target_grade).abs() <= 1) == [*[True] * 2, False, *[True] * 3]
    assert held.loc[2, ["grade", "target_grade"]].isna().all()  # the empty text
    assert {"Maria", "didn't", "12"} <= set(words(held.text[1]))
    assert score(held.text[0]).iped[0] < 0.6 * score(SOURCES[0]).iped[0]


def test_steering_reaches_a_grade_that_choosing_alone_misses(small):
    options = {"model": small, "width": 6, "grade": 12}
    unsteered = replace(rewriting.REWRITING, level=0)
    assert rewrite(SOURCES[0], **options).grade[0] == pytest.approx(12, abs=1)
    assert rewrite(SOURCES[0], weights=unsteered, **options).grade[0] < 11


def test_a_grade_out_of_reach_shows_in_the_table(small):
    (row,) = rewrite("Elizabeth visited California.", small, width=6, grade=0).itertuples()
    assert row.target_grade == 0 and row.grade > 5
