import math

import pytest

from twistlib.phonology import near_twin_share
from twistlib.phonology.twins import contrast, onset, twin_distances


def test_a_distance_is_the_share_of_phonemes_that_change():
    distances = twin_distances(["brake"], ["break", "broke", "black", "rake", "moon"])
    assert distances.tolist() == [[0, 0.25, 0.5, 0.25, 1]]


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("Black bricks break windows.", 0.75),  # all but "windows"
        ("brake broke brick", 1),
        ("Cats, cats, cats!", 0),  # a repeat is no twin
        ("write right", 0),  # nor is a word that sounds the same
        ("Go to the ship, sheep.", 1),  # short words do not count
    ],
)
def test_the_share_of_words_with_a_near_twin(text, share):
    assert near_twin_share(text) == share


@pytest.mark.parametrize("text", ["", "go to it", "Привет"])
def test_a_text_with_no_long_enough_word_has_no_share(text):
    assert math.isnan(near_twin_share(text))


def test_an_onset_is_what_comes_before_the_first_vowel():
    assert (onset("street"), onset("apple")) == (("S", "T", "R"), ())


@pytest.mark.parametrize(
    ("word", "other", "found"),
    [
        ("right", "light", ("R", "L", "initial")),
        ("ship", "sheep", ("IH", "IY", "medial")),
        ("sin", "sing", ("N", "NG", "final")),
        ("rake", "brake", None),
        ("brake", "black", None),
        ("brake", "break", None),
    ],
)
def test_the_contrast_of_a_minimal_pair(word, other, found):
    assert contrast(word, other) == found
