"""The paper's protocol: Welch's t-test for each feature, with Bonferroni over the systems."""

import numpy as np
import pandas as pd
lazy from statsmodels.stats.weightstats import CompareMeans

from twistlib.complexity.uniformity.reports import ESTIMATES, verdicts


def welch_test(prompts: pd.DataFrame, continuations: pd.DataFrame) -> pd.DataFrame:
    """Compare two tables of features as independent samples: a row a feature.

    `effect` is Cohen's d, with Welch's 95% interval from `low` to `high`. Undefined values are
    left out, and `n` is the size of the smaller sample.
    """
    rows = {name: _welch(prompts[name], continuations[name]) for name in prompts}
    table = pd.DataFrame(rows.values(), index=list(rows), columns=[*ESTIMATES, "n"])
    return table.rename_axis("feature")


def _welch(*sides: pd.Series) -> dict[str, float]:
    before, after = (side[np.isfinite(side)].to_numpy(float) for side in sides)
    if (n := min(len(before), len(after))) < 2:
        return {"n": n}
    known = {"prompt_mean": before.mean(), "continuation_mean": after.mean(), "n": n}
    if not np.ptp(before) and not np.ptp(after):
        return known
    spread = np.sqrt((before.var(ddof=1) + after.var(ddof=1)) / 2)
    means = CompareMeans.from_data(after / spread, before / spread)
    low, high = means.tconfint_diff(usevar="unequal")
    p = means.ttest_ind(usevar="unequal")[1]
    return known | {"effect": means.d1.mean - means.d2.mean, "low": low, "high": high, "p": p}


def paper_verdicts(tests: pd.DataFrame, comparisons: int, alpha: float = 0.05) -> pd.DataFrame:
    """Add `p_adjusted` and `verdict`. As in the paper, what is not significant is `uniform`."""
    adjusted = (tests.p * comparisons).clip(upper=1)
    return tests.assign(p_adjusted=adjusted, verdict=verdicts(adjusted < alpha, adjusted >= alpha))
