"""The bonus that the beam search adds to a word's log-probability, for its sound and sense."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from twistlib.decoding.twisters.grammar import ARTICLE, DETERMINER
from twistlib.phonology import PHONEMES, SEGMENTS, segment_distances
from twistlib.phonology.wordclasses import ADJECTIVE, BASE, MASS, PLURAL, SINGULAR
lazy from twistlib.decoding.twisters.vocabulary import Words

_BEFORE_A_NOUN = frozenset([DETERMINER, ARTICLE, SINGULAR, MASS])
_VARIANT = 0.5  # words that start alike and have a higher cosine are forms of one word
_SYNONYM = 0.45  # neighbours with a higher cosine say the same thing twice


@dataclass(frozen=True)
class Weights:
    """What the search cares for, in nats: the units of the model's own log-probabilities."""

    topic: float = 18.0  #: for the cosine of all the words together with the topic
    related: float = 1.5  #: for each word's own cosine with the topic
    sound: float = 0.45  #: against each unit of distance between neighbouring initial sounds
    stray: float = 1.8  #: against a content word that begins with neither sound
    balance: float = 2.3  #: for a word on a sound that has begun fewer than two
    echo: float = 0.8  #: for repeating a nearby word's vowel or rhyme; double across the sounds
    brevity: float = 0.35  #: against each syllable after a word's first
    content: float = 1.6  #: for a content word, which is always less probable than "the"
    redundancy: float = 15.0  #: against near-synonyms side by side
    stack: float = 1.0  #: against a possible noun right after another
    bare: float = 0.0  #: against a singular noun with no determiner, if there is no grammar
    order: float = 0.0  #: against each step that a word stands from its place in the source
    meaning: float = 5.0  #: for a finished sentence's cosine with the topic, per token
    twist: float = 2.0  #: for a finished sentence's `twist` score, per token
    max_strays: int = 2  #: content words that may begin with neither sound
    grammar: bool = True  #: whether the sentence must fit the grammar
    level: float = 0.3  #: for each word, against each grade that a draft drifts from its `grade`


@cache
def initial_distances() -> np.ndarray:
    """The step of iPED between any two initial phonemes, by their places in `PHONEMES`."""
    firsts = [SEGMENTS[phoneme][0] for phoneme in PHONEMES]
    return np.array([[segment_distances()[a, b] for b in firsts] for a in firsts])


class Scorer:
    """The bonus of every word at once. Words are places in `words.table`."""

    def __init__(
        self, words: Words, sounds: tuple[str, str], target: np.ndarray, weights: Weights
    ) -> None:
        table, self.vectors = words
        self.target, self.weights = target, weights
        self.initial = pd.Index(PHONEMES).get_indexer(table.initial)
        self.sides = [(table.initial == sound).to_numpy() for sound in sounds]
        self.content, self.required = table.content.to_numpy(), table.required.to_numpy()
        self.stray = self.content & ~self.sides[0] & ~self.sides[1] & ~self.required
        self.lemma, self.start, self.opening, self.rhyme = (
            pd.factorize(column)[0]
            for column in (table.lemma, table.index.str[:3], table.opening, table.rhyme)
        )
        self.cosine, self.meaningful = self.vectors @ target, self.vectors.any(1)
        self.way_back = initial_distances()[:, [PHONEMES.index(s) for s in sounds]].min(1)
        self.base_bonus = (
            table.bias.to_numpy()
            + weights.related * self.cosine
            + weights.content * self.meaningful
            - weights.brevity * (table.syllables.to_numpy() - 1)
            - weights.stray * self.stray
        )
        self.place = table.place.to_numpy()
        self.classes = table.classes.tolist()
        self.singular = table.classes.isin([SINGULAR, SINGULAR + BASE]).to_numpy()
        self.noun = table.classes.str.contains(f"[{SINGULAR}{MASS}{PLURAL}]").to_numpy()
        vectors = self.vectors  # a function that held `self` would keep it until a collection
        self.alike = cache(lambda word: vectors @ vectors[word])

    def after(self, written: list[int]) -> np.ndarray:
        """What each word would earn after these, or -inf where it may not come."""
        said = [word for word in written if self.content[word]]
        bonus = (
            self.base_bonus + self._sense(said) + self._sound(written, said) - self._syntax(written)
        )
        for word in said:
            variant = (self.start == self.start[word]) & (self.alike(word) > _VARIANT)
            bonus[(variant | (self.lemma == self.lemma[word])) & ~self.required] = -np.inf
        bonus[said + written[-1:] + [word for word in written if self.required[word]]] = -np.inf
        if self.stray[said].sum() >= self.weights.max_strays:
            bonus[self.stray] = -np.inf
        return bonus

    def _sense(self, said: list[int]) -> np.ndarray:
        """The gain in the cosine between the topic and the sum of the words' vectors."""
        overlap = sum((self.alike(word) for word in said), np.zeros_like(self.cosine))
        along, square = self.cosine[said].sum(), overlap[said].sum() + 1  # 1 damps the first words
        after = (along + self.cosine) / np.sqrt(square + 2 * overlap + self.meaningful)
        repeated = sum((self.alike(word) - _SYNONYM).clip(0) for word in said[-2:])
        gain = after - along / np.sqrt(square)
        return self.weights.topic * gain - self.weights.redundancy * repeated

    def _sound(self, written: list[int], said: list[int]) -> np.ndarray:
        """A word pays for the step to its initial sound, and in advance for the way back."""
        steps = self.way_back
        if written:
            last = self.initial[written[-1]]
            steps = steps + initial_distances()[last] - self.way_back[last]
        bonus = -self.weights.sound * steps[self.initial]
        for side in self.sides:
            bonus += self.weights.balance * side * (side[written].sum() < 2)
        for word in said[-2:]:
            echoes = (self.opening == self.opening[word]) * 1 + (self.rhyme == self.rhyme[word])
            across = self.initial != self.initial[word]
            bonus += self.weights.echo * self.content * echoes * (1 + across)
        return bonus

    def _syntax(self, written: list[int]) -> np.ndarray:
        """The cost of piled-up nouns, of a missing article, and of leaving the source's order."""
        cost = self.weights.stack * self.noun * self.noun[written[-1:]].any()
        before = [self.classes[word] for word in written if self.classes[word] != ADJECTIVE]
        if not before or _BEFORE_A_NOUN.isdisjoint(before[-1]):
            cost = cost + self.weights.bare * self.singular
        return cost + self.weights.order * np.fmax(abs(self.place - len(written)) - 1, 0)
