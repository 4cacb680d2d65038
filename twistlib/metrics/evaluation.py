"""Evaluating systems: statistics for each output, then measures of a system and between two."""

from collections import Counter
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
lazy from twistlib.metrics.bertscore import bertscore

LEVEL = 0.05  # of a test
_LEAST_P = 0.01  # a corrected p must be able to fall this low
LOOP = 4  # a text loops if one pair of words comes this many times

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
    texts: Texts,
    references: Texts,
    bert_model: str | None = "FacebookAI/roberta-large",
    dtype: str = "float32",
) -> pd.DataFrame:
    """Measure each output of a system against its one reference, for `summarise` and `compare`.

    Args:
        texts: The outputs. A Series keeps its index, by which systems are paired.
        references: The text that each output should resemble.
        bert_model: The encoder behind BERTScore. None leaves it out, and loads no model.
        dtype: "float32", or "bfloat16", which is faster on a GPU or a recent CPU.

    Returns:
        A row an output, with the numeric columns of `score`; `rouge_1`, `rouge_2` and `rouge_l`;
        the counts that corpus BLEU adds up (`length`, `reference_length`, `matches_1` to `_4` and
        `ngrams_1` to `_4`); `empty`; `repeated_words` and `repeated_trigrams`; and
        `bertscore_precision`, `bertscore_recall` and `bertscore_f1`. An output without a word is
        `empty`, and scores 0 on BLEU, ROUGE and BERTScore.

    Example:
        >>> evaluate(["Red lorry."], ["Red lorry, yellow lorry."], None).rouge_1.round(2).item()
        0.67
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
        worded = [text if words(text) else "" for text in ours]
        table = table.join(bertscore(worded, theirs, bert_model, dtype))
    return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table


def repetition(text: str, order: int) -> float:
    """The share of a text's runs of `order` words that came earlier in it; NaN if it has none."""
    runs = ngrams(words(text.casefold()), order)
    return ratio(len(runs) - len(set(runs)), len(runs))


def faults(texts: Texts) -> pd.DataFrame:
    """Find the outputs that have broken down, which other measures can mistake for good ones.

    Args:
        texts: One text, or any sequence of them. A Series keeps its index.

    Returns:
        A row a text: `loops` (one pair of words comes four times or more), `one_word` (it has one
        word, or none) and `repeated_trigrams` (see `repetition`).

    Example:
        >>> faults(["Red bus, red bus, red bus, red bus.", "Y"]).loops.tolist()
        [True, False]
    """
    rows = []
    for text in as_texts(texts):
        found = words(text.casefold())
        commonest = max(Counter(ngrams(found, 2)).values(), default=0)
        rows.append((commonest >= LOOP, len(found) <= 1, repetition(text, 3)))
    index = texts.index if isinstance(texts, pd.Series) else None
    return pd.DataFrame(rows, index, ["loops", "one_word", "repeated_trigrams"])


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
    """Give each system one value for each measure, with a 95% bootstrap interval.

    BLEU is corpus BLEU, `perplexity` a median, `reference_perplexity` is pooled over tokens, and
    all else is a mean.

    Args:
        systems: By name, each system's table from `evaluate`, or any table with a row an output.
        measures: Names of numeric columns, or `bleu_1` to `bleu_4`. By default, all.

    Returns:
        A row for each `system` and `measure`: the `value`, its interval from `low` to `high`, and
        the number of `rows` that define it.

    Example:
        >>> summarise({"mine": pd.DataFrame({"words": [4, 6]})}).value.tolist()
        [5.0]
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
    """Test whether systems differ, by a paired permutation test on the rows that both define.

    Args:
        systems: As for `summarise`. Rows are paired by their index.
        pairs: The names of the systems to compare, two at a time.
        measures: As for `summarise`.

    Returns:
        A row for each `first`, `second` and `measure`: the `difference` (the first's value less
        the second's), its 95% interval from `low` to `high`, the number of `pairs`, the two-sided
        `p`, `p_holm`, which is corrected for all the tests of this call, and the `verdict` on the
        first: "higher" or "lower" if `p_holm` is under 0.05, and otherwise "unclear".

    Example:
        >>> systems = {"a": pd.DataFrame({"words": [9] * 8}), "b": pd.DataFrame({"words": [2] * 8})}
        >>> compare(systems, [("a", "b")]).verdict.tolist()
        ['higher']
    """
    chosen, pairs, found = _chosen(systems, measures), list(pairs), []
    # The least two-sided p is 2 / swaps, and Holm multiplies it by the number of tests.
    swaps = max(resampling.SWAPS, round(2 / _LEAST_P) * len(pairs) * len(chosen))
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
    return table.assign(verdict=np.where(table.p_holm < LEVEL, side, "unclear"))


def settings(bert_model: str = "FacebookAI/roberta-large", dtype: str = "float32") -> pd.Series:
    """Say how each measure is made, to be printed beside it.

    Args:
        bert_model: As given to `evaluate`.
        dtype: As given to `evaluate`.

    Returns:
        A line of text for each kind of measure, with its library, version and options.

    Example:
        >>> "no stemming" in settings()["ROUGE"]
        True
    """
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
