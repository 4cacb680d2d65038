"""Style transfer by constrained decoding: prose in, a twister with the same meaning out."""

import logging
from collections.abc import Iterable
from itertools import chain, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from twistlib.decoding import level
from twistlib.decoding.rewriting.sources import (
    MAX_ANSWER_TOKENS,
    MAX_SENTENCE_WORDS,
    check_answerable,
    checked_prompt,
    checked_sentences,
)
from twistlib.decoding.twisters.grammar import readings
from twistlib.decoding.twisters.scoring import Weights
from twistlib.errors import InputError, check_at_least
from twistlib.models.tuned import trained_task
from twistlib.phonology import sound_pair
from twistlib.phonology.wordclasses import BASE
from twistlib.progress import progress
from twistlib.screening import REDRAW_TEMPERATURE, redraw_unfit
from twistlib.text import FUNCTION_WORDS, Texts, as_texts, content_words, seed_for, words
from twistlib.wordlists import is_obscene
lazy from twistlib.decoding.answers import answer_tokens
lazy from twistlib.decoding.free import NO_REPEAT, sampler
lazy from twistlib.decoding.rewriting.synonyms import pair_for, plain_words, words_for
lazy from twistlib.decoding.twisters.choosing import write
lazy from twistlib.decoding.twisters.search import Task
lazy from twistlib.models import LanguageModel, ModelSource, decoded, embed, load

_SIMPLE = range(4, 15)  # the lengths at which a statement is held to the grammar

PROMPT = """Each sentence is said again as a tongue twister with the same meaning.

Sentence: The hikers were tired, so they took a break near a lake.
Twister: the weary walkers rested where the water rippled.

Sentence: I could not get my computer to start this morning.
Twister: I could not make my miserable machine move this morning.

Sentence: Does your aunt keep a lot of hens in her yard?
Twister: does your aunt breed plenty of poultry in her back pen?

Sentence: A man is making some clothes for his wife.
Twister: a skilled spouse sews silk shirts for his sweetheart.

Sentence: {topic}
Twister:"""

# The source's words may stay where they have no stand-in.
REWRITING = Weights(
    topic=25.0,
    related=1.0,
    sound=0.45,
    stray=2.5,
    balance=0.7,
    echo=0.4,
    brevity=0.1,
    content=1.6,
    stack=0.5,
    bare=3.0,
    order=1.0,
    meaning=4.0,
    twist=5.0,
    max_strays=MAX_SENTENCE_WORDS,
)


class _Piece(NamedTuple):
    sentence: str
    sounds: tuple[str, str]  # those of its text
    grade: float | None


def rewrite(
    texts: Texts,
    model: ModelSource = "HuggingFaceTB/SmolLM2-360M",
    sounds: str | Iterable[str] | None = None,
    width: int = 12,
    weights: Weights = REWRITING,
    batch_size: int = 12,
    grade: float | str | None = None,
    *,
    screen: bool = True,
) -> pd.DataFrame:
    """Say each text again so that it trips the tongue.

    A text is rewritten sentence by sentence. Names, numbers and negations are kept. A sentence
    with fewer than two content words stays as it is.

    Args:
        texts: One text, or any sequence of them.
        model: A hub name, a folder or a loaded model. One that `twistlib train` taught to rewrite
            is asked with no constraints.
        sounds: A pair such as `("S", "SH")`, or one sound. By default the pair suits the text.
        width: The width of the beam: wider is slower and more fluent.
        weights: What the search cares for.
        batch_size: Sentences that are searched together.
        grade: "source" holds each text's Flesch-Kincaid grade, and a number aims at that grade.
            A number up to 12 is a school grade, for which the screen is strict.
        screen: Draw a text again if it is sexual, hateful or graphically violent.

    Returns:
        A row a text, with `source`, `text` and `sounds`. The screen adds `note`, which says why a
        text is empty. `grade` adds `target_grade` and `grade`, the one reached, which may differ.

    Example:
        >>> rewrite("The dog ran across the garden.").columns.tolist()
        ['source', 'text', 'sounds', 'note']
    """
    sources = as_texts(texts)
    level.check_grade(grade)

    def draw(rows: Iterable[int], attempt: int) -> pd.DataFrame:
        chosen = [sources[row] for row in rows]
        if trained_task(model) == "style":
            return _by_trained_model(chosen, model, attempt, sounds=sounds, grade=grade)
        return _by_search(chosen, model, sounds, width, weights, batch_size, grade, attempt)

    table = draw(range(len(sources)), 0)
    if screen:
        table = redraw_unfit(table, draw, strict=level.is_school_grade(grade))
    if grade is None:
        return table
    target = level.grades(sources) if grade == level.SOURCE else float(grade)
    return table.assign(target_grade=target, grade=level.grades(table.text.tolist()))


