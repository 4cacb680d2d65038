"""The report of `make reproduce`: how results computed anew differ from the records."""

import argparse
import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from twistlib.errors import InputError
from twistlib.results.records import key_of
from twistlib.results.storage import read

TOLERANCE = 1e-4  # relative; processors round differently

# The columns that measure the machine, and so never repeat.
TIMING = re.compile(r"seconds|per_second|start_up|speedup|megabytes|memory")


def compare(recorded: pd.DataFrame, computed: pd.DataFrame) -> Iterator[str]:
    """Each way in which two tables differ, timings aside."""
    if list(recorded) != list(computed):
        yield f"columns {list(recorded)} became {list(computed)}"
    if len(recorded) != len(computed):
        yield f"{len(recorded)} rows became {len(computed)}"
    elif not recorded.index.equals(computed.index):
        yield "the rows have other labels"
    else:
        for name in recorded:
            if name in computed and not _is_timing(recorded[name]):
                yield from _changes(recorded[name], computed[name])


def _changes(old: pd.Series, new: pd.Series) -> Iterator[str]:
    """A line on a column that differs, with its worst row if it holds numbers, else its first."""
    if all(column.dtype.kind in "iuf" for column in (old, new)):
        first, second = (column.to_numpy(float, na_value=np.nan) for column in (old, new))
        changed = ~np.isclose(first, second, TOLERANCE * (old.dtype.kind == "f"), 0, True)
        gaps = np.subtract(first, second, np.zeros(len(old)), where=changed)
        which, sizes = "most in", np.nan_to_num(abs(gaps), nan=np.inf)
    else:
        changed = ~np.fromiter(map(_same, old, new, strict=True), bool)
        which, sizes = "first in", changed.astype(float)
    if changed.any():
        at = sizes.argmax()
        yield (
            f"{old.name} differs in {changed.sum()} of {len(old)} rows, {which} row "
            f"{old.index[at]}: {_shown(old.iloc[at])} became {_shown(new.iloc[at])}"
        )


def _shown(value: object) -> str:
    return " ".join(str(value).split())[:100]


def _same(old: object, new: object) -> bool:
    if pd.isna(old) is True or pd.isna(new) is True:
        return pd.isna(old) is pd.isna(new)
    first, second = np.asarray(old), np.asarray(new)
    if first.shape == second.shape and first.dtype.kind == second.dtype.kind == "f":
        return bool(np.allclose(first, second, TOLERANCE, 0, equal_nan=True))
    return np.array_equal(first, second)


def _is_timing(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and bool(TIMING.search(str(column.name)))


def timings(recorded: pd.DataFrame, computed: pd.DataFrame) -> Iterator[str]:
    """How each column of timings compares with its record, row by row."""
    for name, old in recorded.items():
        if _is_timing(old) and name in computed and len(old) == len(computed):
            ratios = computed[name].set_axis(old.index) / old.where(old > 0)
            yield f"{name} is {ratios.min():.2f} to {ratios.max():.2f} times the record's"


def report(records: Path, results: Path, borrowed: Collection[str] = ()) -> Iterator[str]:
    """The lines of a report on two folders of results. The `borrowed` were not to be computed."""
    files = [
        {key_of(path): path for path in sorted(folder.glob("*.parquet"), key=os.path.getmtime)}
        for folder in (records, results)
    ]
    old, new = map(set, files)
    differing: dict[str, list[str]] = {}
    timed: dict[str, list[str]] = {}
    for key in sorted(old & new):
        try:
            pair = [read(paths[key])[0] for paths in files]
        except InputError as error:
            differing[key] = [str(error)]
            continue
        differing[key], timed[key] = list(compare(*pair)), list(timings(*pair))
    missed, taken = old - new - set(borrowed), set(borrowed) - new
    sections: dict[str, Iterable[str]] = {
        "Differences": (f"{key}: {line}" for key in differing for line in differing[key]),
        "Timings and memory, which never repeat": (
            f"{key}: {line}" for key in timed for line in timed[key]
        ),
        "Computed, with no record (as when an earlier result differs)": sorted(new - old),
        "Recorded, but not computed": sorted(missed),
        "Taken from the records": (f"{name}: {count}" for name, count in _by_step(taken).items()),
    }
    for title, lines in sections.items():
        if indented := [f"  {line}" for line in lines]:
            yield from (f"{title}:", *indented, "")
    same = sum(not lines for lines in differing.values())
    yield (
        f"{same} of {len(differing)} results match their records; {len(new - old)} have no record. "
        f"{len(missed)} records were not computed, and {len(taken)} were taken as they are."
    )


def step_of(key: str) -> str:
    """The name of the step whose result has this key."""
    return key.rpartition("-")[0]


def _by_step(keys: Iterable[str]) -> Counter[str]:
    return Counter(map(step_of, sorted(keys)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    parser.add_argument("results", type=Path)
    print(*report(**vars(parser.parse_args())), sep="\n")
