"""Phrase structure in the style of the Penn Treebank, estimated from a dependency parse.

Each token heads a stack of phrases, from the outermost inwards: the verb of "because it rained"
heads SBAR, S and VP. Its dependents hang from one of them, which gives every token a depth.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

lazy from spacy.tokens import Doc

_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_AUXILIARIES = {"aux", "auxpass"}
_INSIDE_NOUN_PHRASE = {"compound", "nmod", "amod", "nummod", "det", "predet", "quantmod"}
_NOUN_ROLES = {"nsubj", "nsubjpass", "dobj", "pobj", "attr", "appos", "expl", "npadvmod"}
_AFTER_NOUN = {"prep", "relcl", "acl", "appos", "amod", "advmod", "npadvmod", "ccomp"}
_CLAUSES = {"ccomp", "advcl", "acl", "pcomp", "csubj", "xcomp"}
_FINITE_TAGS = {"VBD", "VBP", "VBZ", "MD"}
_NOUN_TAGS = {"NN", "NNS", "NNP", "NNPS", "PRP", "CD", "$"}


class Phrases(NamedTuple):
    """The number of phrases by label, and for each token the number of phrases around it."""

    counts: Counter[str]
    depths: list[int]


@dataclass(slots=True, eq=False)
class _Node:
    place: int
    word: str
    tag: str
    dep: str
    head: _Node = field(init=False)
    children: list[_Node] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)  # the relations of the children
    role: str = ""  # its own relation, or for a conjunct that of the first
    hyphenated: bool = False  # whether a hyphen follows it
    quoted: bool = False  # whether a quotation opens between it and its head

    @property
    def conjuncts(self) -> list[_Node]:
        return [child for child in self.children if child.dep == "conj"]


def find_phrases(doc: Doc) -> Phrases:
    """Count the phrases of a parsed text, and measure how deeply they nest."""
    nodes = [_Node(token.i, token.lower_, token.tag_, token.dep_) for token in doc]
    opening = -1
    for node, token in zip(nodes, doc, strict=True):
        node.head = nodes[token.head.i]
        if node.tag == "``":
            opening = node.place
        elif node.word == "-":
            nodes[node.place - 1].hyphenated = True
        node.quoted = node.head.place < opening
        if node.head is not node:
            node.head.children.append(node)
            node.head.roles.add(node.dep)
    labels, depths = [], [0] * len(nodes)
    waiting = [(node, 0) for node in nodes if node.head is node]
    while waiting:
        node, above = waiting.pop()
        node.role = node.head.role if node.dep == "conj" else node.dep
        stack = _stack(node)
        labels += stack
        depths[node.place] = max(above + len(stack), 1)
        waiting += [(child, above + _level(child, stack)) for child in node.children]
    return Phrases(Counter(labels), depths)


def _level(child: _Node, stack: list[str]) -> int:
    """How many of its head's phrases hold a dependent."""
    head = child.head
    if child.dep == "conj":  # a sister of its head; a whole clause if it has a subject
        outermost = "S" if child.roles & _SUBJECTS else "VP"
        return stack.index(outermost) + 1 if outermost in stack else min(len(stack), 1)
    if "S" in stack and (child.place < head.place or child.dep in ("punct", "cc")):
        return stack.index("S") + 1
    if stack[-2:] == ["NP", "NP"] and child.place > head.place:
        return len(stack) - 1
    return len(stack)


def _stack(node: _Node) -> list[str]:
    """The labels of the phrases that a token heads, the outermost first."""
    tag, role = node.tag, node.role
    if node.dep == "punct" or role in _AUXILIARIES:  # an auxiliary's VP is counted with its verb
        return []
    if role in ("prep", "agent") or (tag in ("IN", "TO") and "pobj" in node.roles):
        return _preposition(node)
    if tag.startswith(("VB", "MD")) and role not in _INSIDE_NOUN_PHRASE:
        return _verb(node)
    if tag.startswith("RB") and role not in _NOUN_ROLES:
        return _adverb(node)
    if (tag.startswith(("JJ", "VB")) and role not in _NOUN_ROLES) or role == "acomp":
        return _adjective(node)
    if (tag in _NOUN_TAGS or role in _NOUN_ROLES) and not tag.startswith("W"):
        return _noun(node)
    return []


