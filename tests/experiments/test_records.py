import pandas as pd
import pytest

from twistlib import InputError
from twistlib.experiments.records import by_step, provenances, tally
from twistlib.results.storage import write


def test_records_are_added_up_by_step_version_and_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("TWISTLIB_RECORDS", str(tmp_path))
    with pytest.raises(InputError, match="no records"):
        provenances()
    made = [("train", 60, "2.6", None), ("train", 120, "2.7", "A40"), ("score", 30, "2.6", None)]
    for number, (step, seconds, torch, gpu) in enumerate(made):
        provenance = {"step": step, "seconds": seconds, "versions": {"torch": torch}}
        provenance |= {"hardware": {"cpu": "Z80", "cores": 2, "gpu": gpu}, "revisions": {}}
        write(tmp_path / f"{number}.parquet", pd.DataFrame({"n": [1]}), provenance)
    records = provenances()
    assert list(records.machine) == ["2 cores, Z80", "A40", "2 cores, Z80"]
    assert by_step(records).reset_index().values.tolist() == [
        ["train", 2, 3, 2],
        ["score", 1, 0.5, 0.5],
    ]
    versions = tally(records.versions, ["package", "version"])
    assert versions.values.tolist() == [["torch", "2.6", 2], ["torch", "2.7", 1]]
