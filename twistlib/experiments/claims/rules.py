"""A claim, and the rules that several claims are judged by."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

VERDICTS = ("reproduced", "differs", "not run")

TOLERANCE = 0.15  # of the paper's figure
NEAR_ZERO = 0.2  # for a correlation


class Claim(NamedTuple):
    """What a paper says and where, its figure and ours, and whether the rule is met, if tried."""

    where: str
    claim: str
    paper: str
    ours: str
    rule: str = ""
    holds: bool | None = None

    @property
    def verdict(self) -> str:
        return VERDICTS[2 if self.holds is None else 0 if self.holds else 1]


def as_table(claims: Iterable[Claim]) -> pd.DataFrame:
    """A row for each claim: `claim`, `where`, `paper`, `ours`, `rule` and `verdict`."""
    columns = ["claim", "where", "paper", "ours", "rule", "verdict"]
    return pd.DataFrame(
        [[getattr(claim, column) for column in columns] for claim in claims], columns=columns
    )


def figures(values: Iterable[float], between: str = ", ") -> str:
    """Numbers to three significant digits."""
    return between.join(f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" for value in values)


def close(where: str, claim: str, paper: Iterable[float], ours: Iterable[float]) -> Claim:
    """Holds if each of our figures is within `TOLERANCE` of the paper's."""
    paper, ours = list(paper), list(ours)
    holds = all(abs(our / their - 1) <= TOLERANCE for our, their in zip(ours, paper, strict=True))
    rule = f"{'each is ' * (len(paper) > 1)}within {TOLERANCE:.0%} of the paper's"
    return Claim(where, claim, figures(paper), figures(ours), rule, holds)


def ordered(where: str, claim: str, paper: Iterable[float], ours: Iterable[float]) -> Claim:
    """Holds if our two figures are in the order of the paper's two. Not run if one is NaN."""
    (first, second), (our_first, our_second) = paper, ours
    theirs, rule = figures((first, second), " against "), "the two are in the paper's order"
    if pd.isna([our_first, our_second]).any():
        return Claim(where, claim, theirs, "a run is missing", rule)
    holds = (our_first - our_second) * (first - second) > 0
    return Claim(where, claim, theirs, figures((our_first, our_second), " against "), rule, holds)


def confirmed(claim: Claim, found: str, wanted: Iterable[str]) -> Claim:
    """A claim from `ordered`, judged by a paired test: it must have `found` what is `wanted`."""
    wanted = list(wanted)
    claim = claim._replace(rule=f"the chapter's paired test says {' or '.join(wanted)}")
    if claim.holds is None:
        return claim
    return claim._replace(ours=f"{claim.ours}: {found}", holds=found in wanted)


def rated(where: str, claim: str, paper: Iterable[float], between: str = " against ") -> Claim:
    """A claim that rests on the paper's raters."""
    return Claim(where, claim, figures(paper, between), "no people have rated ours")
