"""The records of the generation chapter follow from the code, and its corpora are as described."""

import pytest

from twistlib import InputError, corpora, extend, score, text, uctg
from twistlib.experiments.generation import released, training_texts, uctg_distinct
from twistlib.results import stored

PROMPTS, PEOPLE = released("prompt"), released("Human")
CHEAP = ["flesch_kincaid_grade", "type_token_ratio"]  # measured without a parse


@pytest.mark.needs(*corpora.UCTG)
def test_the_prompts_are_distinct_and_in_ordinary_spacing():
    prompts, given = uctg_distinct().prompt, corpora.uctg_texts().prompt
    assert prompts.nunique() == len(prompts) == 295
    assert list(prompts.index) == list(given.index[~given.duplicated()])
    assert prompts.map(str.isascii).all()
    assert not prompts.str.contains(r" [,!?;]| n't| 's\b|``|''").any()


@pytest.mark.slow
@pytest.mark.drift
@pytest.mark.needs(*corpora.UCTG)
@pytest.mark.parametrize(
    "model", ["openai-community/gpt2", "openai-community/gpt2-medium", "HuggingFaceTB/SmolLM2-360M"]
)
def test_a_model_still_begins_as_recorded(model):
    options = {"method": "nucleus", "model": model, "screen": False}
    record = stored(extend).recorded(PROMPTS, **options).query("text != '[withheld]'").head(2)
    again = extend(PROMPTS.read()[record.index], words=6, **options)
    assert list(again) == list(record)
    assert all(map(str.startswith, record.text, again.text, strict=True))


@pytest.mark.drift
@pytest.mark.needs(*corpora.UCTG)
@pytest.mark.parametrize(
    "options",
    [{"protocol": "paper", "comparisons": 4}, {"protocol": "calibrated", "words": 38, "seed": 0}],
)
def test_the_effects_match_their_record(defined_in, options):
    chapter = defined_in("uctg_generation")
    record = chapter.uniformity.recorded(PROMPTS, PEOPLE, **options).set_index("feature")
    sides = chapter.clean(PROMPTS.read()), chapter.clean(PEOPLE.read())
    again = uctg(*sides, names=CHEAP, **options).set_index("feature")
    assert dict(again.effect) == pytest.approx(dict(record.effect[CHEAP]))


@pytest.mark.drift
@pytest.mark.needs(*corpora.UCTG)
def test_the_grades_match_their_record(defined_in):
    chapter = defined_in("uctg_generation")
    record = chapter.reading_grades.recorded(PEOPLE).flesch_kincaid_grade
    again = score(chapter.clean(PEOPLE.read())).flesch_kincaid_grade
    assert list(again) == pytest.approx(list(record))


@pytest.mark.needs(*corpora.ONESTOP, *corpora.ELG)
def test_each_graded_text_gives_a_passage_and_no_article_is_on_both_sides():
    passages, articles = training_texts("graded"), corpora.onestop()
    assert len(passages) == len(articles) + len(corpora.elg())
    assert passages.text.head(len(articles)).map(text.words).map(len).min() >= 150
    sides = passages.split.head(len(articles)).groupby(articles.title.to_numpy()).nunique()
    assert sides.max() == 1 < passages.split.nunique()


@pytest.mark.needs(*corpora.ELG)
def test_the_papers_corpora_come_from_a_users_copies(tmp_path):
    (tmp_path / "train.wp_source").write_text("[ WP ] Go on .\n" * 3)
    (tmp_path / "train.wp_target").write_text("We did n't . <newline> No .\n" * 3)
    (tmp_path / "article.txt").write_text("Whales sing.")
    stories, news = training_texts("WritingPrompts", tmp_path), training_texts("Newsela", tmp_path)
    assert list(stories.text) == ["Go on. We didn't.\nNo."] * 3
    assert sorted(stories.split) == ["train", "train", "validation"]
    assert (len(news), news.text[0]) == (301, "Whales sing.")


def test_the_papers_corpora_need_a_file():
    with pytest.raises(InputError, match="your own copy"):
        training_texts("Newsela")
