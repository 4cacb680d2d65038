"""A beam search over whole words, however many tokens each takes."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from twistlib.decoding import level
from twistlib.decoding.twisters import grammar
from twistlib.decoding.twisters.scoring import Scorer, Weights
from twistlib.decoding.twisters.tree import Branch, Tree
from twistlib.decoding.twisters.vocabulary import Words
from twistlib.models import LanguageModel, inference

_SIBLINGS = 3  # one draft may have this many successors, so that the beam stays varied
_PATIENCE = 2  # words to go on for, past the shortest length allowed
_LIKELY_END = -3.0  # without the grammar, a text may end where the model gives that this much
_ENOUGH = 3  # finished sentences, after which a search may stop
_UNREAD_COST = 0.5  # nats against a word whose later tokens the model has not yet read
_URGENCY, _LEAD = 2, 2  # a required word gains 2 nats a step, from 2 words before it is due
_OFF_LEVEL = 100.0  # for each grade missed: so great that such a sentence is a last resort


class Task(NamedTuple):
    """One sentence to be written."""

    prompt: list[int]
    sounds: tuple[str, str]
    words: Words
    target: np.ndarray  # the meaning to aim for
    min_words: int
    max_words: int
    mark: str = "."
    opening: tuple[str, ...] = ()  # words that it must begin with
    statement: bool = True  # whether it is the kind of sentence that the grammar knows
    grade: float | None = None  # the reading level to aim for


class Sentence(NamedTuple):
    """A finished sentence, with its log-probability per token and its bonus per word."""

    text: str
    fluency: float
    bonus: float


class _Draft(NamedTuple):
    words: list[int]
    readings: list[str]  # the ways to read it as a string of word classes
    fluency: float
    bonus: float
    branch: Branch


def search(
    lm: LanguageModel, tasks: list[Task], weights: Weights, width: int
) -> list[list[Sentence]]:
    """Every sentence finished for each task. For each, the model reads `width` tokens a step."""
    with inference(lm.model):
        steps = max(task.min_words for task in tasks) + _PATIENCE + 2
        tree = Tree(lm.model, [task.prompt for task in tasks], room=width * steps)
        beams = active = [
            _Beam(task, root, weights, lm.tokenizer)
            for task, root in zip(tasks, tree.roots, strict=True)
        ]
        while going := [place for place, beam in enumerate(active) if beam.propose(width)]:
            if len(going) < len(active):
                tree.keep(going)
                active = [active[place] for place in going]
            grown = tree.grow([beam.additions() for beam in active])
            for beam, branches in zip(active, grown, strict=True):
                beam.accept(branches)
    return [beam.finished for beam in beams]


@lru_cache(maxsize=200_000)
def _tokens(tokenizer: Any, text: str) -> tuple[int, ...]:
    """The tokens of a text that follows a word, whatever the tokenizer does at a text's start."""
    skip = len(_tokens(tokenizer, "")) if text else 0
    return tuple(tokenizer.encode(f"a{text}", add_special_tokens=False)[skip:])


