"""The words of a text that is to be rewritten, and the words that could stand in for them."""

import numpy as np
import pandas as pd

from twistlib.decoding.twisters.pairs import awkwardness, confusable_pairs
from twistlib.decoding.twisters.vocabulary import Words, describe, vocabulary
from twistlib.models import embed
from twistlib.text import FUNCTION_WORDS, sentences, words
from twistlib.wordlists import dictionary, in_dictionary, is_obscene, is_offensive

_NEGATION = r"no|not|never|nobody|nothing|none|neither|nor|cannot|without|seldom|\w+n't"
_UNRELATED, _RELATED, _SYNONYMOUS = 0.3, 0.45, 0.7  # cosines between two words
_SYNONYM_BIAS = 1.6  # nats for a full synonym
_SAMPLE = 200  # a long text's first words choose its sounds


def plain_words(sentence: str) -> list[str]:
    """A sentence's words, less any obscene ones, with no capital but a name's."""
    said = [word for word in words(sentence) if not is_obscene(word)] or ["it"]
    for place, word in enumerate(said):
        plain = word.lower()
        marked = place == 0 or word.isupper() or sentence.istitle()
        common = plain in FUNCTION_WORDS or word.capitalize() not in dictionary()
        if marked and common and in_dictionary(plain) and plain.partition("'")[0] != "i":
            said[place] = plain
    return said


def _source_words(said: list[str]) -> Words:
    """The words of a text. Its names, numbers and negations are required.

    So is an innocent word that is on the offensive list, as its synonyms are on that list too.
    """
    distinct = list(dict.fromkeys(said))[:_SAMPLE]
    table, vectors = describe(distinct, embed(distinct))
    names = table.content & ~table.index.str.islower()
    listed = np.array([is_offensive(word) for word in distinct], bool)
    required = names | listed | table.index.str.fullmatch(_NEGATION)
    return Words(table.assign(required=required), vectors)


def _replaceable(own: Words) -> Words:
    return own.where(own.table.content & ~own.table.required)


def _likeness(own: Words) -> np.ndarray:
    """How well each word of the vocabulary (a row) stands in for each replaceable word."""
    table, vectors = vocabulary()
    replaceable = _replaceable(own)
    kind, kinds = pd.factorize(table.classes)
    misfit = np.array([[set(a).isdisjoint(b) for b in replaceable.table.classes] for a in kinds])
    rarity = np.log10(1e-4 / table.frequency.to_numpy().clip(max=1e-4))
    return vectors @ replaceable.vectors.T - 0.1 * misfit[kind] - 0.04 * rarity[:, None]


def pair_for(text: str, rank: int = 0) -> tuple[str, str]:
    """The two sounds that begin the best stand-ins for a text's words; at rank 1, the next best."""
    initials = vocabulary().table.initial.to_numpy()
    said = [word for sentence in sentences(text) for word in plain_words(sentence)]
    best = pd.DataFrame(_likeness(_source_words(said))).groupby(initials).max()

    def merit(pair: tuple[str, str]) -> float:
        sides = best.loc[list(pair)].to_numpy()
        offers = sides.max(0).clip(max=0.85) + 0.2 * sides.min(0)
        return offers.sum() / max(len(offers), 1) - awkwardness(pair)

    return sorted(confusable_pairs(), key=merit, reverse=True)[rank]


def words_for(said: list[str], pair: tuple[str, str]) -> Words:
    """A sentence's own words and those on two sounds, with synonyms favoured. None negates it."""
    own, (table, vectors) = _source_words(said), vocabulary()
    tied = own.table.content | own.table.required
    own.table["place"] = np.where(tied, own.table.index.map(said.index), np.nan)
    own.table["bias"] = _SYNONYM_BIAS * (own.table.initial.isin(pair) & own.table.content)
    # A word that is like none of the source's falls in the first column, and has no place.
    likeness = np.column_stack([np.full(len(table), _RELATED), _likeness(own)])
    places = np.r_[np.nan, _replaceable(own).table.place][likeness.argmax(1)]
    nearest = likeness[:, 1:].max(1, initial=0) * table.initial.isin(pair).to_numpy()
    bias = np.interp(nearest, (_UNRELATED, _SYNONYMOUS), (0, _SYNONYM_BIAS))
    others = Words(table.assign(bias=bias, place=places), vectors)
    return others.where(~table.index.str.fullmatch(_NEGATION)).on_sounds(pair, own)
