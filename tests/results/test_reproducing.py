from argparse import Namespace

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from twistlib import InputError, results
from twistlib.results.renewing import renew
from twistlib.results.reproducing import borrowed, reproduce

pytestmark = pytest.mark.slow

# A book in small.
STEPS = """
import pandas as pd
from twistlib.results import step

def table(name, value):
    with open("work.log", "a") as log:
        print(name, file=log)
    return pd.DataFrame({"value": [value]})

@step()
def curve(size):
    return table(f"curve{size}", size)

@step(after=[curve])
def outputs(size, rows=3):
    return table(f"outputs{size}", curve(size).value[0] * FACTOR)

@step()
def scores(value):
    return table(f"scores{value}", value)
"""
CHAPTER = """
for size in 1, 2:
    scores(int(outputs(size).value[0]))
"""


@pytest.fixture
def book(tmp_path, monkeypatch):
    """The options of a run, and the records of the runs of size 1 and 2."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TWISTLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TWISTLIB_RESULTS", str(tmp_path / "records"))
    exec(STEPS + "for size in 1, 2: scores(int(outputs(size).value[0]))", {"FACTOR": 10})
    (tmp_path / "work.log").unlink()
    folders = {"records": tmp_path / "records", "build": tmp_path / "build"}
    return Namespace(**folders, chapters=[], jobs=2, borrow=[], exceptions=[], plan=False)


def add_chapter(book, name, code):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    chapter = new_notebook(cells=[new_code_cell(code)], metadata={"kernelspec": kernel})
    book.chapters.append(book.records.with_name(f"{name}.ipynb"))
    nbformat.write(chapter, book.chapters[-1])


def key_of(step, size):
    records = pd.DataFrame(results.used).T
    return records.index[(records.step == step) & (records.parameters.str["size"] == size)].item()


def test_one_run_is_made_again_and_a_failure_hides_and_loses_nothing(book, tmp_path, capsys):
    add_chapter(book, "broken", "1 / 0")
    add_chapter(book, "runs", f"FACTOR = 11\n{STEPS}{CHAPTER}")
    book.borrow, book.exceptions = ["curve"], [key_of("curve", 2)]
    with pytest.raises(InputError, match=r"^broken failed"):
        reproduce(book)
    work = ["scores10", "curve2", "outputs2", "scores22"]
    assert (tmp_path / "work.log").read_text().split() == work
    assert "ZeroDivisionError" in (book.build / "reproducing/broken.log").read_text()
    assert "20 became 22" in capsys.readouterr().out

    del book.chapters[0]
    reproduce(book)
    assert (tmp_path / "work.log").read_text().split() == work
    assert not (book.build / "reproducing").exists()
    assert (book.build / "reproduced/report.txt").read_text().splitlines()[-1] == (
        "2 of 3 results match their records; 1 have no record. "
        "1 records were not computed, and 2 were taken as they are."
    )


def test_the_plan_lists_each_record_and_runs_nothing(book, capsys):
    book.borrow, book.plan = ["outputs"], True
    reproduce(book)
    *lines, total = capsys.readouterr().out.splitlines()
    assert [line.split()[0] for line in lines] == ["compute"] * 2 + ["borrow"] * 2 + ["compute"] * 2
    assert total.startswith("To compute: 4 results") and not book.build.exists()


def test_only_what_was_made_from_a_borrowed_record_goes_with_it():
    after = {"tune": {"after": {}}}
    records = {
        "tune-1": {"parameters": {"tuning": "a"}, "after": {}},
        "write-1": {"parameters": {"tuning": "a", "words": 9}, "after": after},
        "write-2": {"parameters": {"tuning": None, "words": 9}, "after": after},
        "judge-1": {"parameters": {"tuning": "a"}, "after": {"write": {"after": after}}},
        "other-1": {"parameters": {"tuning": "a"}, "after": {}},
    }
    assert borrowed(records, ["tune"], []) == {"tune-1", "write-1", "judge-1"}
    with pytest.raises(InputError, match="unknown step 'tuen'; choose from judge, other, tune"):
        borrowed(records, ["tuen"], [])
    with pytest.raises(InputError, match="unknown borrowed record 'write-1'; choose from tune-1"):
        borrowed(records, ["tune"], ["write-1"])


def test_after_renewal_a_refactored_chapter_computes_nothing(book, tmp_path, monkeypatch):
    refactored = STEPS.replace("curve(size).value[0] * FACTOR", "10 * curve(size).value[0]")
    add_chapter(book, "runs", refactored + CHAPTER)
    assert renew(book.chapters, book.records) == [*sorted(book.records.glob("curve-*"))]
    monkeypatch.setenv("TWISTLIB_RECORDS", str(book.records))
    monkeypatch.setenv("TWISTLIB_RESULTS", str(tmp_path / "own"))
    exec(refactored + CHAPTER, {})
    assert not (tmp_path / "work.log").exists()

    next(book.records.glob("scores-*")).unlink()
    with pytest.raises(InputError, match=r"the record .*scores-.* is missing"):
        exec(refactored + CHAPTER, {})
