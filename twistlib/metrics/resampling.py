"""Bootstrap intervals and paired tests for any statistic of a table's rows."""

from collections.abc import Callable
from math import nan

import numpy as np
import pandas as pd
from scipy import stats

from twistlib.errors import InputError

DRAWS = 1_000  # for an interval
SWAPS = 1_999  # for a test

_CELLS = 2_000_000  # resampled at a time

# From values shaped (..., rows, columns) to one number for each of the leading places.
Statistic = Callable[[np.ndarray], np.ndarray]
type Rows = pd.DataFrame | pd.Series


def mean(values: np.ndarray) -> np.ndarray:
    """The mean of the first column."""
    return values[..., 0].mean(-1)


def median(values: np.ndarray) -> np.ndarray:
    """The median of the first column."""
    return np.median(values[..., 0], -1)


def interval(rows: Rows, statistic: Statistic = mean) -> tuple[float, float, float]:
    """A statistic of the rows where it is defined, and its 95% percentile bootstrap interval."""
    values = pd.DataFrame(rows).dropna().to_numpy(float)
    return _bootstrap(lambda places: statistic(values[places]), values)


def paired_test(
    first: Rows, second: Rows, statistic: Statistic = mean, swaps: int = SWAPS
) -> dict[str, float]:
    """How far the first system's statistic exceeds the second's, on the rows that both define.

    Rows are matched by index. The interval resamples pairs; the two-sided `p` comes from swapping
    the systems within pairs at random, and is exact when `swaps` covers every way to do so.
    """
    tables = [pd.DataFrame(rows).dropna() for rows in (first, second)]
    if any(table.index.has_duplicates for table in tables):
        raise InputError("a paired test needs one row for each input, but an index repeats")
    shared = tables[0].index.intersection(tables[1].index)
    size, values = len(shared), np.vstack([table.loc[shared].to_numpy(float) for table in tables])

    def difference(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        return statistic(values[ours]) - statistic(values[theirs])

    gap, low, high = _bootstrap(lambda at: difference(at, at + size), values[:size])
    p = nan
    if size > 1:
        p = stats.permutation_test(
            np.arange(2 * size).reshape(2, size),
            lambda *places, axis: difference(*(at.astype(int, copy=False) for at in places)),
            permutation_type="samples",
            n_resamples=swaps,
            batch=_batch(values),
            rng=0,
        ).pvalue
    return {"difference": gap, "low": low, "high": high, "p": float(p), "pairs": size}


def _bootstrap(of: Callable[..., np.ndarray], values: np.ndarray) -> tuple[float, float, float]:
    places = np.arange(len(values))
    if len(places) < 2:
        return float(of(places)) if len(places) else nan, nan, nan
    low, high = stats.bootstrap(
        [places],
        lambda at, axis: of(at.astype(int, copy=False)),
        n_resamples=DRAWS,
        batch=_batch(values),
        method="percentile",
        rng=0,
    ).confidence_interval
    return float(of(places)), float(low), float(high)


def _batch(values: np.ndarray) -> int:
    return max(1, _CELLS // values.size)
