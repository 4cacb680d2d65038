"""The paired tests between twister systems, which the chapters and the scorecard share."""

import re
from collections.abc import Iterable
from itertools import pairwise

import pandas as pd

from twistlib.experiments import evaluation_paper
from twistlib.experiments.evaluation import COPY, WRITTEN, Evaluation
from twistlib.metrics.evaluation import compare

Pair = tuple[str, str]

ORDER = {  # the paper's models, from worst to best
    "topic": ["GPT-2", "DialoGPT", "BART", "Flan-T5"],
    "style": ["DialoGPT", "GPT-2", "BART", "Flan-T5"],
}
RANKED = ["bleu_2", "rouge_l", "bertscore_f1"]
SIZED = ["reference_perplexity", "rouge_l", "bertscore_f1", "twist"]

CLOSENESS = ["bleu_1", "bleu_4", "rouge_l", "bertscore_f1"]
SOUNDS, SENSE = ["ipo", "iped", "twist"], ["relevance", "perplexity"]


def by_size(labels: Iterable[str]) -> pd.DataFrame:
    """The `name` and training `size` of each label of a fine-tuned system, such as "BART 2k"."""
    found = filter(None, (re.fullmatch(r"(.+) (\d+)(k?)", label) for label in labels))
    rows = {at[0]: (at[1], int(at[2]) * (1000 if at[3] else 1)) for at in found}
    return pd.DataFrame(rows.values(), list(rows), ["name", "size"])


def largest_runs(labels: Iterable[str]) -> dict[str, str]:
    """The label of each fine-tuned model's last run, which is its largest, by the model's name."""
    return {name: str(label) for label, name in by_size(labels).name.items()}


def ranking_pairs(found: Evaluation, task: str) -> list[Pair]:
    """Of the paper's models that ran, each with the one that the paper ranks next below it."""
    largest = largest_runs(found.scores)
    ranked = [largest[name] for name in ORDER[task] if name in largest]
    return [(better, worse) for worse, better in pairwise(ranked)]


def ranking_tests(found: Evaluation, task: str) -> pd.DataFrame:
    """The tests of the `ranking_pairs`, and of each model against the copied input."""
    copies = [(label, COPY) for label in [*largest_runs(found.scores).values(), WRITTEN]]
    pairs = found.among(ranking_pairs(found, task) + copies)
    return compare(found.scores, pairs, [*RANKED, "twist"])


def size_pairs(found: Evaluation) -> list[Pair]:
    """The largest run with the smallest, for each model that has several."""
    runs = [group.index for _, group in by_size(found.scores).groupby("name")]
    return [(labels[-1], labels[0]) for labels in runs if len(labels) > 1]


def size_tests(found: Evaluation) -> pd.DataFrame:
    """The tests of the `size_pairs`."""
    return compare(found.scores, size_pairs(found), SIZED)


def constraint_tests(found: Evaluation) -> pd.DataFrame:
    """The tests between the systems of `evaluation.constrained`."""
    trained, both, constrained, beam, _ = found.labels
    pairs = [(both, trained), (constrained, trained), (constrained, both)]
    pairs += [(beam, constrained), (beam, trained)]
    return compare(found.scores, found.among(pairs), CLOSENESS + SOUNDS + SENSE)


def constraint_figures(found: Evaluation) -> pd.DataFrame:
    """The paper's Tables 12 and 13, under the labels of our three counterparts."""
    return evaluation_paper.measured("constrained").head(3).set_axis(found.labels[:3])


def constraint_claims(found: Evaluation, tests: pd.DataFrame) -> pd.DataFrame:
    """`check_claims` on the comparisons that the paper's section 8.1 draws."""
    trained, both, constrained, *_ = found.labels
    claims = [
        *((both, trained, measure) for measure in ("bleu_1", "bleu_4", "rouge_l", "ipo", "iped")),
        *((constrained, trained, measure) for measure in ("rouge_l", "iped")),
        (constrained, both, "iped"),
    ]
    return evaluation_paper.check_claims(claims, constraint_figures(found), tests)
