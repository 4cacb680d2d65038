"""The paper's protocol: Welch's t-test for each feature, with Bonferroni over the systems."""

import numpy as np
import pandas as pd
lazy from statsmodels.stats.weightstats import CompareMeans

from twistlib.complexity.uniformity.reports import ESTIMATES, verdicts


def welch_test(prompts: pd.DataFrame, continuations: pd.DataFrame) -> pd.DataFrame:
    """Compare two tables of features as independent samples, by Welch's t-test.

    Args:
        prompts: The `features` of the prompts.
        continuations: The same features of the continuations.

    Returns:
        A row for each feature, with its `prompt_mean` and `continuation_mean`. `effect` is their
        difference in standard deviations (Cohen's d), with its 95% interval from `low` to `high`,
        and `p` is uncorrected. Undefined values are left out; `n` counts the smaller sample.

    Example:
        >>> before = pd.DataFrame({"grade": [1, 2, 3]})
        >>> welch_test(before, before + 2).effect.tolist()
        [2.0]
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
    """Apply Bonferroni's correction, and give each test the paper's verdict.

    Args:
        tests: A table with a column `p`, such as that of `welch_test`.
        comparisons: What each p-value is multiplied by. The paper uses 4, its number of systems.
        alpha: The level of significance.

    Returns:
        The tests with `p_adjusted` and `verdict`: "different" if significant, "uniform" if not, and
        "inconclusive" if `p` is undefined.

    Example:
        >>> paper_verdicts(pd.DataFrame({"p": [0.01, 0.02]}), 4).verdict.tolist()
        ['different', 'uniform']
    """
    adjusted = (tests.p * comparisons).clip(upper=1)
    return tests.assign(p_adjusted=adjusted, verdict=verdicts(adjusted < alpha, adjusted >= alpha))
