"""Holding a rewritten text to a reading level: its Flesch-Kincaid grade."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from twistlib.errors import InputError
from twistlib.metrics.readability import flesch_kincaid_grade
from twistlib.metrics.scoring import score

SOURCE = "source"
LOWEST, HIGHEST = 0, 18  # the grades that may be asked for
LAST_SCHOOL_GRADE = 12
TOLERANCE = 1.0  # grades; in a sentence of 12 words, one syllable


def check_grade(grade: object) -> None:
    """Refuse all but None, "source" and a school grade."""
    if isinstance(grade, Real) and not isinstance(grade, bool):
        valid = LOWEST <= float(grade) <= HIGHEST
    else:
        valid = isinstance(grade, str | None) and grade in (None, SOURCE)
    if not valid:
        raise InputError(
            f"grade must be {SOURCE!r} or a number from {LOWEST} to {HIGHEST}, not {grade!r:.60}"
        )


def is_school_grade(grade: float | str | None) -> bool:
    """Whether a grade was asked for that children are in, so that the screen is to be strict."""
    return not isinstance(grade, str | None) and grade < LAST_SCHOOL_GRADE + 1


def grades(texts: list[str]) -> list[float]:
    """The grade of each text, as `score` gives it."""
    return score(texts).flesch_kincaid_grade.tolist()


def aims(text: str, sentences: list[str], grade: float | str | None) -> Sequence[float | None]:
    """For each sentence of a text, its own grade, moved as far as the whole text's must move.

    A text's grade is no mean of its sentences', so one aim for them all would miss it.
    """
    if grade is None:
        return [None] * len(sentences)
    shift = 0 if grade == SOURCE else float(grade) - grades([text])[0]
    return [own + shift for own in grades(sentences)]


def drift(aim: float, words: int, syllables: Any, endings: range) -> Any:
    """How many grades a draft misses by, if it goes on as it began to the best of these lengths."""
    reached = [flesch_kincaid_grade(words, words / length, syllables) for length in endings]
    return abs(np.array(reached) - aim).min(0)
