"""Correcting p-values for the number of tests."""

import numpy as np
import pandas as pd
lazy from statsmodels.stats.multitest import multipletests


def adjusted(p: pd.Series, method: str) -> np.ndarray:
    """The p-values under one of statsmodels' methods. A NaN stays so, and counts as no test."""
    values = p.to_numpy(float, copy=True)
    if (tested := ~np.isnan(values)).any():
        values[tested] = multipletests(values[tested], method=method)[1]
    return values
