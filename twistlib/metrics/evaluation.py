"""Evaluating systems: statistics for each output, then measures of a system and between two."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version

import numpy as np
import pandas as pd

from twistlib.errors import InputError, check_choice
from twistlib.metrics import resampling
from twistlib.metrics.corrections import adjusted
from twistlib.metrics.overlap import BLEU_COUNTS, bleu_counts, bleu_signature, corpus_bleu
from twistlib.metrics.readability import ratio
from twistlib.metrics.scoring import score
from twistlib.text import Texts, as_texts, ngrams, words

BERT_MODEL = "FacebookAI/roberta-large"

_ROUGE = ["rouge_1", "rouge_2", "rouge_l"]
_LOSS = ["reference_loss", "reference_tokens"]


def _pooled_perplexity(values: np.ndarray) -> np.ndarray:
    return np.exp(values[..., 0].sum(-1) / values[..., 1].sum(-1))


# The measures that are not the mean of a column: the columns that they read, and how.
_POOLED: dict[str, tuple[list[str], resampling.Statistic]] = {
    **{f"bleu_{order}": (BLEU_COUNTS[: 2 + 2 * order], corpus_bleu) for order in (1, 2, 3, 4)},
    "reference_perplexity": (_LOSS, _pooled_perplexity),
    "perplexity": (["perplexity"], resampling.median),
}


def evaluate(
    texts: Texts, references: Texts, bert_model: str | None = BERT_MODEL, dtype: str = "float32"
) -> pd.DataFrame:
    """A row of statistics for each output and its one reference; a Series keeps its index.

    An output without a word is marked `empty`, and scores 0 on BLEU, ROUGE and BERTScore.
    `bert_model=None` leaves BERTScore out, and then no model is loaded.
    """
    ours, theirs = as_texts(texts), as_texts(references, "reference")
    if len(ours) != len(theirs):
        raise InputError(f"there are {len(ours)} texts, but {len(theirs)} references")
    for number, reference in enumerate(theirs, 1):
        if not words(reference):
            raise InputError(f"reference {number} holds no word")
    table = score(ours, theirs)
    table = table.drop(columns=["text", *table.filter(like="bleu")]).join(bleu_counts(ours, theirs))
    table["empty"] = table.words == 0
    table.loc[table["empty"], _ROUGE] = 0.0
    table["repeated_words"] = [repetition(text, 1) for text in ours]
    table["repeated_trigrams"] = [repetition(text, 3) for text in ours]
    if bert_model is not None:
        from twistlib.metrics.bertscore import bertscore

        worded = [text if words(text) else "" for text in ours]
        table = table.join(bertscore(worded, theirs, bert_model, dtype))
    return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table


def repetition(text: str, order: int) -> float:
    """The share of a text's runs of `order` words that came earlier in it; NaN if it has none."""
    runs = ngrams(words(text.casefold()), order)
    return ratio(len(runs) - len(set(runs)), len(runs))


def measures_of(rows: pd.DataFrame) -> list[str]:
    """The measures that a table of statistics gives. Any numeric column added to it is one."""
    pooled = [name for name, (columns, _) in _POOLED.items() if set(columns) <= set(rows)]
    plain = rows.select_dtypes(["number", "bool"]).columns
    return pooled + [name for name in plain if name not in (*pooled, *BLEU_COUNTS, *_LOSS)]


def _inputs(rows: pd.DataFrame, measure: str) -> tuple[pd.DataFrame, resampling.Statistic]:
    columns, statistic = _POOLED.get(measure, ([measure], resampling.mean))
    return rows.reindex(columns=columns).astype(float), statistic


def _chosen(systems: Mapping[str, pd.DataFrame], measures: Iterable[str] | None) -> list[str]:
    known = list(dict.fromkeys(name for rows in systems.values() for name in measures_of(rows)))
    chosen = known if measures is None else [measures] if isinstance(measures, str) else [*measures]
    for measure in chosen:
        check_choice("measure", measure, known)
    return chosen


def summarise(
    systems: Mapping[str, pd.DataFrame], measures: Iterable[str] | None = None
) -> pd.DataFrame:
    """Each system's `value` of each measure, its 95% interval, and the `rows` that define it.

    BLEU is corpus BLEU, `perplexity` a median, `reference_perplexity` is pooled over tokens, and
    all else is a mean.
    """
    chosen, found = _chosen(systems, measures), []
    for system, rows in systems.items():
        for measure in chosen:
            values, statistic = _inputs(rows, measure)
            estimate = resampling.interval(values, statistic)
            found.append((system, measure, *estimate, len(values.dropna())))
    return pd.DataFrame(found, columns=["system", "measure", "value", "low", "high", "rows"])


def compare(
    systems: Mapping[str, pd.DataFrame],
    pairs: Iterable[tuple[str, str]],
    measures: Iterable[str] | None = None,
) -> pd.DataFrame:
    """A paired test of each measure for each pair of systems, on the rows that both define.

    `difference` is the first's value less the second's. `p_holm` corrects for all the tests of one
    call, and `verdict` calls the first "higher" or "lower" if that is under 0.05, else "unclear".
    """
    chosen, pairs, found = _chosen(systems, measures), list(pairs), []
    swaps = max(resampling.SWAPS, 200 * len(pairs) * len(chosen))  # so that p_holm can reach 0.01
    for first, second in pairs:
        for name in first, second:
            check_choice("system", name, systems)
        for measure in chosen:
            (ours, statistic), (theirs, _) = (_inputs(systems[s], measure) for s in (first, second))
            test = resampling.paired_test(ours, theirs, statistic, swaps)
            found.append({"first": first, "second": second, "measure": measure, **test})
    columns = ["first", "second", "measure", "difference", "low", "high", "pairs", "p"]
    table = pd.DataFrame(found, columns=columns)
    table["p_holm"] = adjusted(table.p, "holm")
    side = np.where(table.difference > 0, "higher", "lower")
    return table.assign(verdict=np.where(table.p_holm < 0.05, side, "unclear"))


def settings(bert_model: str = BERT_MODEL, dtype: str = "float32") -> pd.Series:
    """How each measure is made, to be printed beside it."""
    lines = {
        "BLEU": f"sacreBLEU's corpus BLEU, cumulative, on our words in lower case: "
        f"{bleu_signature()}",
        "ROUGE": f"rouge-score {version('rouge-score')}: mean F-measure, same words, no stemming",
        "BERTScore": f"bert-score {version('bert-score')}: {bert_model} in {dtype}, at its default "
        "layer, with a leading space, no idf, no rescaling",
        "Repetition": "the share of a text's words, or word trigrams, that came earlier in it",
        "Sounds, readability": "the means of twistlib.score, over the outputs that define them",
        "Empty outputs": "counted, and scored 0 on BLEU, ROUGE and BERTScore",
        "Intervals": f"SciPy {version('scipy')}: 95% percentile bootstrap over inputs, "
        f"{resampling.DRAWS:,} draws",
        "Tests": f"two-sided paired permutation test, {resampling.SWAPS:,} draws or more, "
        "with Holm's correction",
    }
    return pd.Series(lines, name="setting")
