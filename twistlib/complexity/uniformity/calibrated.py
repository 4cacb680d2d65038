"""The calibrated protocol's statistics: a paired test over prompts, and one of equivalence."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
lazy from scipy.special import ndtri
lazy from statsmodels.stats.weightstats import DescrStatsW

from twistlib.complexity.uniformity.reports import ESTIMATES, verdicts
from twistlib.metrics.corrections import adjusted

MARGIN = 0.3  # standard deviations; for the reading grade of a 40-word window, about one year
FEWEST_PROMPTS = 10


def paired_test(
    prompts: pd.DataFrame,
    continuations: pd.DataFrame,
    clusters: Iterable[Hashable],
    margin: float = 0.3,
) -> pd.DataFrame:
    """Compare two tables of features row by row, as the calibrated protocol does.

    Values become normal scores of their ranks over both sides, so that no outlier decides a test.
    The differences are averaged within each cluster, and a t-test is made on those averages.

    Args:
        prompts: The `features` of the prompts.
        continuations: The `features` of the continuations, in the same order.
        clusters: A label for each row, the same for rows that share a prompt.
        margin: The largest effect that is uniform, in standard deviations.

    Returns:
        A row for each feature, with nothing yet corrected. `prompt_mean` and `continuation_mean`
        are in its own units. `effect` is the mean difference in standard deviations, with its 95%
        interval from `low` to `high`. `p` tests that it is 0, and `p_equivalence` that it is
        outside the `margin`. A pair that is undefined on either side is left out: `n` pairs
        remain, from so many distinct `prompts`.

    Example:
        >>> before = pd.DataFrame({"grade": [1, 2, 3, 4]})
        >>> paired_test(before, before + 1, clusters="aabc").prompts.tolist()
        [3]
    """
    codes = pd.Series(list(clusters)).factorize()[0]
    rows = {
        name: _paired(np.array([prompts[name], continuations[name]], float), codes, margin)
        for name in prompts
    }
    columns = [*ESTIMATES, "p_equivalence", "n", "prompts"]
    table = pd.DataFrame(rows.values(), index=list(rows), columns=columns)
    return table.rename_axis("feature").assign(margin=margin)


def _paired(values: np.ndarray, clusters: np.ndarray, margin: float) -> dict[str, float]:
    defined = np.isfinite(values).all(axis=0)
    _, cluster, sizes = np.unique(clusters[defined], return_inverse=True, return_counts=True)
    values, weights = values[:, defined], 1 / sizes[cluster]
    known: dict[str, float] = {"n": len(cluster), "prompts": len(sizes)}
    if len(sizes):
        known["prompt_mean"], known["continuation_mean"] = np.average(values, 1, weights)
    if len(sizes) < 2 or not np.ptp(values):
        return known
    before, after = normal_scores(values.ravel(), np.tile(weights, 2)).reshape(2, -1)
    return known | _t_tests(np.bincount(cluster, weights * (after - before)), margin)


def normal_scores(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Van der Waerden's scores of weighted values, scaled to a standard deviation of 1."""
    rank = np.unique(values, return_inverse=True)[1]
    share = np.bincount(rank, weights) / weights.sum()
    scores = ndtri(share.cumsum() - share / 2)
    scores -= share @ scores
    return scores[rank] / np.sqrt(share @ scores**2)


def _t_tests(differences: np.ndarray, margin: float) -> dict[str, float]:
    """Both tests. Differences that barely vary would make either too sure, so each has a floor."""
    sample = DescrStatsW(differences)
    with np.errstate(divide="ignore", invalid="ignore"):
        p, p_equivalence = sample.ttest_mean()[1], sample.ttost_mean(-margin, margin)[0]
    low, high = sample.tconfint_mean()
    same_sign = min(1.0, 2.0 ** (1 - np.count_nonzero(differences)))  # the odds, by chance alone
    # A few prompts that differ by 2 standard deviations could fill the margin, and all be missed.
    all_missed = max(0.0, 1 - margin / 2) ** len(differences)
    return {
        "effect": sample.mean,
        "low": low,
        "high": high,
        "p": np.fmax(p, same_sign),
        "p_equivalence": np.fmax(p_equivalence, all_missed),
    }


def calibrated_verdicts(tests: pd.DataFrame, alpha: float = 0.05) -> pd.DataFrame:
    """Correct paired tests for their number, and give each a verdict.

    Holm's method keeps the chance of any false "different" within `alpha`. Benjamini and
    Hochberg's keeps the expected share of false ones among the "uniform" within it.

    Args:
        tests: What `paired_test` returned, for one system or for several together.
        alpha: The level of significance.

    Returns:
        The tests with `p_equivalence` corrected, and with `p_adjusted` and `verdict`. A difference
        that is significant, yet shown to lie inside the margin, is "uniform". With fewer than 10
        distinct prompts, the verdict is "inconclusive".

    Example:
        >>> tests = pd.DataFrame({"p": [0.001, 0.4], "p_equivalence": [0.9, 0.001], "prompts": 50})
        >>> calibrated_verdicts(tests).verdict.tolist()
        ['different', 'uniform']
    """
    p, p_equivalence = adjusted(tests.p, "holm"), adjusted(tests.p_equivalence, "fdr_bh")
    enough = tests.prompts.to_numpy() >= FEWEST_PROMPTS
    verdict = verdicts(enough & (p < alpha), enough & (p_equivalence < alpha))
    return tests.assign(p_adjusted=p, p_equivalence=p_equivalence, verdict=verdict)
