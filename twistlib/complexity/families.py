"""The nine families of features: their catalogue, and choosing among them."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

import pandas as pd

from twistlib.errors import InputError, check_choice

Names = str | Iterable[str] | None

FAMILIES = (
    "shallow",
    "formula",
    "pos",
    "type_token",
    "lexical_variation",
    "tree",
    "phrasal",
    "psycholinguistic",
    "discourse",
)


def catalogue() -> pd.DataFrame:
    """List the 160 features.

    Returns:
        A row for each feature, indexed by its name, with its `family`, its `formula` in words and
        the `source` of that formula. `paper_label` and `table` say where the UCTG paper prints it,
        and `lingfeat_code` is its name in LingFeat, the program that the paper used.

    Example:
        >>> catalogue().formula["words_per_sentence"]
        'words / sentences'
    """
    return _catalogue().copy()


@cache
def _catalogue() -> pd.DataFrame:
    with files("twistlib.complexity").joinpath("catalogue.csv").open("rb") as listing:
        return pd.read_csv(listing, index_col="feature")


def select(families: Names = None, names: Names = None) -> list[str]:
    """The features of these families, then those named. Without either, all of them."""
    table = _catalogue()
    if families is None and names is None:
        return list(table.index)
    families, names = as_names(families, "families"), as_names(names, "names")
    for family in families:
        check_choice("family", family, FAMILIES)
    for name in names:
        if name not in table.index:
            nearest = ", ".join(get_close_matches(name, table.index, cutoff=0))
            raise InputError(f"unknown feature {name!r}; the nearest in the catalogue: {nearest}")
    return list(dict.fromkeys([*table.index[table.family.isin(families)], *names]))


def as_names(given: Names, argument: str) -> list[str]:
    """One name or several, as a list."""
    if given is None:
        return []
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in listed):
        raise InputError(f"{argument} must be a name or a list of names, not {given!r:.60}")
    return listed
