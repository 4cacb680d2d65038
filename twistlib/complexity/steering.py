"""Choosing, among drafts of a continuation, the one nearest to a target complexity."""

import re
from collections.abc import Sequence
from functools import cache
from math import inf, isfinite
from numbers import Real
from typing import NamedTuple

import numpy as np

from twistlib.complexity.extraction import features
from twistlib.complexity.families import Names, as_names, select
from twistlib.errors import InputError
from twistlib.metrics.readability import flesch_reading_ease
from twistlib.text import ngrams, sentences, words
from twistlib.wordlists import offensive_words

EASE, GRADE = "flesch_reading_ease", "flesch_kincaid_grade"
LENGTHS = ("words_per_sentence", "syllables_per_word")
_COUNTED = (
    *("nouns", "verbs", "adjectives", "adverbs", "subordinators", "coordinators"),
    *("noun_phrases", "verb_phrases", "prepositional_phrases", "subordinate_clauses"),
)
LEVEL = (EASE, "words_per_sentence")  # what is steered in a chat model
STEERED = (EASE, *LENGTHS, *(f"{name}_per_word" for name in _COUNTED))

# Each weight is in units of the pull of one feature.
REPEAT = 8.0  # for a run of words that the prompt or the draft already has
FAULT = 200.0  # for a hidden stop, or an offensive word that the prompt does not have
BEND = 3.0  # standard deviations, up to which a distance is squared
RUN = 3  # words
NUDGE = 0.5  # logits, for each word or syllable that is owed
TOLERANCES = {EASE: 4.5, GRADE: 0.8}  # how near a text must be to count as on its level
WINDOW = 200  # words that are measured, so that time grows in step with length

_HIDDEN_STOP = re.compile(r"[a-z]{2}[.!?]+[\"”]?[A-Z]")  # "left.Then" would count as one sentence


class Tuning(NamedTuple):
    """The weights of the search."""

    weights: dict[str, float]  # of the features; any other has 1
    fluency: float  # for a nat of surprise
    most_nudge: float  # logits
    per_syllable: dict[str, float]  # what one more syllable in every word adds to a formula


BASE_TUNING = Tuning(
    weights={EASE: 3.0, GRADE: 3.0, "words_per_sentence": 3.0, "nouns_per_word": 1.5},
    fluency=0.4,
    most_nudge=2.0,
    per_syllable={GRADE: 11.8, EASE: inf},  # the ease gets no nudge: syllables_per_word does
)
# A chat model is surer of its next word, so it takes a firmer nudge.
CHAT_TUNING = Tuning(
    weights={EASE: 4.0, GRADE: 4.0},
    fluency=1.0,
    most_nudge=5.0,
    per_syllable={GRADE: 11.8, EASE: -84.6},
)


def steered(names: Names, grade: float | str | None, usual: Sequence[str] = STEERED) -> list[str]:
    """The features to steer: those named, or else the usual ones; and the grade, if it is set."""
    if names is None:
        names = usual if grade is None else ()
    names = as_names(names, "features")
    select(names=[name for name in names if name != EASE])
    if not (names := [*names, *([] if grade is None else [GRADE])]):
        raise InputError("no feature was chosen")
    return list(dict.fromkeys(names))


def measure(texts: Sequence[str], names: Sequence[str]) -> np.ndarray:
    """A row a text and a column a name: any of the 160 features, or Flesch's reading ease."""
    table = features(texts, names=[*LENGTHS, *(name for name in names if name != EASE)], workers=1)
    columns = dict(zip(table, table.to_numpy().T, strict=True))
    columns[EASE] = np.array(
        [
            flesch_reading_ease(length, 1, length * syllables)
            for length, syllables in zip(*(columns[name] for name in LENGTHS), strict=True)
        ]
    )
    return np.stack([columns[name] for name in names], axis=1)


class Target:
    """The complexity of a prompt, or a reading grade in place of the prompt's."""

    def __init__(
        self,
        prompt: str,
        names: Sequence[str],
        grade: float | str | None,
        tuning: Tuning = BASE_TUNING,
    ) -> None:
        self.tuning = tuning
        self.names, self.words = names, words(prompt.lower())
        self.one_line = "\n" not in prompt.strip()
        self.values = measure([prompt], names)[0]
        if isinstance(grade, Real):
            self.values[names.index(GRADE)] = grade
        self.weights = np.array([tuning.weights.get(name, 1.0) for name in names])
        self.nudges = np.zeros(len(names))  # for each name, in logits for a word with its trait
        self.miss = cache(self._miss)

    def _miss(self, text: str) -> float:
        """How far a text is from the reading level, in `TOLERANCES`; 0 if that is not steered."""
        for name in GRADE, EASE:
            if name in self.names:
                gap = measure([text], [name])[0, 0] - self.values[self.names.index(name)]
                return abs(gap) / TOLERANCES[name]
        return 0.0

    def best(self, drafts: Sequence[str], surprises: Sequence[float]) -> int:
        """The place of the draft to go on with. They differ only in their last few words.

        What that draft still owes to the target becomes the `nudges` for the next words.
        """
        values = measure(recent := _recent(drafts), self.names)
        misses = distances(values, self.values) @ self.weights
        flaws = [self._flaws(draft) for draft in drafts]
        place = int(np.argmin(misses + flaws + self.tuning.fluency * np.array(surprises)))
        units = [self.tuning.per_syllable.get(name, 1) for name in self.names]
        owed = np.nan_to_num(self.values - values[place]) / units * len(words(recent[place]))
        self.nudges = (NUDGE * owed).clip(-self.tuning.most_nudge, self.tuning.most_nudge)
        return place

    def _flaws(self, draft: str) -> float:
        """Copying the prompt would match it perfectly, and a loop is the likeliest text of all."""
        written = words(draft.lower())
        runs = ngrams(self.words + written, RUN)
        offensive = offensive_words().intersection(written).difference(self.words)
        faults = len(offensive) + len(_HIDDEN_STOP.findall(draft))
        return REPEAT * (len(runs) - len(set(runs))) + FAULT * faults


def distances(values: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """How far each draft is from each target, in standard deviations among the drafts.

    So any feature can be steered, whatever its unit. Far off, it grows only linearly, so that a
    target out of reach cannot crowd out the others. An undefined value is the worst of its column.
    """
    result = np.zeros(values.shape)
    for column, target in enumerate(targets):
        defined = np.isfinite(values[:, column])
        if isfinite(target) and defined.any():
            known = values[defined, column]
            if (spread := known.std()) > 1e-9 * abs(known).max():
                result[defined, column] = BEND * np.hypot(BEND, (known - target) / spread)
            result[~defined, column] = result[:, column].max() + 1
    return result


def _recent(drafts: Sequence[str]) -> list[str]:
    """The drafts without those of their first sentences that lie outside the window."""
    parts = list(map(sentences, drafts))
    lengths = [len(words(sentence)) for sentence in min(parts, key=len)[:-1]]
    old = int((np.cumsum(lengths[::-1]) > WINDOW).sum())
    return ["\n\n".join(part[old:]) for part in parts]
