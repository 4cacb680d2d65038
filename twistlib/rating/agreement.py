"""Mean ratings, and how far the raters agree."""

from collections.abc import Iterable
from math import inf, nan

import pandas as pd
from statsmodels.stats import inter_rater

from twistlib.metrics.evaluation import compare
from twistlib.metrics.resampling import interval

# The upper end of each of Landis and Koch's bands, whose names the paper uses.
_BANDS = {0: "poor", 0.2: "slight", 0.4: "fair", 0.6: "moderate", 0.8: "substantial"}


def fleiss_kappa(ratings: pd.DataFrame) -> float:
    """Fleiss' kappa: 1 when raters always agree, and 0 when they agree as often as by chance.

    Args:
        ratings: A row an item and a column a rater. Kappa needs equally many ratings of each
            item, so only the items with the commonest number count.

    Returns:
        Kappa. It is NaN when no item has two ratings, or when all ratings are the same.

    Example:
        >>> fleiss_kappa(pd.DataFrame({"ann": [1, 5], "bob": [1, 5]}))
        1.0
    """
    given = comparable(ratings).reset_index(drop=True).stack().dropna()
    if given.nunique() < 2:
        return nan
    return float(
        inter_rater.fleiss_kappa(given.groupby(level=0).value_counts().unstack(fill_value=0))
    )


def comparable(ratings: pd.DataFrame) -> pd.DataFrame:
    """The items with the commonest number of ratings, of two or more; in a tie, the larger."""
    counts = ratings.count(axis=1)
    return ratings[counts == counts[counts > 1].mode().max()]


def summarise_ratings(ratings: pd.DataFrame, by_system: bool = True) -> pd.DataFrame:
    """The mean rating of each system on each criterion, and how far the raters agree.

    Args:
        ratings: What `read_ratings` returned.
        by_system: If False, all systems are pooled.

    Returns:
        A row for each system and criterion: the `mean` over items, its 95% bootstrap interval from
        `low` to `high`, the number of rated `items`, Fleiss' `kappa`, the `kappa_items` behind it,
        and `agreement`, kappa in a word such as "fair".

    Example:
        >>> summarise_ratings(read_ratings("study/sheets", "study/key.csv"))
    """
    groups = ratings.groupby(["system", "criterion"] if by_system else "criterion", sort=False)
    table = pd.DataFrame([_summary(group) for _, group in groups], index=groups.size().index)
    bands = pd.cut(table.kappa, [-inf, *_BANDS, inf], labels=[*_BANDS.values(), "almost perfect"])
    return table.assign(agreement=bands.astype(str))


def compare_ratings(
    ratings: pd.DataFrame, pairs: Iterable[tuple[str, str]], criteria: Iterable[str] | None = None
) -> pd.DataFrame:
    """Test pairs of systems against each other, on the inputs that both answered.

    Args:
        ratings: What `read_ratings` returned. Each item counts by its mean rating.
        pairs: The names of two systems, for each comparison.
        criteria: The criteria to test. The default is all of them.

    Returns:
        The table of `twistlib.metrics.compare`: a row for each pair and criterion.

    Example:
        >>> compare_ratings(ratings, [("mine", "baseline")], "overall")
    """
    means = ratings.groupby(["system", "input", "criterion"], sort=False).rating.mean().unstack()
    return compare({name: means.loc[name] for name in ratings.system.unique()}, pairs, criteria)


def _summary(ratings: pd.DataFrame) -> dict[str, float]:
    wide = ratings.pivot(index="item", columns="rater", values="rating")
    means = wide.mean(axis=1).dropna()
    mean, low, high = interval(means)
    return {
        "mean": mean,
        "low": low,
        "high": high,
        "items": len(means),
        "kappa": fleiss_kappa(wide),
        "kappa_items": len(comparable(wide)),
    }
