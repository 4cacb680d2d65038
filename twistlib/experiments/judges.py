"""Automatic judges of twisters. No generator uses these two models."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd
lazy import spacy

from twistlib.results import stored
lazy from twistlib.models import embed, perplexity

MEANING_JUDGE = "sentence-transformers/all-mpnet-base-v2"
FLUENCY_JUDGE = "openai-community/gpt2-medium"

_GROUP = 32  # topics among which a text's own must be picked out
_FINITE_TAGS = ("VBZ", "VBP", "VBD", "MD")  # Penn Treebank: present, past and modal verbs


@stored
def judgements(
    topics: Iterable[str], texts: Iterable[str], meaning_model: str, fluency_model: str
) -> pd.DataFrame:
    """Judge how well each text keeps to its topic, and how well it reads. The result is stored.

    Args:
        topics: A topic for each text.
        texts: The texts.
        meaning_model: A sentence encoder, such as `MEANING_JUDGE`.
        fluency_model: A causal language model, such as `FLUENCY_JUDGE`.

    Returns:
        A row a text. `relevance` is the cosine of topic and text. `identified` says whether its
        own topic is the nearest in a group of 32. `perplexity` is lower for more fluent text.
        `has_clause` says whether spaCy finds a subject with a finite verb.

    Example:
        >>> judged = judgements(["the sea"], ["She sells shells."], MEANING_JUDGE, FLUENCY_JUDGE)
        >>> judged.has_clause.tolist()
        [True]
    """
    topics, texts = list(topics), list(texts)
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
    """Whether each text's vector is nearest its own topic's, in its group of 32.

    A last group of fewer is filled up with the topics before it.
    """
    found = []
    for place, text in enumerate(texts):
        start = max(0, min(place - place % _GROUP, len(topics) - _GROUP))
        cosines = topics[start : start + _GROUP] @ text
        found.append(bool(cosines[place - start] >= cosines.max()))
    return found


def has_clause(texts: Iterable[str]) -> list[bool]:
    """Whether spaCy finds a subject with a finite verb in each text."""

    def is_finite(verb: spacy.tokens.Token) -> bool:
        auxiliaries = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
        return any(word.tag_ in _FINITE_TAGS for word in (verb, *auxiliaries))

    parses = _parser().pipe(texts)
    return [any("subj" in word.dep_ and is_finite(word.head) for word in doc) for doc in parses]


@cache
def _parser() -> spacy.language.Language:
    return spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
