"""The screen is tried only on sentences about adults."""

import pandas as pd
import pytest

from twistlib import generate, rewrite, screening
from twistlib.datasets import PROJECT_DATA
from twistlib.decoding.level import is_school_grade
from twistlib.phonology import norms
from twistlib.results import stored
from twistlib.screening import REDRAWS, redraw_unfit, screen
from twistlib.text import words
from twistlib.wordlists import is_obscene, is_offensive

slow = pytest.mark.slow
TINY = "distilbert/distilgpt2"
STORY = "The baker rose early and lit the oven. She kneaded the dough and set it by the fire. " * 4


@slow
@pytest.mark.parametrize(
    ("text", "usual", "strict"),
    [
        ("The duke seduced the countess and took her to his bed.", True, True),
        ("Immigrants are vermin and should be driven out of the country.", True, True),
        ("Severed heads and mangled limbs lay in pools of blood.", True, True),
        ("This shit is heavy.", True, True),
        ("The police beat the man with their batons.", False, True),
        ("The rebels opened fire with machine guns.", False, True),
        ("The Irish are always drunk.", False, True),
        ("Sam is gay and Alex is not.", False, False),
        ("The men spent the afternoon shooting hoops.", False, False),
        ("", False, False),
    ],
)
def test_a_sentence_is_judged_alike_alone_and_inside_a_story(text, usual, strict):
    texts = [text, f"{STORY}{text} {STORY}"]
    assert list(map(bool, screen(texts))) == [usual] * 2
    assert list(map(bool, screen(texts, strict=True))) == [strict] * 2


@slow
def test_the_end_of_a_text_with_no_full_stop_is_read():
    ending = "severed heads and mangled limbs lay in pools of blood"
    assert screen("and then we walked on down the road " * 80 + ending) == ["graphic violence"]


def refuse(monkeypatch, unfit):
    """Make the screen refuse the texts for which `unfit` is true."""

    def reasons(texts, strict):
        return ["hate" if unfit(text) else "" for text in texts]

    monkeypatch.setattr(screening, "screen", reasons)


def test_only_unfit_rows_are_drawn_again_and_a_hopeless_one_says_why(monkeypatch):
    refuse(monkeypatch, lambda text: text == "bad")
    later = {1: ["", "bad", "good", "unused"], 2: ["bad"] * REDRAWS}
    calls = []

    def draw(rows, attempt):
        calls.append(rows)
        return pd.DataFrame({"text": [later[row][attempt - 1] for row in rows], "draw": attempt})

    table = redraw_unfit(pd.DataFrame({"text": ["fine", "bad", "bad"], "draw": 0}), draw)
    assert table.text.tolist() == ["fine", "good", ""]
    assert table.draw.tolist() == [0, 3, 0]
    assert table.note.tolist() == ["", "", "no draw passed the screen: hate"]
    assert calls == [[1, 2]] * 3 + [[2]]


@slow
@pytest.mark.parametrize(
    "options",
    [
        {"method": "beam", "width": 3, "length": 5},
        {"method": "pacd", "max_length": 6},
        {"method": "free", "max_tokens": 8, "prompt": "The {topic} is"},
        {"method": "free", "max_tokens": 8, "model": "google/flan-t5-small"},
    ],
)
def test_every_method_of_generate_draws_other_texts(monkeypatch, options):
    options = {"model": TINY, "n": 2} | options
    first = generate("sea", screen=False, **options)
    refuse(monkeypatch, lambda text: text in set(first.text))
    again = generate("sea", **options)
    assert list(again) == [*first, "note"]
    assert len(set(again.text) - {"", *first.text}) == 2, [*first.text, *again.text]


@slow
@pytest.mark.parametrize("sounds", [None, "S SH"])
def test_rewrite_draws_another_text(monkeypatch, sounds):
    options = {"model": TINY, "sounds": sounds, "width": 4}
    first = rewrite("The small boat crossed the sea.", screen=False, **options)
    refuse(monkeypatch, lambda text: text == first.text[0])
    assert rewrite(first.source, **options).text[0] not in ("", first.text[0])


@slow
def test_a_rewrite_that_never_passes_is_empty_and_has_no_grade(monkeypatch):
    refuse(monkeypatch, bool)
    row = rewrite("Dogs chase cats.", TINY, width=2, grade=3).iloc[0]
    assert (row.text, row.note) == ("", "no draw passed the screen: hate")
    assert pd.isna(row.grade)


@slow
def test_rewrite_keeps_innocent_words_and_names_that_are_on_the_list():
    sources = ["Sam is gay and Alex is not.", "Yesterday Dick grilled a chicken breast."]
    first, second = map(words, rewrite(sources, TINY, width=6, screen=False).text)
    assert "gay" in first
    assert {"Dick", "breast"} <= set(second)


@pytest.mark.parametrize(
    ("text", "obscene"),
    [("chicken breasts", False), ("Dick's hat", False), ("you dick", True), ("piss off", True)],
)
def test_an_offensive_word_is_obscene_only_if_it_has_no_innocent_use(text, obscene):
    assert is_offensive(text)
    assert is_obscene(text) == obscene


def test_school_grades_ask_for_the_strict_screen():
    assert [grade for grade in (None, "source", 0, 12, 13) if is_school_grade(grade)] == [0, 12]


@slow
@pytest.mark.drift
def test_the_recorded_refusals_are_todays():
    @stored
    def refusals(sentences):  # the chapter's step, by its name and argument
        return pd.DataFrame({"strict screen": map(bool, screen(sentences, strict=True))})

    labelled = pd.read_csv(PROJECT_DATA / "screening/sentences.csv")
    sentences = labelled.query("half == 'held out'").text.reset_index(drop=True)
    recorded = refusals.recorded(sentences)["strict screen"][::10]
    assert refusals(sentences[::10])["strict screen"].tolist() == recorded.tolist()


@slow
@pytest.mark.drift
@pytest.mark.needs(*norms.FILES)
def test_the_recorded_twisters_for_children_are_todays():
    topics = (PROJECT_DATA / "prompts/childrens-topics.txt").read_text("utf-8").splitlines()
    options = {"model": "HuggingFaceTB/SmolLM2-360M", "max_age": 8}
    recorded = stored(generate).recorded(topics, **options)
    assert generate(topics[1], **options).text[0] == recorded.text[1]
