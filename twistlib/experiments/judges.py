"""Automatic judges of twisters. No generator uses these two models."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
lazy import spacy

from twistlib import corpora
from twistlib.metrics import score
from twistlib.phonology import initial_sound
from twistlib.results import step
from twistlib.text import content_words, ngrams, words
lazy from twistlib.decoding.twisters.beam import PROMPT
lazy from twistlib.models import embed, perplexity

MEANING_JUDGE = "sentence-transformers/all-mpnet-base-v2"
FLUENCY_JUDGE = "openai-community/gpt2-medium"
GROUP = 32


@step()
def judgements(
    topics: list[str], texts: list[str], meaning_model: str, fluency_model: str
) -> pd.DataFrame:
    """For each text: `relevance`, `identified`, `perplexity` and `has_clause`."""
    return _judge(topics, texts, meaning_model, fluency_model)


@step(files=corpora.TWISTLIST)
def judgements_of_people(rows: int, meaning_model: str, fluency_model: str) -> pd.DataFrame:
    """The same for TwistList's human twisters and their keywords, with `score`'s columns."""
    sample = corpora.twistlist_sample(rows)
    judged = _judge(list(sample.topic), list(sample.twister), meaning_model, fluency_model)
    return judged.set_index(sample.index).join(score(sample.twister).drop(columns="text"))


def _judge(
    topics: list[str], texts: list[str], meaning_model: str, fluency_model: str
) -> pd.DataFrame:
    topic_vectors, text_vectors = embed(topics, meaning_model), embed(texts, meaning_model)
    return pd.DataFrame(
        {
            "relevance": (topic_vectors * text_vectors).sum(1),
            "identified": identified(topic_vectors, text_vectors),
            "perplexity": perplexity(texts, fluency_model),
            "has_clause": has_clause(texts),
        }
    )


def identified(topics: np.ndarray, texts: np.ndarray) -> list[bool]:
    """Whether each text is nearest its own topic in its group of 32. The last group looks back."""
    found = []
    for place, text in enumerate(texts):
        start = max(0, min(place - place % GROUP, len(topics) - GROUP))
        cosines = topics[start : start + GROUP] @ text
        found.append(bool(cosines[place - start] >= cosines.max()))
    return found


def has_clause(texts: Iterable[str]) -> list[bool]:
    """Whether spaCy finds a subject with a finite verb in each text."""

    def finite(verb: spacy.tokens.Token) -> bool:
        helpers = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
        return any(word.tag_ in ("VBZ", "VBP", "VBD", "MD") for word in (verb, *helpers))

    parses = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"]).pipe(texts)
    return [any("subj" in word.dep_ and finite(word.head) for word in doc) for doc in parses]


@step(files=corpora.TWISTLIST)
def borrowings(texts: list[str]) -> pd.DataFrame:
    """Whether each text has three content words in a row from our prompt or from TwistList."""
    known = set().union(*map(_triples, [*PROMPT.splitlines(), *corpora.twistlist().twister]))
    return pd.DataFrame({"borrowed": [not known.isdisjoint(_triples(text)) for text in texts]})


def _triples(text: str) -> set[tuple[str, ...]]:
    return set(ngrams(content_words(text), 3))


def assess(table: pd.DataFrame, meaning_model: str, fluency_model: str) -> pd.DataFrame:
    """A table from `generate`, with the judges' columns and those that need no model."""
    judged = judgements(list(table.topic), list(table.text), meaning_model, fluency_model)
    pairs = list(zip(table.text, table.sounds.str.split(), strict=True))
    return table.join([judged, score(table.text)[["words", "iped", "twist"]]]).assign(
        ends=table.text.str.endswith((".", "!", "?")),
        on_sound=[pd.Series(_initials(content_words(t))).isin(s).mean() for t, s in pairs],
        both_sounds=[min(map(_initials(words(t)).count, s), default=0) >= 2 for t, s in pairs],
    )


def _initials(found: list[str]) -> list[str]:
    return [initial_sound(word) for word in found]


def summary(assessed: pd.DataFrame) -> pd.Series:
    """The mean of each measure, but the median perplexity."""
    means = assessed.select_dtypes(["number", "bool"]).astype(float).mean()
    return means.mask(means.index == "perplexity", assessed.perplexity.median())
