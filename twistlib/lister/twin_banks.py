"""Stage 2 for prompt C: for each topic, sets of near twins that lie close to it in meaning."""

from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
import pandas as pd
lazy from wordfreq import zipf_frequency

from twistlib.phonology import VOWELS, lexicon, pronounce
from twistlib.phonology.twins import TWIN_DISTANCE, contrast, onset, twin_distances
from twistlib.text import FUNCTION_WORDS, content_words
from twistlib.wordlists import easy_words
lazy from twistlib.models import embed

# What a row's twins differ in, and how many rows in a hundred are of each kind.
FOCUS_WEIGHTS = {"onset": 24, "cluster": 22, "vowel": 18, "medial": 7, "final": 9, "contrast": 20}
# Pairs of sounds that learners of English and young children confuse.
CONTRASTS = (
    "R L", "B V", "V W", "S TH", "IH IY", "AE EH", "S SH", "CH SH", "F TH", "P B", "R W", "AE AH",
    "T K", "F P", "N NG", "T TH", "S Z", "D G",
)  # fmt: skip
CHILDRENS_SHARE = 0.25  # of the rows, whose banks hold only Dale and Chall's easy words
SETS, SET_SIZE = 3, 6

_COMMON = 3.1  # on the Zipf scale: a little over once in a million words. Easy words need less.
_NEIGHBOURS = 12  # words nearest to the topic that may lead a set

# What makes a twin worth offering: its cosine with the topic, its Zipf frequency, its distance from
# the set's first word, and differing from that word as the row's focus asks.
_RELEVANT, _FREQUENT, _DISTANT, _IN_FOCUS = 0.6, 0.05, 0.6, 0.3
_OWN_WORD = 0.6  # what a set gains if one of the topic's own words leads it
_FARTHER_WORD = 0.5  # how much the word of a minimal pair that is farther from the topic counts


class _Vocabulary(NamedTuple):
    words: list[str]
    vectors: np.ndarray
    easy: np.ndarray
    frequency: np.ndarray


def add_twin_banks(
    topics: pd.DataFrame, seed: int = 0, model: str = "sentence-transformers/all-MiniLM-L6-v2"
) -> pd.DataFrame:
    """Stage 2 for prompt C: give each topic sets of near twins that lie close to it in meaning.

    Args:
        topics: A table with `topic`.
        seed: Each row's draws depend on it and the row's index alone.
        model: The sentence encoder that embeds topics and words.

    Returns:
        The table with `bank`, the sets parted by semicolons; `prompt`, which is "C"; `focus`, what
        the twins were chosen to differ in; `sounds`, the two phonemes if the focus is "contrast";
        and `audience`, "children" or "anyone".

    Example:
        >>> add_twin_banks(pd.DataFrame({"topic": ["bike brakes"]})).bank
    """
    known, rows = _vocabulary(model), []
    for (row, topic), vector in zip(
        topics.topic.items(), embed(list(topics.topic), model), strict=True
    ):
        rng = Random(f"twins {seed} {row}")
        (focus,) = rng.choices(list(FOCUS_WEIGHTS), list(FOCUS_WEIGHTS.values()))
        audience = "children" if rng.random() < CHILDRENS_SHARE else "anyone"
        usable = known.easy | (audience == "anyone")
        relevance = np.where(usable, known.vectors @ vector, -np.inf)
        sounds = rng.choice(CONTRASTS) if focus == "contrast" else ""
        if sounds:
            sets = _pairs_near(sounds, relevance, model)
        else:
            sets = _sets_near(topic, focus, relevance, known)
        rows.append((sounds, "; ".join(map(" ".join, sets)), "C", focus, audience))
    columns = ["sounds", "bank", "prompt", "focus", "audience"]
    return topics.join(pd.DataFrame(rows, topics.index, columns))


@cache
def _vocabulary(model: str) -> _Vocabulary:
    """The common words of one or two syllables."""
    zipf = {word: zipf_frequency(word, "en") for word in lexicon().keys() - FUNCTION_WORDS}
    easy = {word + ending for word in easy_words() for ending in ("", "s", "ed", "ing")}
    common = (word for word in zipf if zipf[word] >= (_COMMON - 1 if word in easy else _COMMON))
    words = sorted(word for word in common if pronounce(word).syllables <= 2)
    frequency = np.array([zipf[word] for word in words])
    return _Vocabulary(words, embed(words, model), np.isin(words, list(easy)), frequency)


