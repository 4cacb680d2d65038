"""Stage 2: for each topic, two similar sounds and the words in them that lie nearest to it."""

from random import Random

import numpy as np
import pandas as pd

from twistlib.phonology import INITIAL_CONSONANTS, lexicon, sound_pair
lazy from twistlib.models import embed
lazy from twistlib.models.semantics import word_vectors

# DH begins some thirty words, too few to lead a twister; it still partners TH.
LEADING_SOUNDS = tuple(sound for sound in INITIAL_CONSONANTS if sound != "DH")
WORDS_PER_SOUND = (5, 10)
PROMPT_WEIGHTS = {"A": 11_500, "B": 6_500}  # as printed in section 4.1

_TOPICS_AT_ONCE = 2048


def add_banks(
    topics: pd.DataFrame, seed: int = 0, model: str = "sentence-transformers/all-MiniLM-L6-v2"
) -> pd.DataFrame:
    """Stage 2: give each topic two similar sounds, and the words in them that lie nearest to it.

    Args:
        topics: A table with `topic`.
        seed: Each row's draws depend on it and the row's index alone.
        model: The sentence encoder that embeds topics and words.

    Returns:
        The table with `sounds`, the shuffled word `bank`, and the `prompt`, "A" or "B", that will
        present it.

    Example:
        >>> add_banks(draw_topics(3)).columns.tolist()
        ['topic', 'sounds', 'bank', 'prompt']
    """
    rngs = [Random(f"bank {seed} {row}") for row in topics.index]
    pairs = {sound: sound_pair(sound) for sound in LEADING_SOUNDS}
    sounds = [pairs[rng.choice(LEADING_SOUNDS)] for rng in rngs]
    vectors = embed(list(topics.topic), model)
    first, second = (_nearest_words(vectors, [pair[i] for pair in sounds], model) for i in (0, 1))
    banks, prompts = [], []
    for rng, leading, partnering in zip(rngs, first, second, strict=True):
        size = rng.choice(WORDS_PER_SOUND)
        banks.append(", ".join(rng.sample([*leading[:size], *partnering[:size]], 2 * size)))
        prompts += rng.choices(list(PROMPT_WEIGHTS), list(PROMPT_WEIGHTS.values()))
    return topics.assign(sounds=[" ".join(pair) for pair in sounds], bank=banks, prompt=prompts)


def _nearest_words(topics: np.ndarray, sounds: list[str], model: str) -> np.ndarray:
    """For each topic's vector, the words that begin with its sound, nearest first."""
    listed, vectors = word_vectors(model)
    words, initials = np.array(listed, object), np.array([lexicon()[word] for word in listed])
    nearest = np.empty((len(topics), max(WORDS_PER_SOUND)), object)
    for sound in set(sounds):
        rows, fits = np.flatnonzero(np.array(sounds) == sound), initials == sound
        for start in range(0, len(rows), _TOPICS_AT_ONCE):
            part = rows[start : start + _TOPICS_AT_ONCE]
            order = np.argsort(-topics[part] @ vectors[fits].T)
            nearest[part] = words[fits][order[:, : nearest.shape[1]]]
    return nearest