class _Beam:
    """The drafts of one task. All have the same number of words."""

    def __init__(self, task: Task, root: Branch, weights: Weights, tokenizer: Any) -> None:
        table = task.words.table
        self.task, self.grammar = task, weights.grammar and task.statement
        self.scorer = Scorer(task.words, task.sounds, task.target, weights)
        self.drafts = [_Draft([], [""], 0.0, 0.0, root)]
        self.finished: list[Sentence] = []
        self.on_level = 0  # how many of them are as hard to read as was asked
        self.syllables = table.syllables.to_numpy()
        self.spelling, self.required = table.index.tolist(), table.required.to_numpy()
        self.due = table.place.fillna(0).to_numpy()
        self.kind, kinds = pd.factorize(table.classes)
        self.kinds = kinds.tolist()
        self.mark = _tokens(tokenizer, task.mark)[0]
        self.tokens = [_tokens(tokenizer, f" {word}") for word in self.spelling]
        self.first = np.array([tokens[0] for tokens in self.tokens])
        # Until its other tokens are read, a word gets its share of the words with its first token.
        frequency = table.frequency.to_numpy()
        share = frequency / np.bincount(self.first, frequency)[self.first]
        several_tokens = np.array([len(tokens) > 1 for tokens in self.tokens])
        self.unread = several_tokens * (np.log(share) - _UNREAD_COST)

    def propose(self, width: int) -> bool:
        """Lengthen the drafts by the most promising words that `width` tokens will spell."""
        length = len(self.drafts[0].words)
        enough = length >= self.task.min_words + _PATIENCE and self.on_level >= _ENOUGH
        if enough or length == self.task.max_words:
            return False
        siblings = max(_SIBLINGS, width // len(self.drafts))
        options = [option for draft in self.drafts for option in self._successors(draft, siblings)]
        self.drafts = []
        for _, draft in sorted(options, key=lambda option: -option[0]):
            # The best draft is taken however long its word is, and no two may end alike.
            cost = len(self.tokens[draft.words[-1]])
            fresh = all(draft.words[-2:] != other.words[-2:] for other in self.drafts)
            if fresh and (cost <= width or not self.drafts):
                self.drafts.append(draft)
                width -= cost
        return bool(self.drafts)

    def _successors(self, draft: _Draft, count: int) -> list[tuple[float, _Draft]]:
        """A draft's best successors, each with the score that it is expected to reach."""
        fluency = draft.fluency + draft.branch.next[self.first]
        bonus = draft.bonus + self.scorer.after(draft.words)
        # A required word counts for more the longer it is overdue, but not in the final score.
        urgency = self.required * _URGENCY * (len(draft.words) - self.due + _LEAD).clip(0)
        expected = fluency + self.unread + bonus + urgency + urgency[draft.words].sum()
        expected -= self._drift(draft)
        readings = [self._readings(draft, classes) for classes in self.kinds]
        expected[~np.array(list(map(bool, readings)))[self.kind]] = -np.inf
        best = np.argpartition(-expected, min(count, len(expected) - 1))[:count].tolist()
        if len(draft.words) < len(self.task.opening):
            best = [self.spelling.index(self.task.opening[len(draft.words)])]
        return [
            (
                expected[word],
                _Draft(
                    [*draft.words, word],
                    readings[self.kind[word]],
                    fluency[word],
                    bonus[word],
                    draft.branch,
                ),
            )
            for word in best
            if np.isfinite(expected[word])
        ]

    def _drift(self, draft: _Draft) -> np.ndarray | float:
        """What each next word would leave to pay for the reading level. Later ones can mend it."""
        task, length = self.task, len(draft.words) + 1
        if task.grade is None:
            return 0.0
        endings = range(max(length, task.min_words), max(length, task.min_words + _PATIENCE) + 1)
        syllables = self.syllables[draft.words].sum() + self.syllables
        return (
            self.scorer.weights.level * length * level.drift(task.grade, length, syllables, endings)
        )

    def _miss(self, draft: _Draft) -> float:
        """The grades by which a finished sentence misses its reading level; 0 if it is near."""
        if self.task.grade is None:
            return 0.0
        length, syllables = len(draft.words), self.syllables[draft.words].sum()
        miss = level.drift(self.task.grade, length, syllables, range(length, length + 1))
        return miss if miss > level.TOLERANCE else 0.0

    def _readings(self, draft: _Draft, classes: str) -> list[str]:
        """The ways to read a draft and one more word, such that the sentence can end in time."""
        if not self.grammar:
            return [""]
        left = self.task.max_words - len(draft.words) - 1
        readings = grammar.extend(draft.readings, classes)
        return [reading for reading in readings if left > 3 or grammar.can_end(reading, left)]

    def additions(self) -> list[Any]:
        """What the model must read: each draft's last word, on the branch that it grew from."""
        return [(draft.branch.slots, self.tokens[draft.words[-1]]) for draft in self.drafts]

    def accept(self, grown: list[Branch]) -> None:
        """Take in what the model made of the drafts, and note those that can end here."""
        self.drafts = [
            draft._replace(fluency=draft.fluency + branch.inner, branch=branch)
            for draft, branch in zip(self.drafts, grown, strict=True)
        ]
        for draft in filter(self._is_sentence, self.drafts):
            text = " ".join(self.spelling[word] for word in draft.words) + self.task.mark
            fluency = draft.fluency + draft.branch.next[self.mark]
            tokens = 1 + sum(len(self.tokens[word]) for word in draft.words)
            miss = self._miss(draft)
            bonus = draft.bonus / len(draft.words) - _OFF_LEVEL * miss
            self.finished.append(Sentence(text[0].upper() + text[1:], fluency / tokens, bonus))
            self.on_level += not miss

    def _is_sentence(self, draft: _Draft) -> bool:
        missing = self.required.sum() - self.required[list(set(draft.words))].sum()
        if missing or len(draft.words) < self.task.min_words:
            return False
        if self.grammar:
            return any(map(grammar.can_end, draft.readings))
        return draft.branch.next[self.mark] > _LIKELY_END or len(draft.words) == self.task.max_words
