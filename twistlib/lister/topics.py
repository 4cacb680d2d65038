"""Stage 1: topics, each an adjective or adverb with a noun."""

from functools import cache
from random import Random

import pandas as pd
lazy from lemminflect import getAllInflections, getAllLemmas

from twistlib.errors import InputError, check_at_least, check_at_most
from twistlib.phonology import lexicon
from twistlib.text import FUNCTION_WORDS, Texts, as_texts, words
from twistlib.wordlists import easy_words

MAX_SIZE = 200_000  # the filter of near-duplicates compares every pair

# Words that lemminflect files under adjectives or nouns, but that make a poor or unkind topic.
_UNFIT = frozenset(
    """
    afar afternoon ago ahead alike alone another anybody anyone anything apart arithmetic army
    away bathe bleed buggy cereal cloth cub daughter deaf dope downstairs dozen due dumb eighty
    enough even everybody everyone everything far hello hind hundred lame least less like
    locomotive male many million much multiply neither next nobody none nothing often one onward
    ouch past piano piggy same seventy several sixty somebody someone something sometime soul
    spank thee thousand thy two upside worth yonder
    """.split()  # noqa: SIM905
)


@cache
def topic_words() -> tuple[list[str], list[str]]:
    """The modifiers and the nouns: words on Dale and Chall's list, by lemminflect's tables."""
    modifiers, nouns = [], []
    for word in sorted((easy_words() & lexicon().keys()) - FUNCTION_WORDS - _UNFIT):
        lemmas = getAllLemmas(word)
        if any(forms != (word,) for forms in lemmas.values()):  # inflected
            continue
        # A noun that is also an irregular verb, such as "go", is mostly read as the verb.
        regular = all(past.endswith("ed") for past in getAllInflections(word).get("VBD", ()))
        adjective = "ADJ" in lemmas and not {"NOUN", "VERB"} <= lemmas.keys()
        if adjective or ("ADV" in lemmas and word.endswith("ly")):
            modifiers.append(word)
        elif "NOUN" in lemmas and lemmas.keys() <= {"NOUN", "VERB"} and regular:
            nouns.append(word)
    return modifiers, nouns


def draw_topics(size: int, seed: int = 0) -> pd.DataFrame:
    """Stage 1: draw topics, each an adjective or adverb with a noun.

    As in the paper, a topic may come up twice; the last filter removes the repeat.

    Args:
        size: How many. A larger draw begins with the smaller one.
        seed: For the draw.

    Returns:
        `topic`, indexed by `id`.

    Example:
        >>> draw_topics(3).shape
        (3, 1)
    """
    _check_size(size)
    rng, (modifiers, nouns) = Random(f"topics {seed}"), topic_words()
    topics = [f"{rng.choice(modifiers)} {rng.choice(nouns)}" for _ in range(size)]
    return pd.DataFrame({"topic": topics}).rename_axis("id")


def given_topics(topics: Texts) -> pd.DataFrame:
    """One's own topics, in the table that `draw_topics` makes."""
    texts = [" ".join(topic.split()) for topic in as_texts(topics, "topic")]
    _check_size(len(texts))
    for number, topic in enumerate(texts, 1):
        if not words(topic):
            raise InputError(f"topic {number} has no words")
    return pd.DataFrame({"topic": texts}).rename_axis("id")


def _check_size(size: int) -> None:
    check_at_least(1, size=size)
    check_at_most(MAX_SIZE, size=size)
