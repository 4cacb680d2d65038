import gc
from dataclasses import fields

import pytest

from twistlib import InputError, generate, score
from twistlib.decoding import Weights
from twistlib.decoding.twisters.scoring import Scorer
from twistlib.phonology import initial_sound, norms
from twistlib.text import content_words, words
from twistlib.wordlists import is_offensive

pytestmark = pytest.mark.slow

TOPICS = ["pirate treasure", "thick socks", "Paris"]


@pytest.fixture(scope="module")
def twisters(small):
    return generate(TOPICS, model=small)


def test_each_is_one_finished_sentence_on_its_two_sounds(twisters):
    assert list(twisters.topic) == TOPICS
    for row in twisters.itertuples():
        assert row.text[0].isupper() and row.text.endswith(".")
        assert 9 <= len(words(row.text)) <= 16
        strays = [w for w in content_words(row.text) if initial_sound(w) not in row.sounds.split()]
        assert len(strays) <= 2
    assert score(twisters.text).twist.min() > 0.18  # prose scores about 0.13


def test_the_sounds_and_words_suit_the_topic(twisters):
    assert twisters.sounds[0] == "P B" and "pirate" in twisters.text[0].lower()
    assert "sock" in twisters.text[1].lower()


def test_a_topic_gives_the_same_text_alone(small, twisters):
    assert generate(TOPICS[1], model=small).text[0] == twisters.text[1]


def test_sounds_words_and_length_can_be_set(small):
    table = generate("the zoo", model=small, sounds="r/l", include=["giraffe", "Zoe"], length=7)
    assert table.sounds[0] == "R L"
    assert {"giraffe", "zoe"} <= set(words(table.text[0].lower()))
    assert len(words(table.text[0])) == 7


def test_n_twisters_differ_in_most_words(small):
    first, second = generate("garden party", model=small, n=2, width=4).text
    assert len(set(content_words(first)) & set(content_words(second))) <= 3


def test_a_seed_gives_another_twister_and_the_same_one_again(small):
    plain, one, again = (generate("fun", model=small, seed=s, width=4).text[0] for s in (0, 1, 1))
    assert plain != one == again


@pytest.mark.needs(*norms.FILES)
def test_max_age_keeps_to_words_that_children_know(small):
    (text,) = generate("volcanic eruption", model=small, max_age=5, width=4).text
    assert max(norms.age_of_acquisition()[word] for word in words(text.lower())) <= 5


def test_offensive_words_stay_out_even_if_the_topic_holds_them(small):
    assert not generate(["porn star", "fuck"], model=small, width=4).text.map(is_offensive).any()


@pytest.mark.parametrize("sounds", ["Z", "TH DH", "Y W"])
def test_rare_sounds_still_give_a_sentence(small, sounds):
    assert generate("breakfast", model=small, sounds=sounds, width=3).text[0].endswith(".")


def test_weights_may_be_whole_numbers(small):
    weights = Weights(**{field.name: 1 for field in fields(Weights)})
    assert generate("fun", model=small, weights=weights, width=3).text[0].endswith(".")


def test_a_sentencepiece_tokenizer_gives_whole_words(random_model):
    (text,) = generate("fun", model=random_model("llama"), sounds="F V", width=6, screen=False).text
    assert 9 <= len(words(text)) <= 16
    assert set(map(initial_sound, content_words(text))) <= {"F", "V"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"include": "shit"}, "offensive"),
        ({"include": "not"}, "no place"),
        ({"include": "one two three four", "length": 6}, "too many"),
        ({"length": (12, 8)}, "length"),
        ({"length": 2}, "length"),
        ({"max_age": 1}, "max_age"),
        ({"width": 0}, "width"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        generate("fun", **options)


def test_a_search_leaves_nothing_for_the_garbage_collector(small, twisters):
    gc.collect()
    gc.disable()
    try:
        generate("fun", model=small, length=4, width=3)
        assert not [found for found in gc.get_objects() if type(found) is Scorer]
    finally:
        gc.enable()
