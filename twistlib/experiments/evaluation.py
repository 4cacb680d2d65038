"""The costly measures of a system's outputs, stored, and the tables that the paper prints.

The records hold numbers alone. Any argument that is texts may be a `corpora.excerpt`. A record
keeps the figures of a text that was withheld later; computed again, it has no row for that text.
"""

import pandas as pd

from twistlib.datasets import PROJECT_DATA
from twistlib.experiments.judges import judgements
from twistlib.metrics import score
from twistlib.metrics.evaluation import faults
from twistlib.metrics.overlap import bleu_counts, overlap
from twistlib.results import stored
from twistlib.text import words
lazy from twistlib.metrics.bertscore import bertscore

HUMAN, COPY, WRITTEN = "Human twisters", "Copied input", "Model-written zero-shot"
BASE_MODEL, BEAM_MODEL = "openai-community/gpt2", "HuggingFaceTB/SmolLM2-360M"
WITHHELD = "[withheld]"  # in a record, in place of a sexual or hateful output

_PAPER_LABELS = {
    "ChatGPT": "ChatGPT zero-shot",
    "GPT-2FT -w/o": "GPT-2 13k",
    "GPT-2FT -w": "GPT-2 13k with PACD",
    "GPT-2 -w": "GPT-2 with PACD",
}


def _worded(texts: pd.Series) -> list[str]:
    return [text if words(text) else "" for text in texts]


@stored
def closeness(texts: pd.Series, references: pd.Series, bert_model: str, dtype: str) -> pd.DataFrame:
    """Each text's BLEU counts, ROUGE and BERTScore against the reference of the same index."""
    texts = texts[texts != WITHHELD]
    ours, theirs = _worded(texts), list(references.loc[texts.index])
    rouge = overlap(ours, theirs).filter(like="rouge").fillna(0)
    table = rouge.join(bertscore(ours, theirs, bert_model, dtype)).astype("float32")
    return table.join(bleu_counts(ours, theirs)).set_axis(texts.index)


@stored
def judge(
    texts: pd.Series, inputs: pd.Series, meaning_model: str, fluency_model: str
) -> pd.DataFrame:
    """The `judgements` of each text and the input of the same index. An empty one is irrelevant."""
    texts = texts[texts != WITHHELD]
    ours, asked = _worded(texts), list(inputs.loc[texts.index])
    table = judgements.__wrapped__(asked, ours, meaning_model, fluency_model)
    table.loc[[not text for text in ours], ["relevance", "identified"]] = [0.0, False]
    return table.astype({"perplexity": "float32"}).set_axis(texts.index)


@stored
def stored_scores(texts: pd.Series) -> pd.DataFrame:
    """The columns of `score` and `faults`, for texts that the book does not hold."""
    texts = texts[texts != WITHHELD]
    return score(texts).drop(columns="text").join(faults(texts))


def with_withheld(table: pd.DataFrame, texts: pd.Series) -> pd.DataFrame:
    """The figures of some texts, with each withheld one's from its record, or else NaN."""
    table, withheld = table.select_dtypes(["number", "bool"]).astype(float), texts == WITHHELD
    if withheld.any():
        table.loc[withheld] = stored_scores(texts).reindex_like(table).astype(float)
    return table


def printed(*numbers: int) -> pd.DataFrame:
    """Tables of Train & Constrain side by side, by system, with ROUGE from 0 to 1."""
    tables = []
    for number in numbers:
        table = pd.read_csv(PROJECT_DATA / "papers" / f"tc-table{number}.csv")
        labels = table.pop("system").replace(_PAPER_LABELS)
        if "examples" in table:
            labels += table.pop("examples").map(lambda n: f" {n / 1000:.0f}k" if n > 0 else "")
        table[list(table.filter(like="rouge"))] /= 100
        tables.append(table.set_index(labels))
    return pd.concat(tables, axis="columns")
