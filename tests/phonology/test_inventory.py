import pytest

from twistlib import InputError
from twistlib.experiments.speed_peers import peer_libraries
from twistlib.phonology import IPA, PHONEMES, SEGMENTS, parse_sound, parse_sounds
from twistlib.phonology.pronunciation import cmudict


def test_the_phonemes_are_those_of_cmudict():
    used = {symbol.rstrip("012") for symbol in set(" ".join(cmudict().values()).split())}
    assert used == set(PHONEMES)
    assert len(PHONEMES) == 39


def test_panphon_reads_every_symbol_as_the_segments_that_we_list():
    table = peer_libraries()[1].fm
    for sound in PHONEMES:
        assert table.validate_word(IPA[sound])
        assert table.ipa_segs(IPA[sound]) == list(SEGMENTS[sound])
    assert table.validate_word("ə") and table.validate_word("ə˞")


@pytest.mark.parametrize(
    ("typed", "sound"),
    [("sh", "SH"), ("/ʃ/", "SH"), ("IY1", "IY"), ("g", "G"), ("ɡ", "G"), ("tʃ", "CH"), ("h", "HH")],
)
def test_a_sound_in_either_alphabet(typed, sound):
    assert parse_sound(typed) == sound


@pytest.mark.parametrize("typed", ["", "Q", "ʁ", "S H", "j", None])
def test_an_unknown_or_ambiguous_symbol_is_refused(typed):
    with pytest.raises(InputError, match="sound"):
        parse_sound(typed)


@pytest.mark.parametrize("typed", ["s/sh", "S, SH", "/s/ /ʃ/", ["s", "SH", "S"]])
def test_several_sounds(typed):
    assert parse_sounds(typed) == ("S", "SH")


@pytest.mark.parametrize("typed", ["NG", "AA"])
def test_only_word_initial_consonants_are_a_twisters_sounds(typed):
    with pytest.raises(InputError, match="not a word-initial consonant"):
        parse_sounds(typed)
