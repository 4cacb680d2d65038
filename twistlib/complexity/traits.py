"""A guess, from a word alone, at what it would add to a feature. No parser is needed."""

from collections.abc import Callable

from twistlib.phonology import syllables
from twistlib.phonology.pronunciation import cmudict
from twistlib.phonology.wordclasses import commonest_tags
from twistlib.text import FUNCTION_WORDS

_SUBORDINATORS = frozenset(
    "although because how if since that though unless when where whether while why".split()  # noqa: SIM905
)


def _tagged(*tags: str) -> Callable[[str], float]:
    return lambda word: commonest_tags().get(word) in tags and not _subordinates(word)


def _subordinates(word: str) -> float:
    return word.lower() in _SUBORDINATORS


def _verb(word: str) -> float:
    return commonest_tags().get(word, "").startswith("VB") and word.lower() not in FUNCTION_WORDS


def _length(word: str) -> float:
    """From 0, for one syllable, to about 1. What is no word must be the start of a longer one."""
    return 0.4 * (min(syllables(word), 4) - 1 if word.lower() in cmudict() else 1)


TRAITS: dict[str, Callable[[str], float]] = {
    "syllables_per_word": _length,
    "flesch_kincaid_grade": _length,
    "flesch_reading_ease": _length,
    "nouns_per_word": _tagged("NN", "NNS"),
    "verbs_per_word": _verb,
    "adjectives_per_word": _tagged("JJ", "JJR", "JJS"),
    "adverbs_per_word": _tagged("RB", "RBR"),
    "subordinators_per_word": _subordinates,
    "coordinators_per_word": _tagged("CC"),
    "prepositional_phrases_per_word": _tagged("IN"),
    "subordinate_clauses_per_word": _subordinates,
}