def _by_search(
    sources: list[str],
    model: ModelSource,
    sounds: str | Iterable[str] | None,
    width: int,
    weights: Weights,
    batch_size: int,
    grade: float | str | None,
    attempt: int,
) -> pd.DataFrame:
    """The beam search's rewrites. Each later attempt takes the next best sounds, if it may."""
    given = None if sounds is None else sound_pair(sounds)
    check_at_least(1, width=width, batch_size=batch_size)
    split, prompts = _read(sources, model)
    lm = load(model)
    worded = [text for text in dict.fromkeys(sources) if words(text)]
    pairs = {text: given or pair_for(text, rank=attempt) for text in worded}
    parts = [
        [
            _Piece(part, pairs[text], aim)
            for part, aim in zip(own, level.aims(text, own, grade), strict=True)
        ]
        for text, own in zip(sources, split, strict=True)
    ]
    pieces = [piece for piece in dict.fromkeys(chain(*parts)) if piece.sentence in prompts]
    written: dict[_Piece, str] = {}
    for start in progress(range(0, len(pieces), batch_size), "rewriting"):
        batch = pieces[start : start + batch_size]
        found = _rewrite_batch(lm, batch, prompts, weights, width, attempt)
        written.update(zip(batch, found, strict=True))
    rewrites = [[written.get(piece, piece.sentence) for piece in own] for own in parts]
    twisters = [" ".join(own) if all(own) else "" for own in rewrites]
    named = [" ".join(pairs.get(source, ())) for source in sources]
    return pd.DataFrame({"source": sources, "text": twisters, "sounds": named})


def check_sources(sources: list[str], model: ModelSource) -> None:
    """Refuse what `rewrite` would: for a caller that gives it the texts a few at a time."""
    if trained_task(model) == "style":
        check_answerable(load(model), sources)
    else:
        _read(sources, model)


def _read(sources: list[str], model: ModelSource) -> tuple[list[list[str]], dict[str, list[int]]]:
    """Each text's sentences, and the prompt for every one that is to be rewritten."""
    split = [checked_sentences(source, number) for number, source in enumerate(sources, 1)]
    lm = load(model)
    return split, {
        sentence: checked_prompt(lm, PROMPT, sentence, number)
        for number, own in enumerate(split, 1)
        for sentence in filter(_worth_rewriting, own)
    }


def _worth_rewriting(sentence: str) -> bool:
    return len(content_words(sentence)) > 1 or is_obscene(sentence)


def _rewrite_batch(
    lm: LanguageModel,
    batch: list[_Piece],
    prompts: dict[str, list[int]],
    weights: Weights,
    width: int,
    attempt: int,
) -> list[str]:
    originals = [piece.sentence for piece in batch]
    tasks = [
        _task(piece, prompts[piece.sentence], target, attempt)
        for piece, target in zip(batch, embed(originals), strict=True)
    ]
    texts = write(lm, tasks, weights, width, taken=[[sentence] for sentence in originals])
    if "" in texts and attempt == 0:
        raise InputError(
            f"found no way to rewrite {originals[texts.index('')]!r}; try other sounds"
        )
    return texts


def _by_trained_model(
    sources: list[str], model: ModelSource, attempt: int, **unused: object
) -> pd.DataFrame:
    for name, value in unused.items():
        if value is not None:
            raise InputError(f"a model trained to rewrite chooses its own {name}; leave out {name}")
    check_answerable(lm := load(model), sources)
    distinct = [source for source in dict.fromkeys(sources) if words(source)]
    perturb = sampler(distinct, 1, attempt, REDRAW_TEMPERATURE if attempt else 0)
    rows = answer_tokens(
        lm, "style", distinct, MAX_ANSWER_TOKENS, no_repeat=NO_REPEAT, perturb=perturb
    )
    answers = dict(zip(distinct, rows, strict=True))
    if cut := [source for source, row in answers.items() if len(row) == MAX_ANSWER_TOKENS]:
        note = "%d of %d answers were stopped unfinished at %d tokens, the first for %.40r"
        logging.getLogger(__name__).warning(note, len(cut), len(rows), MAX_ANSWER_TOKENS, cut[0])
    texts = decoded(lm.tokenizer, (answers.get(source, []) for source in sources))
    return pd.DataFrame({"source": sources, "text": texts, "sounds": ""})


def _task(piece: _Piece, prompt: list[int], target: np.ndarray, attempt: int) -> Task:
    sentence, pair, grade = piece
    said = plain_words(sentence)
    # Left to itself, the search would save the sounds of "I", "the" or "can you" by dropping them.
    start = takewhile(lambda word: word in FUNCTION_WORDS or not word.islower(), said[:2])
    opening = tuple(dict.fromkeys(start))
    mark = next((mark for mark in "?!" if mark in sentence[-3:]), ".")
    lengths = round(0.9 * len(said)), len(said) + 4
    offered = words_for(said, pair)
    if attempt:
        offered = offered.jittered(seed_for(sentence, attempt))
    classes, required = offered.table.classes, offered.table.required
    statement = bool(
        mark == "."
        and len(said) in _SIMPLE
        and classes[required].all()
        and readings(classes[said[:2]])
        and BASE not in classes[said[0]]  # a command
    )
    return Task(prompt, pair, offered, target, *lengths, mark, opening, statement, grade)
