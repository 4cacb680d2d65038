"""The stored steps that score outputs on the test set. Their records hold numbers alone."""

from typing import NamedTuple

import pandas as pd

from twistlib import corpora
from twistlib.experiments.judges import FLUENCY_JUDGE, MEANING_JUDGE, judgements
from twistlib.metrics.evaluation import BERT_MODEL, evaluate
from twistlib.metrics.overlap import overlap
from twistlib.models.tasks import INPUTS
from twistlib.results import step
from twistlib.text import words


class Scoring(NamedTuple):
    """The models behind the measures, and how many of the test rows the two judges read."""

    judged: int
    bert_model: str = BERT_MODEL
    dtype: str = "float32"
    meaning_model: str = MEANING_JUDGE
    fluency_model: str = FLUENCY_JUDGE


SCORING = {
    "smoke": Scoring(
        4,
        meaning_model="sentence-transformers/all-MiniLM-L6-v2",
        fluency_model="distilbert/distilgpt2",
    ),
    "cpu": Scoring(96, dtype="bfloat16"),
    "paper": Scoring(300),
}


def _test_rows(texts: pd.Series | str, task: str, paraphrases: pd.Series) -> pd.DataFrame:
    """`input`, `text` and `twister` for the paraphrases' rows. `texts` may name one of these."""
    test = corpora.twistlist().loc[paraphrases.index].assign(paraphrase=paraphrases)
    test = test.assign(input=test[INPUTS[task]])
    return test.assign(text=test[texts] if isinstance(texts, str) else texts).fillna({"text": ""})


@step(files=corpora.TWISTLIST)
def output_scores(
    texts: pd.Series | str, task: str, paraphrases: pd.Series, bert_model: str, dtype: str
) -> pd.DataFrame:
    """`evaluate` against the human twisters, and `input_overlap`: ROUGE-L against the input."""
    test = _test_rows(texts, task, paraphrases)
    rows = evaluate(test.text, test.twister, bert_model, dtype)
    rows["input_overlap"] = overlap(list(test.text), list(test.input)).rouge_l.fillna(0).to_numpy()
    return rows.astype(dict.fromkeys(rows.select_dtypes(float), "float32"))


@step(files=corpora.TWISTLIST)
def output_judgements(
    texts: pd.Series | str,
    task: str,
    paraphrases: pd.Series,
    meaning_model: str,
    fluency_model: str,
) -> pd.DataFrame:
    """The judges' columns. An empty output has no relevance, and an undefined perplexity."""
    test = _test_rows(texts, task, paraphrases)
    worded = [text if words(text) else "" for text in test.text]
    rows = judgements.__wrapped__(list(test.input), worded, meaning_model, fluency_model)  # type: ignore[attr-defined]
    rows.loc[[not text for text in worded], ["relevance", "identified"]] = [0.0, False]
    return rows.astype({"perplexity": "float32"}).set_axis(test.index)
