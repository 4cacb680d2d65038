"""How words sound, and how far apart two sounds are."""

from twistlib.phonology.distances import distance, nearest, segment_distances, sound_pair
from twistlib.phonology.inventory import (
    CONSONANTS,
    INITIAL_CONSONANTS,
    IPA,
    PHONEMES,
    SEGMENTS,
    VOWELS,
    parse_sound,
    parse_sounds,
)
from twistlib.phonology.lexicon import initial_sound, lexicon
from twistlib.phonology.pronunciation import (
    Pronunciation,
    arpabet,
    ipa,
    pronounce,
    pronounce_ahead,
    syllables,
)

__all__ = [
    "CONSONANTS",
    "INITIAL_CONSONANTS",
    "IPA",
    "PHONEMES",
    "SEGMENTS",
    "VOWELS",
    "Pronunciation",
    "arpabet",
    "distance",
    "initial_sound",
    "ipa",
    "lexicon",
    "nearest",
    "parse_sound",
    "parse_sounds",
    "pronounce",
    "pronounce_ahead",
    "segment_distances",
    "sound_pair",
    "syllables",
]
