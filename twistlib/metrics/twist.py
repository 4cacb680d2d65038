"""The `twist` score: how much of their sound different, nearby words have in common.

A word is a set of weighted marks, such as its onset and its rhyme. Two words' likeness is the share
of their marks that both have, and `twist` is the root mean square of that over nearby pairs.
It shrinks to 0 as one repeated word takes over the text.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import count, pairwise
from math import sqrt
from typing import NamedTuple

import pandas as pd

from twistlib.metrics.readability import ratio
from twistlib.metrics.roots import root
from twistlib.phonology import CONSONANTS, IPA, VOWELS, pronounce
from twistlib.text import FUNCTION_WORDS, as_text, sentences, words

# Consonants that tongues confuse: chains within 0.75 of each other by panphon, the nasals, and the
# classic r/l and r/w, which panphon puts far apart.
FAMILIES = ("P B", "T D", "K G", "CH JH", "F V", "TH DH S Z SH ZH", "M N NG", "L R W")
_FAMILY = {sound: family for family in FAMILIES for sound in family.split()}
_FAMILY |= dict.fromkeys(VOWELS, "vowel") | {"HH": "HH", "Y": "Y"}
_CONSONANTS = frozenset(CONSONANTS)
_UNUSED_BITS = count()


class Recipe(NamedTuple):
    """Every constant of the score. The first six are the whole-number weights of the marks."""

    onset: int = 5  # the family of the first sound
    vowel: int = 3  # the stressed vowel
    rhyme: int = 2  # the stressed vowel with the family of the sound after it
    cluster: int = 2  # the families of two consonants in a row
    run: int = 2  # any two sounds in a row
    consonant: int = 1  # any consonant
    families: bool = True  # if not, a sound matches itself alone
    reach: int = 8  # how many words apart a pair may be
    function_word: float = 0.25  # how much a function word counts; any other word counts 1
    refrain: float = 0.5  # the likeness of a word to itself, within one sentence


RECIPE = Recipe()


class _Word(NamedTuple):
    text: str
    root: str
    phonemes: tuple[str, ...]
    weight: float
    bits: int  # a mark of weight 3 is three bits
    size: int  # how many are set


_Placed = tuple[_Word, int]  # a word and the number of its sentence


def twist(text: str, recipe: Recipe = RECIPE) -> float:
    """A text's score under a recipe, from 0 to 1, or NaN if it has fewer than two words."""
    found = _words(text, recipe)
    earned = possible = 0.0
    for _, _, weight, likeness in _pairs(found, recipe):
        earned += weight * likeness * likeness
        possible += weight
    return _variety(found) * sqrt(ratio(earned, possible))


def explain_twist(text: str) -> pd.DataFrame:
    """Say what earned a text its `twist`.

    Args:
        text: One text.

    Returns:
        A row for each mark that two nearby words share, best first. `first` and `second` are the
        words, and `first_at` and `second_at` their places among the text's pronounceable words.
        `kind` and `sounds` name the mark. The `points` add up to the score.

    Example:
        >>> explain_twist("sip ship").sounds[0]
        's/ʃ'
    """
    text = as_text(text, "the text")
    found, scale = _words(text, RECIPE), twist(text)
    rows = [
        (found[at][0].text, found[to][0].text, kind, sounds, weight * likeness**2 * share, at, to)
        for at, to, weight, likeness in _pairs(found, RECIPE)
        if likeness and scale
        for kind, sounds, share in _shared(found[at][0], found[to][0])
    ]
    columns = ["first", "second", "kind", "sounds", "points", "first_at", "second_at"]
    table = pd.DataFrame(rows, columns=columns).astype({"points": float})
    table["points"] *= ratio(scale, table.points.sum())
    return table.sort_values("points", ascending=False, kind="stable", ignore_index=True)


def _words(text: str, recipe: Recipe) -> list[_Placed]:
    return [
        (word, number)
        for number, sentence in enumerate(sentences(text))
        for written in words(sentence)
        if (word := _word(written, recipe)).phonemes
    ]


