"""Which two sounds suit a topic."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from twistlib.decoding.twisters.vocabulary import Words
from twistlib.phonology import INITIAL_CONSONANTS, distance, nearest

CLASSIC_PAIRS = (("S", "SH"), ("S", "TH"), ("R", "L"), ("R", "W"))

_ENOUGH = 12  # words near the topic that a pair should offer


@cache
def confusable_pairs() -> list[tuple[str, str]]:
    """The classic pairs, then each consonant with its nearest neighbour."""
    pairs = [*CLASSIC_PAIRS, *((sound, nearest(sound)) for sound in INITIAL_CONSONANTS)]
    return [pair for place, pair in enumerate(pairs) if pair[::-1] not in pairs[:place]]


def awkwardness(pair: tuple[str, str]) -> float:
    """What a pair loses for lying far apart, or far from the "the" that sentences need."""
    return 0.015 * (distance(*pair) + distance(pair[0], "DH") / 2)


def best_pair(
    words: Words, target: np.ndarray, wanted: Sequence[str], liked: Sequence[str]
) -> tuple[str, str]:
    """The pair whose two sounds both begin familiar words near the target.

    Classic pairs gain a little, as do those with `liked` sounds; `wanted` sounds count for more.
    """
    table = words.table
    familiarity = 0.02 * np.log10(table.frequency.to_numpy().clip(max=1e-4))
    appeal = words.vectors @ target + familiarity + 0.03 * table.bias.to_numpy()
    near = np.argsort(-appeal)[:3000]
    ranked = table[["initial", "lemma"]].iloc[near].assign(appeal=appeal[near])
    top = {
        sound: group.to_numpy()[:_ENOUGH]
        for sound, group in ranked.drop_duplicates("lemma").groupby("initial").appeal
    }

    def merit(pair: tuple[str, str]) -> float:
        sides = [np.r_[top.get(sound, []), np.full(_ENOUGH, -0.2)][:_ENOUGH] for sound in pair]
        both = np.sort(np.concatenate(sides))[::-1]
        weaker = min(side[: _ENOUGH // 2].mean() for side in sides)
        offer = both[:_ENOUGH].mean() + 0.3 * both[:2].mean() + 0.5 * weaker
        liking = 0.02 * (pair in CLASSIC_PAIRS) + 0.15 * sum(sound in pair for sound in wanted)
        liking += 0.05 * sum(sound in pair for sound in liked) / max(len(liked), 1)
        return offer + liking - awkwardness(pair)

    return max(confusable_pairs(), key=merit)
