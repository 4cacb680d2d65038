"""Pronunciation: CMUdict where it has the word, a guess where it does not."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from twistlib.phonology.guessing import guess, guess_ahead
from twistlib.phonology.inventory import IPA, PHONEMES, VOWELS
from twistlib.phonology.numbers import NUMBER, spell_number
from twistlib.text import TITLES, normalise, words
from twistlib.text.splitting import ADDRESS
from twistlib.wordlists import packaged_text

# A homograph gets one reading: CMUdict's first, except where its second is the usual one.
_SECOND_READING = ("wind", "winds", "live", "read", "lead", "wound", "use")
WITHOUT_STRESS = {sound + digit: sound for sound in PHONEMES for digit in ("", "0", "1", "2")}
_VOWELS = frozenset(VOWELS)
_UNSTRESSED_IPA = {"AH0": "ə", "ER0": "ə˞"}
_SPELLINGS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ð": "th", "þ": "th"}
    | {"½": " half ", "¼": " quarter ", "¾": " three quarters "}
)
_SYMBOLS = {"&": "and", "+": "plus", "=": "equals", "×": "times"}
# Said letter by letter: "mp" and "pdf", but not "brrr".
_INITIALISM = re.compile(r"(?!.*(.)\1)[b-df-hj-np-tv-xz]{2,5}")


class Pronunciation(NamedTuple):
    """How a word is said. A word in another script has no phonemes."""

    stressed: tuple[str, ...]  # ARPABET with stress digits
    phonemes: tuple[str, ...]  # the same without them
    syllables: int
    guessed: bool


@cache
def cmudict() -> dict[str, str]:
    """One ARPABET transcription for each lower-case word in the CMU Pronouncing Dictionary."""
    lines = packaged_text("cmudict", "cmudict/data/cmudict.dict").splitlines()
    entries = dict(line.partition(" #")[0].split(" ", 1) for line in lines)
    return entries | {word: entries[f"{word}(2)"] for word in _SECOND_READING}


@lru_cache(maxsize=200_000)
def pronounce(word: str) -> Pronunciation:
    """Say how a word sounds in General American.

    Args:
        word: One word, in any case and with any accents. A number is spelt out.

    Returns:
        A named tuple: `stressed`, its ARPABET symbols with stress digits; `phonemes`, the same
        without them; `syllables`; and `guessed`, whether the dictionary lacked it.

    Example:
        >>> pronounce("Shells").phonemes
        ('SH', 'EH', 'L', 'Z')
    """
    stressed, guessed = symbols_of(word)
    phonemes = tuple(map(WITHOUT_STRESS.__getitem__, stressed))
    vowels = sum(map(_VOWELS.__contains__, phonemes))
    count = max(vowels, 1) if phonemes else 0  # "hmm" has a syllable, but no vowel
    return Pronunciation(tuple(stressed), phonemes, count, guessed)


def symbols_of(word: str) -> tuple[list[str], bool]:
    """A word in ARPABET with stress digits, and whether any of it is a guess."""
    plain = word.lower()
    if plain.isalpha() and plain not in TITLES and (entry := cmudict().get(plain)):
        return entry.split(), False  # the short way, which most words take
    stressed, guessed = [], False
    for part in _spoken_parts(word):
        symbols, by_guess = _look_up(part)
        stressed += symbols
        guessed |= by_guess
    return stressed, guessed


def pronounce_ahead(found: Iterable[str]) -> None:
    """Guess the unknown ones among many words together, so that `pronounce` has them at hand."""
    known = cmudict()
    unknown = (word for word in found if word.lower() not in known and word[:1].isalpha())
    stems = (_stem(part) for word in unknown for part in _spoken_parts(word) if part not in known)
    guess_ahead(stem.replace("'", "") for stem in stems if not _by_rule(stem))


def _spoken_parts(word: str) -> list[str]:
    """The plain a-to-z words that are said for a written one."""
    plain = word.casefold()
    if not plain.isascii():
        letters = unicodedata.normalize("NFKD", normalise(plain).translate(_SPELLINGS))
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if any(letter.isalpha() and not letter.isascii() for letter in plain):
            return []
    plain = _SYMBOLS.get(plain) or TITLES.get(plain.removesuffix("."), plain)
    if "." in plain and re.fullmatch(ADDRESS, plain, re.VERBOSE):  # only its host is said
        host = re.sub(r"^(?:https?://)?(?:www\.)?", "", plain).partition("/")[0]
        plain = host.replace(".", " dot ").replace("@", " at ")
    plain = NUMBER.sub(spell_number, plain)
    return re.findall(r"\b[a-z]\.(?=[a-z]\.)|(?<=\.)[a-z]\.|[a-z]+(?:'[a-z]+)*", plain)


def _look_up(word: str) -> tuple[list[str], bool]:
    """The phonemes of a plain word, and whether they are a guess."""
    known = cmudict()
    if word in known:
        return known[word].split(), False
    stem = _stem(word)
    said = _by_rule(stem) or guess(stem.replace("'", ""))
    return said if stem == word else said + _s_ending(said), stem not in known


def _stem(word: str) -> str:
    """A word without its possessive ending."""
    return word if word.endswith("'s's") else word.removesuffix("'s")


def _by_rule(word: str) -> list[str]:
    """The phonemes of a known word, of its plural, or of an initialism; none for any other."""
    known = cmudict()
    if word in known:
        return known[word].split()
    if word.endswith("s") and not word.endswith("ss") and len(word) > 4 and word[:-1] in known:
        stem = known[word[:-1]].split()
        return stem + _s_ending(stem)
    if _INITIALISM.fullmatch(word):
        return [symbol for letter in word for symbol in known[letter].split()]
    return []


def _s_ending(stem: list[str]) -> list[str]:
    """The plural or possessive ending: as in "horses", "cats" or "dogs"."""
    last = stem[-1] if stem else ""
    if last in ("S", "Z", "SH", "ZH", "CH", "JH"):
        return ["IH0", "Z"]
    return ["S"] if last in ("P", "T", "K", "F", "TH") else ["Z"]


def syllables(word: str) -> int:
    """Count a word's syllables.

    Args:
        word: One word. A number is spelt out.

    Returns:
        The number of vowels that are pronounced in it.

    Example:
        >>> syllables("66")
        3
    """
    return pronounce(word).syllables


def _transcribe(text: str) -> list[tuple[str, ...]]:
    return [said for word in words(text) if (said := pronounce(word).stressed)]


def arpabet(text: str) -> str:
    """Transcribe a text in ARPABET.

    Args:
        text: Any text.

    Returns:
        Its phonemes with stress digits, with one space between phonemes and two between words.

    Example:
        >>> arpabet("She sells.")
        'SH IY1  S EH1 L Z'
    """
    return "  ".join(" ".join(said) for said in _transcribe(text))


def ipa(text: str) -> str:
    """Transcribe a text in the International Phonetic Alphabet.

    Args:
        text: Any text.

    Returns:
        Its sounds, with a space between words and no stress marks.

    Example:
        >>> ipa("She sells.")
        'ʃi sɛlz'
    """
    return " ".join(
        "".join(_UNSTRESSED_IPA.get(symbol) or IPA[symbol.rstrip("012")] for symbol in said)
        for said in _transcribe(text)
    )
