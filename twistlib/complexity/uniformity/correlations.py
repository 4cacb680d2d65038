"""Section 5 of the paper: on which features does a system move with people?"""

import numpy as np
import pandas as pd

from twistlib.complexity.extraction import OwnFeatures
from twistlib.complexity.families import Names
from twistlib.complexity.uniformity.pairs import Systems, filled, measure, pair, stack
from twistlib.text import Texts


def similarity(
    references: Texts,
    continuations: Systems,
    *,
    families: Names = None,
    names: Names = None,
    extra: OwnFeatures | None = None,
    workers: int | None = None,
) -> pd.DataFrame:
    """Correlate each system with human continuations of the same prompts, feature by feature.

    Args:
        references: A human continuation of each prompt.
        continuations: Those of a system, in the same order, or a dict or DataFrame of several.
        families: Only these families of features, as in `features`.
        names: Only these features, as in `features`.
        extra: Your own features, as in `features`.
        workers: The number of processes, as in `features`.

    Returns:
        A row for each `system` and `feature`, with its `family`, and Pearson's `r` over `n` pairs.

    Example:
        >>> people, model = ["Go.", "We go.", "We all go."], ["Run.", "I run.", "Now I run."]
        >>> similarity(people, model, names="words_per_sentence").r.round(2).tolist()
        [1.0]
    """
    given = pair(references, continuations, "reference")
    pairs = {system: filled(table) for system, table in given.items()}
    values = measure(pairs, families=families, names=names, extra=extra, workers=workers)
    result = stack(
        {
            system: correlate(values.loc[table.prompt], values.loc[table.continuation])
            for system, table in pairs.items()
        }
    )
    result.attrs = values.attrs
    return result


def correlate(references: pd.DataFrame, continuations: pd.DataFrame) -> pd.DataFrame:
    """Correlate two tables of features, whose rows are paired by position.

    Args:
        references: The `features` of one set of texts.
        continuations: The same features of another.

    Returns:
        A row for each feature: Pearson's `r` over the `n` rows where both are defined. It is NaN
        for fewer than three rows, or if one side never varies.

    Example:
        >>> table = pd.DataFrame({"grade": [1.0, 2.0, 4.0]})
        >>> correlate(table, -table).r.round(2).tolist()
        [-1.0]
    """
    first, second = references.reset_index(drop=True), continuations.reset_index(drop=True)
    both = np.isfinite(first) & np.isfinite(second)
    first, second = first.where(both), second.where(both)
    varies = (both.sum() > 2) & (first.max() > first.min()) & (second.max() > second.min())
    r = first.loc[:, varies].corrwith(second.loc[:, varies]).astype(float)
    table = pd.DataFrame({"r": r, "n": both.sum()}, index=references.columns)
    return table.rename_axis("feature")
