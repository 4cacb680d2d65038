"""Running the beam search, and reranking its finished sentences to pick one for each task."""

import numpy as np

from twistlib.decoding.twisters.scoring import Weights
from twistlib.decoding.twisters.search import Sentence, Task, search
from twistlib.metrics.twist import twist
from twistlib.models import LanguageModel, embed
from twistlib.phonology import initial_sound
from twistlib.text import words
from twistlib.wordlists import is_obscene

_FINALISTS = 8
_BONUS_SHARE = 0.4  # the bonuses steer the search; among its finds, fluency counts for more


def write(
    lm: LanguageModel,
    tasks: list[Task],
    weights: Weights,
    width: int,
    taken: list[list[str]],
) -> list[str]:
    """The best sentence for each task that is not yet `taken`, or "" if none can be found.

    A task that ends with no sentence is tried again, twice, in a wider beam.
    """
    texts, pending = [""] * len(tasks), list(range(len(tasks)))
    for widening in (1, 3, 8):
        found = search(lm, [tasks[place] for place in pending], weights, width * widening)
        for place, sentences in zip(pending, found, strict=True):
            refused = taken[place]
            usable = [s for s in sentences if s.text not in refused and not is_obscene(s.text)]
            texts[place] = _best(usable, tasks[place], weights) if usable else ""
        if not (pending := [place for place in pending if not texts[place]]):
            break
    return texts


def _best(sentences: list[Sentence], task: Task, weights: Weights) -> str:
    scores = {
        text: fluency
        + _BONUS_SHARE * (bonus + weights.balance / 2 * _alternates(text, task.sounds))
        for text, fluency, bonus in sentences
    }
    finalists = sorted(scores, key=scores.__getitem__, reverse=True)[:_FINALISTS]
    totals = np.array([scores[text] + weights.twist * twist(text) for text in finalists])
    return finalists[(totals + weights.meaning * (embed(finalists) @ task.target)).argmax()]


def _alternates(text: str, sounds: tuple[str, str]) -> bool:
    initials = [initial_sound(word) for word in words(text)]
    return all(initials.count(sound) >= 2 for sound in sounds)
