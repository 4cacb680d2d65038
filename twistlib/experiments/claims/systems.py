"""Train & Constrain's claims on its systems: sections 6, 8 and 9."""

from collections.abc import Iterable

import pandas as pd

from twistlib.experiments import evaluation, evaluation_paper, measures
from twistlib.experiments.claims import comparisons
from twistlib.experiments.claims.rules import Claim, close, confirmed, ordered, rated
from twistlib.experiments.evaluation import HUMAN, Evaluation
from twistlib.experiments.training_runs import CASE_SOUNDS, CASES, TASKS
from twistlib.experiments.twisters import twisters
from twistlib.metrics.evaluation import summarise
from twistlib.phonology import IPA
from twistlib.text import shared_length

# How GPT-2's twisters in the paper's Table 16 begin, for each of the `CASE_SOUNDS`.
OPENINGS = (
    "But before you do begin building your own brewery please bear in place that you",
    "Don Draper does not drink too deeply during his day time drinking tea and drinks",
    "What is the reason for this one with the word rural rather than regional where",
)

_TASKS = {"topic": ("From a topic", "Table 6"), "style": ("From prose", "Table 8")}


def shared_words(texts: Iterable[str]) -> list[int]:
    """How many opening words each of the first three texts shares with its one of `OPENINGS`."""
    pairs = zip(texts, OPENINGS, strict=False)
    return [shared_length([ours.split(), theirs.split()]) for ours, theirs in pairs]


def _values(found: Evaluation, *chosen: str) -> pd.DataFrame:
    table = summarise(found.scores, chosen)
    return table.pivot(index="system", columns="measure", values="value")


def _found(tests: pd.DataFrame, pair: comparisons.Pair) -> str:
    verdicts = tests.set_index(["first", "second", "measure"]).verdict
    return verdicts.get((*pair, "rouge_l"), "")


def training(profile: str = "cpu") -> list[Claim]:
    """On the fine-tuned and zero-shot systems. A claim is not run while it lacks a record."""
    runs, how = evaluation.chosen_runs(profile), evaluation.scoring(profile)
    found = {task: evaluation.unconstrained(runs, task, how) for task in TASKS}
    ours = {task: _values(found[task], "rouge_l", "words", "ipo") for task in TASKS}
    paper = {task: evaluation_paper.measured(task) for task in TASKS}
    label = comparisons.largest_runs(found["topic"].scores)
    gpt2, flan = label.get("GPT-2", ""), label.get("Flan-T5", "")
    topic, style = (evaluation_paper.rated(task).overall for task in TASKS)
    return [
        *(claim for task in TASKS for claim in _of_task(task, found[task], ours[task].rouge_l)),
        ordered(
            "Tables 6, 8",
            "GPT-2's ROUGE-L is higher from prose than from a topic",
            (paper[task].rouge_l["GPT-2 2k"] for task in ("style", "topic")),
            (ours[task].rouge_l.get(gpt2) for task in ("style", "topic")),
        ),
        ordered(
            "Table 6",
            "GPT-2 writes more words than people do",
            (paper["topic"].words["GPT-2 2k"], 14.98),  # the second is in the table's caption
            ours["topic"].words.reindex([gpt2, HUMAN]),
        ),
        ordered(
            "Table 7",
            "GPT-2 has a lower Init-PO than Flan-T5",
            paper["topic"].ipo[["GPT-2 2k", "Flan-T5 2k"]],
            ours["topic"].ipo.reindex([gpt2, flan]),
        ),
        rated(
            "Table 10", "Raters prefer people to ChatGPT", topic[["Golden", "ChatGPT zero-shot"]]
        ),
        rated(
            "Table 11",
            "Raters prefer Flan-T5 trained on more rows",
            style[["Flan-T5 13k", "Flan-T5 2k"]],
        ),
    ]


