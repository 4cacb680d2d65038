"""The Penn Treebank's public sample: sentences whose phrases linguists have marked."""

import re
import zipfile
from collections import Counter

import pandas as pd
from nltk import Tree
from nltk.tokenize.treebank import TreebankWordDetokenizer

from twistlib.complexity.phrasal import LABELS
from twistlib.datasets import fetch

TREEBANK = "nltk/treebank.zip"
MEASURES = (*LABELS.values(), "height")

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}


def gold_sentences(files: int) -> pd.DataFrame:
    """The sentences of the first files: `file`, `text`, and a column for each of `MEASURES`."""
    with zipfile.ZipFile(fetch(TREEBANK)) as archive:
        rows = [
            {"file": number, **describe(tree[0])}
            for number in range(1, files + 1)
            for tree in _trees(archive.read(f"treebank/combined/wsj_{number:04}.mrg").decode())
        ]
    return pd.DataFrame(rows)


def _trees(bracketed: str) -> Tree:
    return Tree.fromstring(f"(file {bracketed})")


def describe(tree: Tree) -> dict[str, str | int]:
    """A gold tree's sentence as ordinary text, its phrases by label, and its height.

    Traces are no words, so neither they nor a phrase that holds nothing else is counted.
    """
    tree = _without_traces(tree)
    phrases = (node for node in tree.subtrees() if isinstance(node[0], Tree))
    counts = Counter(re.split("[-=|]", node.label())[0] for node in phrases)
    counts["height"] = tree.height() - 2  # less the levels of words and tags
    leaves = [_BRACKETS.get(word, word).replace("\\", "") for word in tree.leaves()]
    text = TreebankWordDetokenizer().detokenize(leaves)
    return {"text": text} | {name: counts[name] for name in MEASURES}


def _without_traces(tree: Tree) -> Tree:
    if tree.label() == "-NONE-":
        return Tree(tree.label(), [])
    children = (_without_traces(child) if isinstance(child, Tree) else child for child in tree)
    return Tree(tree.label(), [child for child in children if child])
