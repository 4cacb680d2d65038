import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from twistlib import InputError, results
from twistlib.results import in_cache, in_parts, step
from twistlib.results.records import key_of

# A step whose parts log themselves; the part named on the command line kills its own process.
SCRIPT = """
import os, signal, sys
import pandas as pd
from twistlib.results import in_parts, step

def work(numbers):
    if str(numbers[0]) in sys.argv[1:]:
        os.kill(os.getpid(), signal.SIGKILL)
    with open("work.log", "a") as log:
        print(numbers[0], file=log)
    return pd.DataFrame({"square": [number**2 for number in numbers]}, index=numbers)

@step()
def squares(size):
    return in_parts(list(range(size)), work, 2)

print(squares(7).square.tolist())
"""
SQUARES = "[0, 1, 4, 9, 16, 25, 36]\n"


@pytest.fixture
def calls():
    return []


@pytest.fixture
def echo(calls):
    @step()
    def echo(value=1, model=""):
        calls.append(value)
        return pd.DataFrame({"call": [len(calls)]}, index=pd.Index([7], name="row"))

    return echo


def stored():
    return sorted(results.results_folder().glob("*.parquet"))


def test_a_step_runs_once_however_its_arguments_are_passed(echo, calls):
    first = echo()
    for again in echo(1), echo(value=1), echo(model="", value=1):
        pd.testing.assert_frame_equal(again, first)
    assert first.index.name == "row"
    echo(2)
    assert calls == [1, 2]


def test_keys_do_not_change_between_releases(echo):
    echo()
    assert list(map(key_of, stored())) == ["echo-b581bfce08ef23e0"]


def test_the_version_the_files_and_earlier_steps_are_part_of_the_key():
    def table():
        return pd.DataFrame({"a": [1]})

    old, new = step()(table), step(version=2)(table)
    for settings in {}, {"version": 2}, {"files": ["nltk/brown.zip"]}, {"after": [old]}:
        step(**settings)(table)()
    step(after=[new])(table)()
    assert len(stored()) == 5


def test_a_file_is_keyed_by_its_content(echo, calls, tmp_path):
    first, second = tmp_path / "a.csv", tmp_path / "b.csv"
    first.write_text("sea")
    second.write_text("sea")
    assert [echo(first).call.item(), echo(second).call.item()] == [1, 1]
    first.write_text("sun")
    assert echo(first).call.item() == 2
    with pytest.raises(InputError, match=r"no such file: .*c\.csv"):
        echo(tmp_path / "c.csv")


def test_a_model_folder_is_keyed_by_its_content(echo, tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "weights").write_text("1")
    assert echo(model=str(folder)).call.item() == 1
    folder = folder.rename(tmp_path / "moved")
    assert echo(model=str(folder)).call.item() == 1
    (folder / "weights").write_text("2")
    assert echo(model=str(folder)).call.item() == 2


def test_an_adapter_is_keyed_by_its_local_base_too(echo, tmp_path):
    for name in "base", "adapter":
        (tmp_path / name).mkdir()
    settings = {"base_model_name_or_path": str(tmp_path / "base")}
    (tmp_path / "adapter/adapter_config.json").write_text(json.dumps(settings))
    calls = []
    for weights in "112":
        (tmp_path / "base/weights").write_text(weights)
        os.utime(tmp_path / "base/weights", (0, 0))
        calls.append(echo(model=str(tmp_path / "adapter")).call.item())
    assert calls == [1, 1, 2]


def test_a_file_edited_during_a_step_leaves_no_result(tmp_path):
    @step()
    def late(file):
        file.write_text("sun")
        return in_parts([file.read_text()], pd.DataFrame, 1)

    (file := tmp_path / "a.txt").write_text("sea")
    with pytest.raises(InputError, match=r"a\.txt changed while it was in use"):
        late(file)
    assert not list(results.results_folder().glob("**/*.parquet"))


def test_a_table_is_keyed_by_its_content_and_other_objects_are_refused(echo):
    assert [echo(pd.Series([text])).call.item() for text in "aab"] == [1, 1, 2]
    with pytest.raises(InputError, match="cannot be keyed by value, whose type is object"):
        echo(object())


def test_provenance_holds_parameters_versions_and_hardware(echo):
    echo(3, model="llama3:8b")
    provenance = results.read(stored()[0])[1]
    assert provenance["parameters"] == {"value": 3, "model": "llama3:8b"}
    assert provenance["versions"]["pandas"] == pd.__version__
    assert provenance["hardware"]["cores"] == os.cpu_count()
    assert provenance["revisions"] == {}


