"""The UCTG paper's claims: its printed numbers, its data, and its conclusions."""

import pandas as pd

from twistlib.complexity import catalogue
from twistlib.complexity.uniformity import correlate, summarise
from twistlib.experiments.claims.rules import Claim
from twistlib.experiments.features import uctg_features
from twistlib.experiments.uctg import uctg_calibrated, uctg_text_profile
from twistlib.experiments.uctg_controls import uctg_same_author
from twistlib.experiments.uctg_published import (
    as_printed,
    printed_correlations,
    printed_pvalues,
    uctg_released_correlations,
    uctg_released_tests,
)

_MODELS = ("GPT2", "GPT2-DF")


def numbers() -> list[Claim]:
    """On the tables, computed again from the authors' own feature files."""
    printed = printed_pvalues()
    tests = printed.merge(uctg_released_tests()[["system", "feature", "p"]])
    links = printed_correlations().merge(uctg_released_correlations())
    agree = {
        ("Tables 1–9", "p-values"): as_printed(tests.p) == tests.p_published,
        ("Table 10", "correlations"): links.r.round(3) == links.r_published,
    }
    claims = [
        Claim(
            where,
            f"The {what} of the released systems",
            f"{len(same)} printed",
            f"{same.sum()} agree",
            "all agree to the last digit",
            same.all(),
        )
        for (where, what), same in agree.items()
    ]
    unreleased = f"{len(printed) - len(tests)} printed"
    return [
        *claims,
        Claim("Tables 1–8", "GPT2-UF's p-values", unreleased, "no files were released"),
    ]


def data() -> list[Claim]:
    """On the released texts."""
    texts = uctg_text_profile()
    prompts, stories = (texts.words[texts.system == system] for system in ("prompt", "Human"))
    rule = "the released files agree"
    rows = {
        "The number of pairs": ("941", str(len(prompts)), len(prompts) == 941),
        "Words in a prompt": ("30 or more", _span(prompts), prompts.min() >= 30),
        "Words in a human continuation": (
            "150 to 300",
            _span(stories),
            stories.between(150, 300).all(),
        ),
    }
    return [Claim("§3.1", claim, a, b, rule, holds) for claim, (a, b, holds) in rows.items()]


def _span(values: pd.Series) -> str:
    return f"{values.min()} to {values.max()}"


def similarity() -> Claim:
    """Whether word familiarity leads the correlations with people, on our features."""
    values = uctg_features().set_index(["system", "row"]).sort_index().astype(float)
    ours = [correlate(values.loc["Human"], values.loc[name]).nlargest(10, "r") for name in _MODELS]
    counts = [(catalogue().family[top.index] == "psycholinguistic").sum() for top in ours]
    return Claim(
        "§5",
        "Models resemble people most in word familiarity",
        "6 or more of each top ten",
        ", ".join(f"{name}: {count}" for name, count in zip(_MODELS, counts, strict=True)),
        "6 or more for both, on our features",
        min(counts) >= 6,
    )


def conclusions(rows: int = 0) -> list[Claim]:
    """The paper's main conclusions and then seven finer ones, under the calibrated protocol.

    The paper's figures are those of its own test on the released files.
    """
    ours, paper = uctg_calibrated(rows), uctg_released_tests()
    prose = (uctg_same_author("onestop", "middle", rows=rows).verdict == "different").sum()

    def count(verdict: str, family: str, *systems: str) -> tuple[str, str, list[int]]:
        """The paper's counts and ours in words, and ours as numbers."""
        tables = (table[table.family == family] if family else table for table in (paper, ours))
        both = [summarise(table, "system").set_index("system")[verdict] for table in tables]
        words = [", ".join(f"{name}: {counts[name]}" for name in systems) for counts in both]
        return words[0], words[1], list(both[1][list(systems)])

    def verdict(system: str, feature: str) -> tuple[str, str, str]:
        theirs, our = (
            t.set_index(["system", "feature"]).loc[system, feature] for t in (paper, ours)
        )
        return f"p = {theirs.p:.2f}", f"effect {our.effect:+.2f}: {our.verdict}", our.verdict

    everyone = "Human", *_MODELS
    uniform = summarise(ours, "system").set_index("system").uniform
    claims = [
        (
            "§7",
            "GPT-2 does not keep its prompt's complexity: features that differ",
            count("different", "", "GPT2"),
            f"more than are uniform ({uniform.GPT2}), and than differ within an article ({prose})",
            lambda n: n[0] > max(uniform.GPT2, prose),
        ),
        (
            "§7",
            "Fine-tuning on stories does not cure it: features that differ",
            count("different", "", "GPT2-DF"),
            f"more than are uniform ({uniform['GPT2-DF']})",
            lambda n: n[0] > uniform["GPT2-DF"],
        ),
        (
            "§4.1",
            "People and models alike differ in the 8 shallow features",
            count("different", "shallow", *everyone),
            "over half differ for each",
            lambda n: min(n) > 4,
        ),
        (
            "§4.2",
            "GPT2 may keep the Flesch-Kincaid grade",
            verdict("GPT2", "flesch_kincaid_grade"),
            "it is not found different",
            lambda found: found != "different",
        ),
        (
            "§4.3",
            "GPT2-DF keeps the most part-of-speech features",
            count("uniform", "pos", *everyone),
            "its count is the highest",
            lambda n: n[2] > max(n[:2]),
        ),
        (
            "§4.4",
            "People keep the Uber index of lexical diversity",
            verdict("Human", "uber_index"),
            "it is found uniform",
            lambda found: found == "uniform",
        ),
        (
            "§4.6",
            "GPT2 keeps more phrasal features than GPT2-DF",
            count("uniform", "phrasal", *_MODELS),
            "its count is the higher",
            lambda n: n[0] > n[1],
        ),
        (
            "§4.7",
            "Only people keep any of the 4 syntax-tree features",
            count("uniform", "tree", *everyone),
            "people keep some, and the models none",
            lambda n: n[0] > 0 == sum(n[1:]),
        ),
        (
            "§4.8",
            "GPT2 differs in all 26 word-familiarity features",
            count("different", "psycholinguistic", "GPT2"),
            "all differ",
            lambda n: n[0] == 26,
        ),
    ]
    return [
        Claim(where, claim, theirs, our, rule, test(found))
        for where, claim, (theirs, our, found), rule, test in claims
    ]