def _sets_near(
    topic: str, focus: str, relevance: np.ndarray, known: _Vocabulary
) -> list[list[str]]:
    """The best sets, each led by one of the topic's own words or by a word near it in meaning."""
    own = [word for word in content_words(topic) if word in lexicon()]
    near = [known.words[place] for place in np.argsort(-relevance)[:_NEIGHBOURS]]
    leaders = list(dict.fromkeys(own + near))
    ranked = []
    for leader, distances in zip(leaders, twin_distances([*leaders], known.words), strict=True):
        twins = np.flatnonzero(
            (distances > 0) & (distances <= TWIN_DISTANCE) & (relevance > -np.inf)
        )
        worth = _RELEVANT * relevance[twins] + _FREQUENT * known.frequency[twins]
        worth -= _DISTANT * distances[twins]
        worth += [_IN_FOCUS * _fits(leader, known.words[place], focus) for place in twins]
        order = np.argsort(-worth)
        chosen = _one_form_each([leader, *(known.words[place] for place in twins[order])])
        merit = worth[order[: len(chosen) - 1]].sum() + (_OWN_WORD if leader in own else 0)
        ranked.append((merit, chosen))
    sets: list[list[str]] = []
    for _, chosen in sorted(ranked, reverse=True):
        if len(chosen) > 1 and not any(_same_stem(chosen[0], other[0]) for other in sets):
            sets.append(chosen)
    return sets[:SETS]


def _fits(word: str, twin: str, focus: str) -> bool:
    """Whether two twins differ in the way that the focus names."""
    first, second = onset(word), onset(twin)
    if focus == "cluster":
        return first != second and max(len(first), len(second)) > 1 and bool({*first} & {*second})
    if not (pair := contrast(word, twin)):
        return False
    place = "vowel" if pair[0] in VOWELS else pair[2].replace("initial", "onset")
    return place == focus


def _same_stem(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    endings = ("s", "es", "d", "ed", "ing", "er", "r")
    stems = (shorter, shorter.removesuffix("e"), shorter.removesuffix("s"), shorter + shorter[-1])
    return longer in {stem + ending for stem in stems for ending in endings}


def _one_form_each(words: list[str]) -> list[str]:
    """The first words that are neither forms nor homophones of an earlier one."""
    chosen: list[str] = []
    for word in words:
        said = pronounce(word).phonemes
        if not any(_same_stem(word, old) or said == pronounce(old).phonemes for old in chosen):
            chosen.append(word)
        if len(chosen) == SET_SIZE:
            break
    return chosen


def _pairs_near(sounds: str, relevance: np.ndarray, model: str) -> list[list[str]]:
    """The minimal pairs of a contrast that lie nearest to the topic."""
    pairs, words = _minimal_pairs(sounds, model), _vocabulary(model).words
    worth = relevance[pairs].max(1) + _FARTHER_WORD * relevance[pairs].min(1)
    sets: list[list[str]] = []
    for first, second in pairs[np.argsort(-worth)[: np.isfinite(worth).sum()]]:
        if not any(_same_stem(words[first], old[0]) or words[first] == old[0] for old in sets):
            sets.append([words[first], words[second]])
        if len(sets) == SET_SIZE:
            break
    return sets


@cache
def _minimal_pairs(sounds: str, model: str) -> np.ndarray:
    """The places in the vocabulary of the words that differ by these two sounds alone."""
    one, other = sounds.split()
    said = [pronounce(word).phonemes for word in _vocabulary(model).words]
    places = {phonemes: place for place, phonemes in enumerate(said)}
    swaps = (
        (place, (*phonemes[:at], other, *phonemes[at + 1 :]))
        for place, phonemes in enumerate(said)
        for at, sound in enumerate(phonemes)
        if sound == one
    )
    return np.array([(place, places[swapped]) for place, swapped in swaps if swapped in places])
