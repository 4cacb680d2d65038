from itertools import product

import pytest

from twistlib import InputError
from twistlib.experiments.speed_peers import peer_libraries
from twistlib.phonology import (
    IPA,
    PHONEMES,
    distance,
    distinctive_features,
    initial_sound,
    nearest,
    segment_distances,
    sound_pair,
)


def test_voicing_twins_differ_in_one_feature():
    features = distinctive_features()
    assert list(features.columns[features.loc["s"] != features.loc["z"]]) == ["voi"]


@pytest.mark.slow
def test_every_distance_is_panphons():
    measure = peer_libraries()[1].weighted_feature_edit_distance
    for one, other in product(PHONEMES, repeat=2):
        assert distance(one, other) == measure(IPA[one], IPA[other])
    for segments, apart in segment_distances().items():
        assert apart == measure(*segments)


def test_distances_are_symmetric_and_zero_on_the_diagonal_only():
    for one, other in product(PHONEMES, repeat=2):
        assert distance(one, other) == distance(other, one)
        assert (distance(one, other) == 0) == (one == other)


def test_look_alike_symbols_are_not_dropped():
    assert distance(initial_sound("goat"), initial_sound("coat")) == 0.25
    assert distance("CH", "SH") == 1.5
    with pytest.raises(InputError, match="unknown sound 'ʁ'"):
        distance("ʁ", "K")


def test_nearest_neighbours():
    expected = {"S": "Z", "F": "V", "B": "P", "N": "M", "CH": "JH", "W": "Y"}
    assert {sound: nearest(sound) for sound in expected} == expected


def test_a_tie_goes_to_the_front_of_the_mouth():
    assert distance("SH", "TH") == distance("SH", "S")
    assert nearest("SH") == "TH"


def test_a_pair_is_completed_but_never_cut():
    assert sound_pair("b") == ("B", "P")
    assert sound_pair("s/sh") == ("S", "SH")
    for sounds in ("", "S SH Z"):
        with pytest.raises(InputError, match="one or two sounds"):
            sound_pair(sounds)
