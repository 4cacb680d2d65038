import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from twistlib import uctg
from twistlib.complexity.uniformity.cleaning import body, clean_alike, strip, tidy


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ("You ca n't , it 's late .", "You can't, it's late."),
        ("`` Why ? '' they ask ( twice ) .", '"Why?" they ask (twice).'),
        ("“She’ll   go”", '"She\'ll go"'),
        ("We 're gon na win 5 % , not .5", "We're gonna win 5%, not .5"),
        ("A title\n\nThe text.", "A title\n\nThe text."),
    ],
)
def test_tidy(given_text, expected):
    assert tidy(given_text) == expected


def test_the_three_released_forms_become_one():
    forms = [
        "I ca n't see 2 well-lit rooms ...",
        "I ca nt see welllit rooms .",
        "I cant see welllit rooms.",
    ]
    assert set(map(strip, forms)) == {"I cant see welllit rooms."}


@given(
    st.lists(st.sampled_from(["don't", "It's", "sea-shell", "42", "go.", "“Hi!”", "(a)", "so,"]))
)
def test_a_text_and_its_stripped_copy_are_cleaned_to_the_same(words):
    whole = " ".join(["Well", *words])
    (first,), (second,) = clean_alike([whole], [re.sub(r"[^A-Za-z !,.?]", "", whole)])
    assert first == second


def test_intact_texts_keep_their_characters():
    sides = ["We're 3 cafés short."], ["It's well-known."]
    assert clean_alike(*sides) == sides


@pytest.mark.parametrize(
    ("greeting", "sign_off"),
    [
        ("Sure! Here's a continuation of the passage:", "Let me know if you'd like more! 😊"),
        ("Great text! Let's keep going:", "Would you like me to go on?"),
    ],
)
def test_a_chat_models_framing_and_markup_are_no_part_of_its_text(greeting, sign_off):
    text = f"{greeting}\n\n## Rain\n\nIt **rains**.\n\n- We stay in\n\n---\n\n{sign_off}"
    assert body(text) == "It rains.\n\nWe stay in"


def test_a_story_that_opens_with_speech_keeps_it():
    assert body("Tom said:\n\nLet us go.") == "Tom said:\n\nLet us go."


def test_the_papers_protocol_puts_nothing_right():
    prompts, continuations = ["We ran.They hid."] * 2, ["We ran. They hid.", "We ran. Go on."]
    result = uctg(prompts, continuations, "paper", names="words_per_sentence")
    assert result.prompt_mean.item() == 4
