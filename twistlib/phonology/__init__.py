"""How words sound, and how far apart two sounds are."""

from twistlib.phonology.distances import (
    distance,
    distinctive_features,
    nearest,
    segment_distances,
    sound_pair,
)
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
from twistlib.phonology.twins import near_twin_share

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
    "distinctive_features",
    "initial_sound",
    "ipa",
    "lexicon",
    "near_twin_share",
    "nearest",
    "parse_sound",
    "parse_sounds",
    "pronounce",
    "pronounce_ahead",
    "segment_distances",
    "sound_pair",
    "syllables",
]