def _preposition(node: _Node) -> list[str]:
    if node.dep == "pcomp" or any(child.tag == "WDT" for child in node.children):
        return []  # the "of" of "because of"; "in which" is a WHPP
    if node.head.role in _INSIDE_NOUN_PHRASE and node.head.tag != "CD":
        return []  # "state-of-the-art"
    leads_a_list = "conj" in node.roles and node.dep != "conj"  # "in town and at sea"
    return ["PP", "PP"] if leads_a_list else ["PP"]


def _verb(node: _Node) -> list[str]:
    first = node.dep != "conj" or bool(node.roles & _SUBJECTS)
    auxiliaries = sum(child.dep in _AUXILIARIES for child in node.children)
    reduced = node.dep == "acl" and not auxiliaries and not node.roles & _SUBJECTS
    stack = ["SBAR"] if _is_subordinate(node) else []
    if first and any(child.roles & _SUBJECTS for child in node.conjuncts):
        stack.append("S")  # around "we ran and they hid"
    if first and not reduced:
        stack.append("S")
    if first and any(not child.roles & _SUBJECTS for child in node.conjuncts):
        stack.append("VP")  # around "ran and hid"
    return stack + ["VP"] * (1 + auxiliaries)


def _is_subordinate(verb: _Node) -> bool:
    if "mark" in verb.roles or verb.dep == "relcl":
        return True
    if verb.role not in _CLAUSES:
        return False
    if any(child.tag.startswith("W") for child in verb.children):
        return True
    # What is left is a clause with "that" understood, as in "she said it rained".
    verbs = (verb, *(child for child in verb.children if child.dep in _AUXILIARIES))
    finite = any(node.tag in _FINITE_TAGS for node in verbs) and verb.roles & _SUBJECTS
    return bool(finite) and verb.dep != "conj" and verb.place > verb.head.place and not verb.quoted


def _noun(node: _Node) -> list[str]:
    if node.word in ("$", "%") and node.role in _INSIDE_NOUN_PHRASE and node.head.tag[:2] == "NN":
        return ["ADJP"]  # "a 13% rise"
    if node.role in _INSIDE_NOUN_PHRASE or node.head.role in ("amod", "compound", "nmod"):
        return []
    if node.dep == "conj" and _is_bare(node):
        return []  # "cats and dogs" is one flat phrase
    stack = ["NP"]
    if node.dep != "conj" and not all(map(_is_bare, node.conjuncts)):
        stack.append("NP")  # around "the cat and the dog"
    if any(child.place > node.place and child.dep in _AFTER_NOUN for child in node.children):
        stack.append("NP")  # around "the cat in the hat"
    return stack


def _adjective(node: _Node) -> list[str]:
    if node.role in ("advmod", "quantmod", "compound", "nmod") or node.hyphenated:
        return []
    if node.dep == "conj":
        return [] if _is_bare(node) else ["ADJP"]
    if node.role == "amod" and node.place < node.head.place:
        words = (child for child in node.children if not child.hyphenated)  # not "ten-year-old"
        modified = any(child.dep in ("advmod", "npadvmod", "conj") for child in words)
        return ["ADJP"] if modified else []
    return ["ADJP"] if all(map(_is_bare, node.conjuncts)) else ["ADJP", "ADJP"]


def _adverb(node: _Node) -> list[str]:
    if node.word in ("not", "n't") or node.dep == "conj" or node.hyphenated:
        return []
    of_verb = node.head.tag.startswith(("VB", "MD")) and node.head.role != "amod"
    return ["ADVP"] if of_verb or node.roles & {"npadvmod", "prep"} else []


def _is_bare(node: _Node) -> bool:
    """Whether a conjunct is a single word, and so needs no phrase of its own."""
    return node.roles <= {"conj", "cc", "punct"} and node.tag not in ("NNP", "PRP")
