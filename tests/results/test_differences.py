import numpy as np
import pandas as pd
import pytest

from twistlib.results.differences import compare, report
from twistlib.results.storage import write

TABLE = pd.DataFrame(
    {"text": ["a", None], "p": [1e-20, np.nan], "sounds": [np.array(["S"]), np.array(["B", "P"])]}
)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (TABLE.assign(p=[1.00001e-20, np.nan]), []),
        (TABLE.assign(p=[2e-20, 0]), ["p differs in 2 of 2 rows, most in row 1: nan became 0.0"]),
        (
            TABLE.assign(text=["b", None]),
            ["text differs in 1 of 2 rows, first in row 0: a became b"],
        ),
        (TABLE.head(1), ["2 rows became 1"]),
        (TABLE.set_axis([5, 6]), ["the rows have other labels"]),
        (TABLE[["p"]], ["columns ['text', 'p', 'sounds'] became ['p']"]),
    ],
)
def test_each_difference_is_reported_and_rounding_is_not(other, expected):
    assert list(compare(TABLE, other)) == expected


def test_whole_numbers_must_be_equal_and_a_new_column_hides_no_difference():
    old, new = pd.DataFrame({"n": [10**6, 5]}), pd.DataFrame({"n": [10**6 + 1, 5], "m": 0})
    assert list(compare(old, new))[1:] == [
        "n differs in 1 of 2 rows, most in row 0: 1000000 became 1000001"
    ]


def test_the_report_covers_both_folders_and_keeps_timings_apart(tmp_path):
    names = "old/same new/same old/changed old/unused new/extra old/long old/torn new/torn"
    for name in names.split():
        write(tmp_path / f"{name}-1.parquet", TABLE.assign(seconds=[2, 4]), {})
    write(tmp_path / "new/same-1.parquet", TABLE.assign(seconds=[1.0, 6.0]), {})
    write(tmp_path / "new/changed-1.parquet", TABLE.head(1).assign(seconds=2), {})
    (torn := tmp_path / "new/torn-1.parquet").write_bytes(b"PAR1")
    assert list(filter(None, report(tmp_path / "old", tmp_path / "new", ["long-1"]))) == [
        "Differences:",
        "  changed-1: 2 rows became 1",
        f"  torn-1: the result {torn} is damaged; delete it to compute it again",
        "Timings and memory, which never repeat:",
        "  same-1: seconds is 0.50 to 1.50 times the record's",
        "Computed, with no record (as when an earlier result differs):",
        "  extra-1",
        "Recorded, but not computed:",
        "  unused-1",
        "Taken from the records:",
        "  long: 1",
        "1 of 3 results match their records; 1 have no record. "
        "1 records were not computed, and 1 were taken as they are.",
    ]
