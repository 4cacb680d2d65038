from random import Random
from string import ascii_lowercase

from twistlib.experiments.speed_peers import peer_libraries
from twistlib.phonology import guessing, pronounce_ahead
from twistlib.phonology.guessing import guess, guess_ahead
from twistlib.phonology.pronunciation import cmudict


def test_guesses_are_those_of_g2p_en_alone_and_together():
    rng = Random(0)
    real = rng.sample([word for word in cmudict() if word.isalpha() and len(word) <= 18], 200)
    invented = ["".join(rng.choices(ascii_lowercase, k=rng.randint(1, 18))) for _ in range(100)]
    expected = {word: peer_libraries()[0].predict(word) for word in real + invented}
    assert {word: guess(word) for word in expected} == expected
    guess_ahead(expected)
    assert {word: guess(word) for word in expected} == expected


def test_only_what_no_rule_covers_is_guessed_ahead_and_not_all_is_kept(monkeypatch):
    monkeypatch.setattr(guessing, "_guesses", {})
    monkeypatch.setattr(guessing, "_REMEMBERED", 1)
    pronounce_ahead(["Cat", "cat's", "pdf", "Blorp's", "snarfle", "мир", ""])
    assert set(guessing._guesses) == {"blorp", "snarfle"}
    pronounce_ahead(["frumious"])
    assert set(guessing._guesses) == {"frumious"}


def test_no_letters_give_no_sounds():
    assert guess("") == []


def test_a_long_word_is_guessed_to_its_end():
    said = guess("pneumonoultramicroscopicsilicovolcanoconiosis")
    assert len(said) > 30
    assert said[-1] == "S"