def _of_task(task: str, found: Evaluation, ours: pd.Series) -> list[Claim]:
    (setting, where), paper = _TASKS[task], evaluation_paper.measured(task).rouge_l
    label, claims = comparisons.largest_runs(found.scores), []

    tests = comparisons.ranking_tests(found, task)
    order = comparisons.ORDER[task]
    ran = [name for name in order if name in label or name != "DialoGPT"]
    steps = [(order[1], order[0]), *zip(ran[1:], ran, strict=False)]
    for better, worse in dict.fromkeys(steps):
        pair = label.get(better, ""), label.get(worse, "")
        text = f"{setting}, {better} beats {worse} on ROUGE-L"
        theirs = paper[[f"{better} 2k", f"{worse} 2k"]]
        claim = ordered(where, text, theirs, ours.reindex(pair))
        claims.append(confirmed(claim, _found(tests, pair), ["higher"]))

    tests = comparisons.size_tests(found)
    flan = [pair for pair in comparisons.size_pairs(found) if pair[0].startswith("Flan-T5")]
    pair, helps = (flan or [("", "")])[0], task == "style"
    text = f"{setting}, more training rows {'' if helps else 'do not '}raise Flan-T5's ROUGE-L"
    claim = ordered(where, text, paper[["Flan-T5 13k", "Flan-T5 2k"]], ours.reindex(pair))
    claim = confirmed(claim, _found(tests, pair), ["higher"] if helps else ["lower", "unclear"])
    claims.append(claim._replace(rule=claim.rule + f", of {' against '.join(pair)}" * bool(flan)))

    best = paper.nlargest(2).index
    text = f"{setting}, {best[0]} leads on ROUGE-L, ahead of {best[1]}"
    return [*claims, ordered(where, text, paper[best], ours.reindex(best))]


def constraining(profile: str = "cpu") -> list[Claim]:
    """On PACD, with and without training."""
    run = evaluation.pacd_run(profile)
    how = evaluation.scoring(profile, run.test_rows)
    found = evaluation.constrained(run, evaluation.BEAM_MODEL, how)
    paper = comparisons.constraint_figures(found)
    ours = _values(found, *comparisons.CLOSENESS, *comparisons.SOUNDS)
    trained, both, constrained = paper.index
    changes = {
        (both, trained): "Adding PACD to the trained GPT-2",
        (constrained, trained): "PACD in place of training",
        (constrained, both): "Leaving PACD's GPT-2 untrained",
    }
    claims = _openings(run.model)
    for where, measure in ("Table 12", "rouge_l"), ("Table 13", "ipo"), ("Table 13", "iped"):
        text = f"The {measures.name(measure)} of GPT-2 with PACD"
        claims.append(
            close(where, text, [paper[measure][constrained]], [ours[measure][constrained]])
        )
    for row in comparisons.constraint_claims(
        found, comparisons.constraint_tests(found)
    ).itertuples():
        pair, verb = [row.system, row.against], {"higher": "raises", "lower": "lowers"}[row.paper]
        text = f"{changes[row.system, row.against]} {verb} {measures.name(row.measure)}"
        claim = ordered("§8.1", text, paper[row.measure][pair], ours[row.measure].reindex(pair))
        claims.append(confirmed(claim, row.ours, [row.paper]))
    ratings = evaluation_paper.rated("constrained").overall
    pair = ["GPT-2 with PACD", "GPT-2 13k with PACD"]
    return [*claims, rated("Table 14", "Raters prefer PACD without training", ratings[pair])]


def _openings(model: str) -> list[Claim]:
    topic, pairs = CASES["topic"][0], [sounds.split() for sounds in CASE_SOUNDS]
    texts = [twisters([topic], "pacd", model, {"sounds": pair}).text[0] for pair in pairs]
    return [
        Claim(
            "Table 16",
            f"PACD's twister on /{IPA[first]}\N{NBSP}{IPA[second]}/",
            f"“{' '.join(theirs.split()[:6])} …”",
            f"the first {shared} words agree",
            "10 or more opening words agree",
            shared >= 10,
        )
        for (first, second), theirs, shared in zip(
            pairs, OPENINGS, shared_words(texts), strict=True
        )
    ]