@lru_cache(maxsize=200_000)
def _word(written: str, recipe: Recipe) -> _Word:
    lower = written.lower()
    bits = 0
    for mark, _ in _marks(lower, recipe):
        bits |= _bits(mark, getattr(recipe, mark[0]))
    weight = recipe.function_word if lower in FUNCTION_WORDS else 1
    return _Word(written, root(lower), pronounce(lower).phonemes, weight, bits, bits.bit_count())


@cache
def _bits(mark: tuple[str, ...], weight: int) -> int:
    """The bits that belong to a mark alone; the cache keeps them its own."""
    return sum(1 << next(_UNUSED_BITS) for _ in range(weight))


def _marks(word: str, recipe: Recipe) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """Each mark, as its kind and what must match, with the phonemes that it stands for here."""
    stressed, phonemes, *_ = pronounce(word)
    if not phonemes:
        return
    families = [_FAMILY[phoneme] if recipe.families else phoneme for phoneme in phonemes]
    yield ("onset", families[0]), phonemes[:1]
    if vowels := [at for at, phoneme in enumerate(phonemes) if phoneme not in _CONSONANTS]:
        at = next((at for at in vowels if stressed[at].endswith("1")), vowels[0])
        yield ("vowel", phonemes[at]), phonemes[at : at + 1]
        yield ("rhyme", phonemes[at], *families[at + 1 : at + 2]), phonemes[at : at + 2]
    for run, kin in zip(pairwise(phonemes), pairwise(families), strict=True):
        yield ("run", *run), run
        if _CONSONANTS.issuperset(run):
            yield ("cluster", *kin), run
    for phoneme in filter(_CONSONANTS.__contains__, phonemes):
        yield ("consonant", phoneme), (phoneme,)


def _pairs(found: list[_Placed], recipe: Recipe) -> Iterator[tuple[int, int, float, float]]:
    """The two places, the weight and the likeness of each pair of nearby words."""
    for at, (one, sentence) in enumerate(found):
        for to, (other, its_sentence) in enumerate(found[at + 1 : at + 1 + recipe.reach], at + 1):
            if _same_word(one, other):
                likeness = recipe.refrain if its_sentence == sentence else 0.0
            else:
                shared = (one.bits & other.bits).bit_count()
                likeness = 2 * shared / (one.size + other.size) if shared else 0.0
            yield at, to, one.weight * other.weight, likeness


def _variety(found: list[_Placed]) -> float:
    """1, unless one repeated word makes up over half the text; 0 if it is the whole text."""
    uses = defaultdict[object, list[float]](list)
    for word, _ in found:
        uses[word.root].append(word.weight)
        uses[word.phonemes].append(word.weight)
    most = max((sum(weights) for weights in uses.values() if len(weights) > 1), default=0)
    return min(1, 2 - 2 * most / sum(word.weight for word, _ in found)) if most else 1


def _same_word(one: _Word, other: _Word) -> bool:
    """Whether two words are forms of one word, or sound the same."""
    return one.root == other.root or one.phonemes == other.phonemes


def _shared(one: _Word, other: _Word) -> Iterator[tuple[str, str, float]]:
    """The kind, the sounds in IPA and the share of each mark that two words have in common."""
    if _same_word(one, other):
        yield "refrain", _ipa(one.phonemes), 1.0
        return
    ones, others = (dict(_marks(word.text.lower(), RECIPE)) for word in (one, other))
    for mark in filter(others.__contains__, ones):
        sounds = "/".join(sorted({_ipa(ones[mark]), _ipa(others[mark])}))
        yield mark[0], sounds, getattr(RECIPE, mark[0]) / (one.bits & other.bits).bit_count()


def _ipa(phonemes: tuple[str, ...]) -> str:
    return "".join(IPA[phoneme] for phoneme in phonemes)
