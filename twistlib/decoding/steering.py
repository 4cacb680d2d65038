"""Choosing, among drafts of a continuation, the one nearest to a target complexity."""

from collections.abc import Sequence
from math import isfinite
from numbers import Real

import numpy as np

from twistlib.complexity import features
from twistlib.complexity.families import Names, select
from twistlib.errors import InputError
from twistlib.metrics.readability import flesch_reading_ease
from twistlib.text import sentences, words
from twistlib.wordlists import offensive_words

EASE, GRADE = "flesch_reading_ease", "flesch_kincaid_grade"
LENGTHS = ("words_per_sentence", "syllables_per_word")
CLASSES = ("nouns", "verbs", "adjectives", "adverbs", "subordinators", "coordinators")
STEERED = (EASE, *LENGTHS, *(f"{name}_per_word" for name in CLASSES))
GRADES = (0, 20)

# Each weight is in units of the pull of one feature.
WEIGHTS = {EASE: 3.0, GRADE: 3.0}
FLUENCY = 0.3  # for a nat of surprise
REPEAT = 3.0  # for a run of words that the prompt or the draft already has
OFFENCE = 50.0  # for an offensive word that the prompt does not have
RUN = 3  # words
WINDOW = 200  # words that are measured, so that time grows in step with length


def steered(names: Names, grade: float | None) -> list[str]:
    """The features to steer: those named, or else the usual ones; and the grade, if it is set."""
    if grade is not None and not (
        isinstance(grade, Real) and not isinstance(grade, bool) and GRADES[0] <= grade <= GRADES[1]
    ):
        raise InputError(f"grade must be a number from {GRADES[0]} to {GRADES[1]}, not {grade!r}")
    if names is None:
        names = STEERED if grade is None else ()
    names = [names] if isinstance(names, str) else list(names)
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

    def __init__(self, prompt: str, names: Sequence[str], grade: float | None) -> None:
        self.names, self.words = names, words(prompt.lower())
        self.values = measure([prompt], names)[0]
        if grade is not None:
            self.values[names.index(GRADE)] = grade
        self.weights = np.array([WEIGHTS.get(name, 1.0) for name in names])

    def best(self, drafts: Sequence[str], surprises: Sequence[float]) -> int:
        """The place of the draft to go on with. They differ only in their last few words."""
        misses = distances(measure(_recent(drafts), self.names), self.values) @ self.weights
        flaws = [self._flaws(words(draft.lower())) for draft in drafts]
        return int(np.argmin(misses + flaws + FLUENCY * np.array(surprises)))

    def _flaws(self, written: list[str]) -> float:
        """Copying the prompt would match it perfectly, and a loop is the likeliest text of all."""
        whole = self.words + written
        runs = list(zip(*(whole[start:] for start in range(RUN)), strict=False))
        offensive = offensive_words().intersection(written).difference(self.words)
        return REPEAT * (len(runs) - len(set(runs))) + OFFENCE * len(offensive)


def distances(values: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """How far each draft is from each target, in standard deviations among the drafts.

    So any feature can be steered, whatever its unit. The distance grows only linearly, so that a
    target out of reach cannot crowd out the others. An undefined value is the worst of its column.
    """
    result = np.zeros(values.shape)
    for column, target in enumerate(targets):
        defined = np.isfinite(values[:, column])
        if isfinite(target) and defined.any():
            known = values[defined, column]
            if (spread := known.std()) > 1e-9 * abs(known).max():
                result[defined, column] = np.hypot(1, (known - target) / spread)
            result[~defined, column] = result[:, column].max() + 1
    return result


def _recent(drafts: Sequence[str]) -> list[str]:
    """The drafts without those of their first sentences that lie outside the window."""
    parts = list(map(sentences, drafts))
    lengths = [len(words(sentence)) for sentence in min(parts, key=len)[:-1]]
    old = int((np.cumsum(lengths[::-1]) > WINDOW).sum())
    return ["\n\n".join(part[old:]) for part in parts]
