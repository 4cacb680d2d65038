"""What the book's records say of how they were made."""

import pandas as pd

from twistlib import results
from twistlib.errors import InputError


def provenances() -> pd.DataFrame:
    """A row a record: its `step`, `seconds`, `machine`, `versions`, `revisions` and `megabytes`."""
    folder = results.records_folder()
    if not (paths := sorted(folder.glob("*.parquet")) if folder else []):
        raise InputError("there are no records: TWISTLIB_RECORDS is empty or names an empty folder")
    table = pd.DataFrame(results.read(path)[1] for path in paths)
    return table[["step", "seconds", "versions", "revisions"]].assign(
        machine=table.hardware.map(lambda on: on["gpu"] or "{cores} cores, {cpu}".format(**on)),
        megabytes=[path.stat().st_size / 1e6 for path in paths],
    )


def tally(column: pd.Series, names: list[str]) -> pd.DataFrame:
    """For a column of dicts, how many `records` have each key with each value."""
    pairs = pd.DataFrame([pair for entry in column for pair in entry.items()], columns=names)
    return pairs.groupby(names).size().reset_index(name="records")


def by_step(table: pd.DataFrame) -> pd.DataFrame:
    """Each step's `records`, their `minutes` in all and the `longest`, costliest first."""
    minutes = (table.seconds / 60).groupby(table.step)
    totals = minutes.agg(records="size", minutes="sum", longest="max")
    return totals.sort_values("minutes", ascending=False)