def test_a_result_belongs_to_the_revision_of_its_hub_model(echo, tmp_path, monkeypatch):
    repository = tmp_path / "hub" / "models--someone--tiny"
    for name, content in {"refs/main": "c0ffee", "snapshots/c0ffee/config.json": "{}"}.items():
        (repository / name).parent.mkdir(parents=True)
        (repository / name).write_text(content)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    echo(model="someone/tiny")
    assert results.read(stored()[0])[1]["revisions"] == {"someone/tiny": "c0ffee"}
    assert echo(model="someone/tiny").call.item() == 1
    (repository / "snapshots/c0ffee").rename(repository / "snapshots/decaf")
    (repository / "refs/main").write_text("decaf")
    assert echo(model="someone/tiny").call.item() == 2


def test_records_are_read_and_never_written(echo, calls, tmp_path, monkeypatch):
    echo(1)
    records = results.results_folder().rename(tmp_path / "records")
    before = {path: path.stat().st_mtime_ns for path in [records, *records.rglob("*")]}
    monkeypatch.setenv("TWISTLIB_RECORDS", str(records))
    results.used.clear()
    echo(1)
    echo(2)
    assert [record["source"] for record in results.used.values()] == ["recorded", "computed"]
    assert before == {path: path.stat().st_mtime_ns for path in [records, *records.rglob("*")]}
    monkeypatch.setenv("TWISTLIB_RECORDS", "")
    echo(1)
    assert calls == [1, 2, 1]


def test_a_failed_write_leaves_no_result(echo, monkeypatch):
    def fill_the_disk(table, path, **options):
        Path(path).write_text("half")
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(pq, "write_table", fill_the_disk)
        echo()
    assert not list(results.results_folder().glob("*echo*"))
    assert echo().call.item() == 2


def test_an_unusable_folder_is_refused_before_any_work(echo, calls, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TWISTLIB_RESULTS", str(tmp_path / "file" / "results"))
    with pytest.raises(InputError, match="set TWISTLIB_RESULTS"):
        echo()
    assert not calls


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:100],
        lambda content: b"",
        lambda content: content[:4] + b"x" * 40 + content[44:],
        lambda content: content.replace(b"call", b"ball"),
    ],
    ids=["cut short", "empty", "overwritten", "relabelled"],
)
def test_a_damaged_result_is_named(echo, damage):
    echo()
    (path,) = stored()
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=f"{path.name} is damaged; delete it"):
        echo()


def test_a_result_under_the_name_of_another_is_named(echo):
    echo(1)
    (first,) = stored()
    echo(2)
    (second,) = set(stored()) - {first}
    second.replace(first)
    with pytest.raises(InputError, match=f"{first.name} holds another result"):
        echo(1)


def test_a_result_of_a_later_format_is_refused(echo, monkeypatch):
    echo()
    monkeypatch.setattr("twistlib.results.storage.FORMAT", 0)
    with pytest.raises(InputError, match="newer twistlib"):
        echo()


def test_a_killed_step_goes_on_from_its_last_part(python, tmp_path):
    assert python("-c", SCRIPT, 4).returncode == -signal.SIGKILL
    assert not stored()
    assert python("-c", SCRIPT).stdout == SQUARES
    assert (tmp_path / "work.log").read_text().split() == ["0", "2", "4", "6"]
    assert not list(results.results_folder().glob("*.parts"))


@pytest.mark.slow
def test_runs_at_the_same_time_share_the_work_and_agree(tmp_path):
    command = [sys.executable, "-c", SCRIPT]
    runs = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) for _ in range(3)]
    assert [run.communicate()[0].decode() for run in runs] == [SQUARES] * 3
    assert (tmp_path / "work.log").read_text().split() == ["0", "2", "4", "6"]


def test_parts_outside_a_step_are_joined_and_not_saved():
    table = pd.DataFrame({"a": range(5)}, index=list("vwxyz"))
    pd.testing.assert_frame_equal(in_parts(table, lambda part: part * 2, 2), table * 2)
    assert not results.results_folder().exists()


def test_a_look_up_table_is_kept_in_the_cache(tmp_path, monkeypatch):
    def clock(unit):
        return pd.DataFrame({"now": [time.perf_counter_ns()]})

    monkeypatch.setenv("TWISTLIB_CACHE", str(tmp_path / "cache"))
    assert in_cache(clock, unit="a").equals(first := in_cache(clock, unit="a"))
    assert not in_cache(clock, unit="b").equals(first)
    assert not stored()
