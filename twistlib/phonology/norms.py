"""Word norms: the age at which a word is learnt, and how often it is said in films."""

from functools import cache

import pandas as pd

from twistlib import datasets
from twistlib.errors import MissingData

KUPERMAN = "norms/AoAKuperman.csv"
SUBTLEX = "norms/SUBTLEXus.csv"
FILES = (KUPERMAN, SUBTLEX)

# For each file, its column of words, and our names for its columns of ratings.
_WORDS = {KUPERMAN: "Word", SUBTLEX: "Word_lowercased"}
COLUMNS = {
    KUPERMAN: {
        "AoA_Kup": "aoa_kuperman",
        "AoA_Kup_lem": "aoa_kuperman_lemma",
        "AoA_Bird_lem": "aoa_bird",
        "AoA_Bristol_lem": "aoa_bristol",
        "AoA_Cort_lem": "aoa_cortese_khanna",
    },
    SUBTLEX: {
        "FREQcount": "subtlex_frequency",
        "CDcount": "subtlex_films",
        "FREQlow": "subtlex_lowercase_frequency",
        "Cdlow": "subtlex_lowercase_films",
        "SUBTLWF": "subtlex_per_million",
        "Lg10WF": "subtlex_log_frequency",
        "SUBTLCD": "subtlex_percent_films",
        "Lg10CD": "subtlex_log_films",
    },
}

_failed_downloads: dict[str, str] = {}


def ratings(file: str) -> pd.DataFrame:
    """The ratings in `KUPERMAN` or `SUBTLEX` by lower-case word; NaN where there is none.

    Raises `MissingData` if the file cannot be had. A process tries each download once.
    """
    if not datasets.at_hand(file):
        if file not in _failed_downloads:
            try:
                datasets.fetch(file)
            except MissingData as error:
                _failed_downloads[file] = str(error)
        if file in _failed_downloads:
            raise MissingData(_failed_downloads[file])
    return _read(file)


@cache
def _read(file: str) -> pd.DataFrame:
    names = COLUMNS[file]
    unrated = {column: ["none", "NA", ""] for column in names}  # "none" and "null" are words too
    table = pd.read_csv(datasets.fetch(file), keep_default_na=False, na_values=unrated)
    table.index = pd.Index(table[_WORDS[file]].str.lower(), dtype=object, name="word")
    if file == KUPERMAN:  # few inflected forms were rated; the others take their lemma's age
        table["AoA_Kup"] = table.AoA_Kup.fillna(table.AoA_Kup_lem)
    return table.loc[~table.index.duplicated(), list(names)].rename(columns=names).astype(float)


def age_of_acquisition() -> dict[str, float]:
    """Kuperman's age in years for each lower-case word form, or else that of its lemma."""
    return ratings(KUPERMAN).aoa_kuperman.dropna().to_dict()
