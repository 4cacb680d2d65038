"""BLEU and ROUGE against references, from 0 to 1, over our own words in lower case."""

from collections.abc import Iterable, Mapping
from functools import cache
from math import nan
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
lazy from rouge_score.rouge_scorer import RougeScorer
lazy from sacrebleu.metrics import BLEU

from twistlib.errors import InputError
from twistlib.text import Texts, as_texts, words

References = str | Iterable[Texts | None]

MAX_WORDS = 2_000  # ROUGE-L compares every word of a text with every word of its reference

_BLEU = {f"bleu_{order}": order for order in (1, 2, 3, 4)}
_ROUGE = {"rouge_1": "rouge1", "rouge_2": "rouge2", "rouge_l": "rougeL"}

# What corpus BLEU adds up: the two lengths, then the matching and all n-grams of each order.
BLEU_COUNTS = [
    *("length", "reference_length"),
    *(f"{kind}_{order}" for order in _BLEU.values() for kind in ("matches", "ngrams")),
]


def overlap(texts: list[str], references: References) -> pd.DataFrame:
    """A row of BLEU and ROUGE for each text, which has one reference or a list of them."""
    groups = _groups(references)
    if len(texts) == 1:
        groups = [[reference for group in groups for reference in group]]
    if len(groups) != len(texts):
        raise InputError(f"there are {len(texts)} texts, but references for {len(groups)}")
    pairs = [
        (_tokens(text), [tokens for reference in group if (tokens := _tokens(reference))])
        for text, group in zip(texts, groups, strict=True)
    ]
    rows = [_compare(text, group) if text and group else {} for text, group in pairs]
    return pd.DataFrame(rows, columns=[*_BLEU, *_ROUGE], dtype=float)


def bleu_counts(texts: list[str], references: list[str]) -> pd.DataFrame:
    """Each text's `BLEU_COUNTS`. An empty text matches nothing, and adds to the brevity penalty."""
    rows = []
    for text, reference in zip(texts, references, strict=True):
        found = _scorers()[0]["bleu_4"].sentence_score(_tokens(text), [_tokens(reference)])
        orders = zip(found.counts, found.totals, strict=True)
        rows.append([found.sys_len, found.ref_len, *(count for pair in orders for count in pair)])
    return pd.DataFrame(rows, columns=BLEU_COUNTS, dtype=int)


def corpus_bleu(counts: np.ndarray) -> np.ndarray:
    """BLEU of rows of `BLEU_COUNTS`, shaped (..., rows, columns), up to the last order given."""
    bleu = _scorers()[0]["bleu_4"]

    def of(total: np.ndarray) -> float:
        length, reference_length, *ngrams = total.astype(int).tolist()
        settings = bleu.smooth_method, bleu.smooth_value, bleu.effective_order, len(ngrams) // 2
        found = bleu.compute_bleu(ngrams[::2], ngrams[1::2], length, reference_length, *settings)
        return min(found.score / 100, 1.0)

    return np.apply_along_axis(of, -1, np.einsum("...rc->...c", counts))


def bleu_signature() -> str:
    """sacreBLEU's own statement of its settings."""
    bleu_counts(["it"], ["it"])  # it states the number of references only once it has seen some
    return str(_scorers()[0]["bleu_4"].get_signature())


def _groups(references: References) -> list[list[str]]:
    if isinstance(references, str | bytes | Mapping | pd.DataFrame) or not isinstance(
        references, Iterable
    ):
        references = as_texts(references, "reference")  # type: ignore[arg-type]
    return [
        as_texts(group if isinstance(group, Iterable) else [group], "reference")
        for group in references
    ]


def _tokens(text: str) -> str:
    found = words(text.casefold())
    if len(found) > MAX_WORDS:
        raise InputError(
            f"a text or reference has {len(found):,} words; BLEU and ROUGE take {MAX_WORDS:,}"
        )
    return " ".join(found)


@cache
def _scorers() -> tuple[dict[str, Any], Any]:
    # Without the effective order, a three-word text would score 0 against itself.
    bleu = {
        name: BLEU(tokenize="none", max_ngram_order=order, effective_order=True)
        for name, order in _BLEU.items()
    }
    # ROUGE's own tokenizer drops every letter outside a to z.
    return bleu, RougeScorer(list(_ROUGE.values()), tokenizer=SimpleNamespace(tokenize=str.split))


def _compare(text: str, references: list[str]) -> dict[str, float]:
    bleu, rouge = _scorers()
    row = {
        name: min(scorer.sentence_score(text, references).score / 100, 1.0)
        for name, scorer in bleu.items()
    }
    best = rouge.score_multi(references, text)
    row |= {name: best[kind].fmeasure for name, kind in _ROUGE.items()}
    has_bigrams = any(" " in tokens for tokens in (text, *references))
    return row if has_bigrams else row | {"rouge_2": nan}
