"""PACD's parameters, and its choice of sounds (lines 2 and 3 of Algorithm 1)."""

import random
from collections.abc import Callable, Collection
from dataclasses import dataclass

from twistlib.errors import InputError, check_at_least
from twistlib.phonology import INITIAL_CONSONANTS, initial_sound, sound_pair
from twistlib.text import FUNCTION_WORDS, seed_for, words
from twistlib.wordlists import in_dictionary, is_offensive


@dataclass(frozen=True)
class Rules:
    """The parameters of Algorithm 1, at the paper's values.

    `generate(method="pacd")` and `PACD` take each of them by name.

    Example:
        >>> Rules(allow=lambda word: "e" not in word).allows("beer")
        False
    """

    max_length: int = 30  #: words to write
    function_window: int = 1  #: a function word may be taken if it ranks this high
    min_word_length: int = 3  #: letters in any other word
    max_repetition: int = 1  #: uses of any other word
    top_k: int = 2500  #: candidates looked at in each step
    function_words: Collection[str] = FUNCTION_WORDS  #: F in the paper, in lower case
    dictionary: Collection[str] | None = None  #: D in the paper, as spelt; None for Hunspell
    allow_offensive: bool = False  #: the paper has no such filter
    allow: Callable[[str], bool] | None = None  #: a rule of your own, which every word must pass

    def __post_init__(self) -> None:
        check_at_least(0, function_window=self.function_window)
        check_at_least(1, max_length=self.max_length, max_repetition=self.max_repetition)
        check_at_least(1, min_word_length=self.min_word_length, top_k=self.top_k)
        if self.allow is not None and not callable(self.allow):
            raise InputError(
                "allow must be a function from a word to True or False, "
                f"not a {type(self.allow).__name__}"
            )
        for name in ("function_words", "dictionary"):
            listed = getattr(self, name)
            if isinstance(listed, str):
                raise InputError(f"{name} must be a collection of words, not one string")
            if listed is not None:
                object.__setattr__(self, name, frozenset(listed))  # so that rules can be hashed

    def is_function_word(self, word: str) -> bool:
        """Whether the word is one of `function_words`, in any case."""
        return word.lower() in self.function_words

    def is_word(self, word: str) -> bool:
        """Whether the word is in the `dictionary`."""
        return in_dictionary(word) if self.dictionary is None else word in self.dictionary

    def is_blocked(self, text: str) -> bool:
        """Whether a word, or a pair of words, is kept out as offensive."""
        return not self.allow_offensive and is_offensive(text)

    def allows(self, word: str) -> bool:
        """Whether the word passes `allow`. With no such rule, every word does."""
        return self.allow is None or bool(self.allow(word))


def topic_sounds(topic: str, seed: int = 0) -> tuple[str, str]:
    """The topic's first sound and its nearest neighbour; a random consonant replaces a vowel."""
    first = initial_sound(words(topic)[0])
    if first not in INITIAL_CONSONANTS:
        first = random.Random(seed_for(topic, seed)).choice(INITIAL_CONSONANTS)
    return sound_pair(first)
