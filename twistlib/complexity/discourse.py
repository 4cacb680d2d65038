"""Discourse: named entities, and the local coherence of Guinaudeau and Strube's entity graph."""

from math import nan

import numpy as np

from twistlib.complexity.parsing import Parse
from twistlib.complexity.rates import Values, rates

SUBJECT, OBJECT, OTHER = 3, 2, 1
_ROLES = {"nsubj": SUBJECT, "nsubjpass": OBJECT, "dobj": OBJECT, "dative": OBJECT}
_COHERENCE = [
    f"coherence_{weight}{distance}"
    for distance in ("", "_by_distance")
    for weight in ("unweighted", "weighted", "syntactic")
]


def measure(parse: Parse) -> Values:
    """The 10 features of the family."""
    mentions = [entity.text.lower() for entity in parse.doc.ents]
    counts = {"entities": len(mentions), "unique_entities": len(set(mentions))}
    return rates(parse, counts) | coherence(entity_grid(parse))


def entity_grid(parse: Parse) -> list[dict[str, int]]:
    """For each sentence, the lemmas of its head nouns, each with the highest role that it plays."""
    grid: list[dict[str, int]] = [{} for _ in parse.sentences]
    played: dict[int, int] = {}  # by token, for the conjuncts that follow
    for token, tag, lemma in zip(parse.tokens, parse.tags, parse.lemmas, strict=True):
        if tag not in ("NOUN", "PROPN", "PRON") or token.dep_ == "compound":
            continue
        role = SUBJECT if token.head.dep_ == "agent" else _ROLES.get(token.dep_, OTHER)
        played[token.i] = role = played.get(token.head.i, role) if token.dep_ == "conj" else role
        if tag != "PRON":
            roles = grid[parse.sentence_numbers[token.i]]
            roles[lemma] = max(roles.get(lemma, OTHER), role)
    return grid


def coherence(grid: list[dict[str, int]]) -> Values:
    """The weight, per sentence, of the links between sentences that share an entity."""
    if len(grid) < 2:
        return dict.fromkeys(_COHERENCE, nan)
    totals = np.zeros((2, 3))  # plain and by distance; unweighted, weighted and syntactic
    earlier: dict[str, np.ndarray] = {}  # for each entity, rows of sentence numbers and of roles
    for number, roles in enumerate(grid):
        if repeated := [entity for entity in roles if entity in earlier]:
            weights = np.zeros((3, number))
            for entity in repeated:
                sentences, earlier_roles = earlier[entity]
                weights[0, sentences] = 1
                weights[1, sentences] += 1
                weights[2, sentences] += roles[entity] * earlier_roles
            totals += weights.sum(axis=1), weights @ (1 / np.arange(number, 0, -1))
        for entity, role in roles.items():
            mention = np.array([[number], [role]])
            earlier[entity] = (
                np.hstack([earlier[entity], mention]) if entity in earlier else mention
            )
    return dict(zip(_COHERENCE, (totals.ravel() / len(grid)).tolist(), strict=True))
