"""Twisters from topics by beam search: `generate`'s default method."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
import pandas as pd

from twistlib.decoding.topics import encode_prompts
from twistlib.decoding.twisters.choosing import write
from twistlib.decoding.twisters.pairs import best_pair
from twistlib.decoding.twisters.scoring import Weights
from twistlib.decoding.twisters.search import Task
from twistlib.decoding.twisters.vocabulary import Words, describe, vocabulary
from twistlib.errors import InputError, check_at_least
from twistlib.models import LanguageModel, ModelSource, embed, load
from twistlib.phonology import initial_sound
from twistlib.progress import progress
from twistlib.text import FUNCTION_WORDS, as_texts, content_words, one_line, seed_for, words
from twistlib.wordlists import in_dictionary, is_offensive
lazy from twistlib.phonology.norms import age_of_acquisition

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"
SHORTEST, LONGEST = 4, 30  # words

# The examples are no twisters: the search sees to the sound, and the model only to the sense.
# They start in lower case so that a word has the same tokens wherever it stands.
PROMPT = """Each sentence paints a simple, vivid scene.

Topic: forest hike
Sentence: tired walkers follow the narrow path through tall pines.

Topic: magic show
Sentence: the nervous magician pulled three white rabbits from his hat.

Topic: sewing class
Sentence: Anna carefully stitches bright buttons onto woollen coats.

Topic: {topic}
Sentence:"""

_USED = -3.0  # the bias of a word that an earlier twister on the topic holds


def beam(
    topics: list[str],
    model: ModelSource = "HuggingFaceTB/SmolLM2-360M",
    sounds: tuple[str, str] | None = None,
    n: int = 1,
    seed: int = 0,
    max_age: float | None = None,
    include: str | Iterable[str] = (),
    length: int | tuple[int, int] = (9, 16),
    width: int = 10,
    weights: Weights = Weights(),  # noqa: B008 (it is frozen)
    batch_size: int = 12,
) -> pd.DataFrame:
    """Write twisters by a beam search over whole words: `generate`'s default method.

    Args:
        topics: The topics. `model`, `sounds`, `n`, `seed` and `max_age` are as in `generate`.
        include: Words that must appear, as they are typed.
        length: A number of words from 4 to 30, or a least and a most.
        width: Tokens that the model reads for a topic at each step.
        weights: What the search cares for.
        batch_size: Topics that are searched together.

    Returns:
        `n` different sentences for each topic, with the columns `topic`, `text` and `sounds`.

    Example:
        >>> table = generate("the seaside", include="gulls", length=(6, 10))
    """
    check_at_least(1, width=width, batch_size=batch_size)
    lengths = _lengths(length)
    required = _required(include, lengths[1])
    known = None if max_age is None else _known_by(max_age)
    lm, familiar, rows = load(model), _among(known, vocabulary()), []
    for start in progress(range(0, len(topics), batch_size), "searching"):
        batch = topics[start : start + batch_size]
        planner = _Planner(lm, batch, sounds, required, familiar, known, lengths, seed)
        written: list[list[tuple[str, str]]] = [[] for _ in batch]
        for _ in range(n):
            taken = [[text for text, _ in earlier] for earlier in written]
            tasks = [planner.task(place, texts) for place, texts in enumerate(taken)]
            texts = write(lm, tasks, weights, width, taken)
            for topic, task, text, earlier in zip(batch, tasks, texts, written, strict=True):
                if not text:
                    wanted = "further twister" if earlier else "twister"
                    raise InputError(
                        f"found no {wanted} on {topic!r} with the "
                        f"sounds {' '.join(task.sounds)}; allow more sounds, words, ages or lengths"
                    )
                earlier.append((text, " ".join(task.sounds)))
        rows += [(topic, *row) for topic, own in zip(batch, written, strict=True) for row in own]
    return pd.DataFrame(rows, columns=["topic", "text", "sounds"])


class _Planner:
    """Chooses the sounds and the words for each topic of a batch."""

    def __init__(
        self,
        lm: LanguageModel,
        topics: list[str],
        sounds: tuple[str, str] | None,
        required: Words,
        familiar: Words,
        known: set[str] | None,
        lengths: tuple[int, int],
        seed: int,
    ) -> None:
        self.topics, self.sounds, self.required = topics, sounds, required
        self.familiar, self.known, self.lengths, self.seed = familiar, known, lengths, seed
        # Told of the required words, the model builds on them and does not just tack them on.
        subjects = [", ".join([*required.table.index, one_line(topic)]) for topic in topics]
        self.prompts = encode_prompts(lm, PROMPT, subjects, 3 * lengths[1])
        self.targets = embed(subjects)

    def task(self, place: int, earlier: list[str]) -> Task:
        """The task of writing on one topic, in other words than its earlier twisters."""
        topic, target, (table, vectors) = self.topics[place], self.targets[place], self.familiar
        own = _among(self.known, _own_words(topic))
        used = table.index.isin(content_words(" ".join(earlier))) & ~table.lemma.isin(
            own.table.lemma
        )
        familiar = Words(table.assign(bias=_USED * used.to_numpy()), vectors)
        if self.seed:
            familiar = familiar.jittered(seed_for(topic, self.seed))
        wanted = self.required.table.initial[self.required.table.content].tolist()
        pair = self.sounds or best_pair(familiar, target, wanted, own.table.initial.tolist())
        offered = familiar.on_sounds(pair, own).joined(self.required)
        return Task(self.prompts[place], pair, offered, target, *self.lengths)


def _among(known: set[str] | None, candidates: Words) -> Words:
    """The candidates that a child knows; all of them if there is no age to write for."""
    if known is None:
        return candidates
    return candidates.where([word in known for word in candidates.table.index.tolist()])


def _own_words(topic: str) -> Words:
    """The content words of a topic, which may appear in its twister whatever their sounds."""
    usable = [
        word
        for word in dict.fromkeys(map(_spelling, words(topic)))
        if word.replace("'", "").isalpha()
        and word.lower() not in FUNCTION_WORDS
        and initial_sound(word)
        and not is_offensive(word)
    ]
    return describe(usable, embed(usable))


def _spelling(word: str) -> str:
    """A word in the dictionary's case: "Ships" as "ships", and "paris" as "Paris"."""
    return next(filter(in_dictionary, (word.lower(), word.capitalize())), word)


