"""Train & Constrain's claims on sounds, metrics and its data set: sections 2, 4 and 5.3."""

import pandas as pd

from twistlib import lister
from twistlib.datasets import PROJECT_DATA
from twistlib.experiments import evaluation_paper
from twistlib.experiments.claims.rules import NEAR_ZERO, Claim, close, ordered, rated
from twistlib.experiments.lister import lister_outcomes
from twistlib.experiments.metrics import score_brown
from twistlib.lister.filters import FILTERS
from twistlib.lister.loading import OPEN_SET
from twistlib.metrics.scoring import PHONETIC
from twistlib.phonology import IPA, nearest

PAIRS = ("P B", "N M", "F V", "D T", "R W")  # in sections 4.5, 7.2 and 9.2


def _printed(name: str, index: str) -> pd.DataFrame:
    return pd.read_csv(PROJECT_DATA / "papers" / f"{name}.csv", index_col=index)


def paper_pairs() -> Claim:
    """Whether the pairs of sounds in the paper's examples are nearest neighbours."""
    theirs = dict(map(str.split, PAIRS))
    ours = {sound: nearest(sound) for sound in theirs}
    shown = (
        ", ".join(f"/{IPA[a]}\N{NBSP}{IPA[b]}/" for a, b in pairs.items())
        for pairs in (theirs, ours)
    )
    claim = "The sounds of its examples are nearest neighbours"
    return Claim(
        "§4.5, 7.2, 9.2", claim, next(shown), next(shown), "all five agree", ours == theirs
    )


def measures() -> list[Claim]:
    """On the distances between sounds, and the metrics' values on ordinary prose."""
    paper = evaluation_paper.printed(7).loc["Brown Corpus Prose"]
    ours = score_brown(602).mean()
    rows = {
        "Init-PO, PO, iPED and oPED on the Brown corpus": list(PHONETIC),
        "Dale-Chall, Flesch-Kincaid, fog and ARI on the Brown corpus": [
            "dale_chall",
            "flesch_kincaid_grade",
            "gunning_fog",
            "ari",
        ],
    }
    brown = [close("Table 7", claim, paper[names], ours[names]) for claim, names in rows.items()]
    return [paper_pairs(), *brown]


def data_set() -> list[Claim]:
    """On TwisterLister, with our open set in the place of TwistList 2.0."""
    outcomes = lister_outcomes(OPEN_SET / "banks.csv", OPEN_SET / "answers.jsonl", 0)
    paper, ours = _printed("lister-funnel", "stage").rows, lister.funnel(outcomes).dropped
    theirs, lost = paper / paper["generated"], ours / len(outcomes)
    most, distance = theirs[list(FILTERS)].idxmax(), "phonemic distance"
    lengths = {
        f"Prompt {prompt}": lister.statistics(rows)["twister words"]
        for prompt, rows in lister.open_set().groupby("prompt")
    }
    prompts = ["Prompt B", "Prompt A"]
    return [
        close("§4.3", "The share that passes the filters", [theirs["kept"]], [1 - lost.sum()]),
        Claim(
            "§4.3",
            f"The {most} filter drops most",
            f"{theirs[most]:.0%} of the rows",
            f"{lost[most]:.0%}",
            "no filter drops more",
            lost.idxmax() == most,
        ),
        Claim(
            "§4.3",
            "The filter on phonemic distance is idle",
            f"{paper[distance]} of {paper['generated']:,}",
            f"{ours[distance]} of {len(outcomes):,}",
            "it drops under 0.1%",
            lost[distance] < 0.001,
        ),
        ordered(
            "Table 4",
            "Prompt B gives more words than prompt A",
            _printed("lister-table4", "statistic").loc["twister words", prompts],
            map(lengths.__getitem__, prompts),
        ),
        *_correlations(lister.kept(outcomes)),
        rated("Table 3", "Raters find the set good, out of 5", evaluation_paper.printed(3).overall),
    ]


def _correlations(twisters: pd.DataFrame) -> list[Claim]:
    ours = twisters[list(PHONETIC)].corr("spearman")
    names = {"iped": "iPED and Init-PO", "po": "oPED and PO"}
    return [
        Claim(
            "§5.3",
            f"{names[str(first)]} hardly correlate",
            f"ρ = {paper:.2f}",
            f"ρ = {ours[first][second]:.2f}",
            f"ρ is within {NEAR_ZERO} of 0",
            abs(ours[first][second]) < NEAR_ZERO,
        )
        for first, second, paper in _printed("tc-correlations", "first").itertuples()
    ]
