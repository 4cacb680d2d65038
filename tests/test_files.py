import errno
import os
from itertools import count
from pathlib import Path

import pytest

from twistlib import InputError
from twistlib.files import Output

OLD = {"a.csv": b"old a", "b.tex": b"old b", "c.png": b"old c"}
NEW = {"a.csv": b"new a", "b.tex": b"new b"}


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


@pytest.fixture
def output(tmp_path):
    output = Output(tmp_path / "report", "uctg")
    output.write(OLD)
    return output


def test_the_new_files_replace_all_of_the_old_and_no_other(output):
    (output.folder / "notes.txt").write_bytes(b"mine")
    output.write(NEW)
    assert visible(output.folder) == NEW | {"notes.txt": b"mine"}


@pytest.mark.parametrize(("owner", "name"), [(os, "fsync"), (Path, "replace")])
def test_whichever_write_or_move_fails_the_old_files_remain(output, monkeypatch, owner, name):
    real = getattr(owner, name)
    for failing in count():
        calls = count()

        def flaky(*args, calls=calls, failing=failing):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*args)

        monkeypatch.setattr(owner, name, flaky)
        try:
            output.write(NEW)
            break
        except InputError:
            assert visible(output.folder) == OLD
            assert len(list(output.folder.iterdir())) == len(OLD) + 1  # the manifest
    assert failing >= 3
    assert visible(output.folder) == NEW


def test_an_edited_file_is_the_users(output):
    (output.folder / "a.csv").write_bytes(b"with my notes")
    with pytest.raises(InputError, match=r"a\.csv was not written by twistlib uctg, or has been"):
        output.write(NEW)
    assert visible(output.folder) == OLD | {"a.csv": b"with my notes"}


def test_another_verbs_file_is_not_replaced(output):
    with pytest.raises(InputError, match="not written by twistlib run"):
        Output(output.folder, "run").write({"a.csv": b"runs"})


def test_an_input_is_not_replaced_under_any_name(output, tmp_path):
    (link := tmp_path / "link.csv").symlink_to(output.folder / "a.csv")
    with pytest.raises(InputError, match="would replace the input"):
        Output(output.folder, "uctg", [link]).write(NEW)
    assert visible(output.folder) == OLD