def _required(include: str | Iterable[str], longest: int) -> Words:
    """The words that must appear, as they were typed."""
    listed = list(dict.fromkeys(words(" ".join(as_texts(include, "word to include")))))
    if 2 * len(listed) > longest:
        raise InputError(f"{len(listed)} words to include are too many for {longest} in all")
    for word in listed:
        if is_offensive(word):
            raise InputError(f"{word!r} is on the list of offensive words, which never appear")
        if not initial_sound(word):
            raise InputError(f"cannot include {word!r}: it is not an English word")
    table, vectors = describe(listed, embed(listed))
    if unplaced := table.index[table.classes == ""].tolist():
        raise InputError(f"cannot include {unplaced[0]!r}: the grammar has no place for it")
    return Words(table.assign(required=True), vectors)


def _lengths(length: int | tuple[int, int]) -> tuple[int, int]:
    bounds = list(length) if isinstance(length, list | tuple) else [length]
    whole = len(bounds) in (1, 2) and all(isinstance(bound, int | np.integer) for bound in bounds)
    if not (whole and SHORTEST <= bounds[0] <= bounds[-1] <= LONGEST):
        raise InputError(
            f"length must be a number of words from {SHORTEST} to {LONGEST}, "
            f"or a least and a most, not {length!r}"
        )
    return bounds[0], bounds[-1]


def _known_by(age: float) -> set[str]:
    """The words that children have learnt by an age, on average."""
    if not isinstance(age, Real) or not age >= 4:
        raise InputError(f"max_age must be 4 or more, not {age!r}: too few words are known before")
    return {word for word, learnt in age_of_acquisition().items() if learnt <= age}
