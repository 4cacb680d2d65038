import csv
import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from twistlib import InputError, batch
from twistlib.batch import stamps
from twistlib.cli import main

pytestmark = pytest.mark.slow

CHAPTERS = Path(__file__).parents[2] / "notebooks"


def statuses(*arguments):
    return list(batch.preview(*arguments).status)


def test_the_command_gathers_goes_on_after_a_failure_and_skips(write_notebook, capfd):
    code = (
        "from tqdm import tqdm\nfrom twistlib.notebook import keep\nimport os\n"
        "os.system('echo chatter; echo chatter >&2')\n"
        "keep(third=sum(tqdm([n])) / 3, said=text)"
    )
    first = "open('started', 'a').write('x')\nif n == 2: 1 / 0"
    notebook = write_notebook("study", "n: int = 0\ntext: str = ''", first, code)
    Path("grid.csv").write_text('n,text\n2,a\n1,"=1+""1"""\n')
    for _ in range(2):
        assert main(["run", notebook, "--grid", "grid.csv", "--format", "csv"]) == 1
    out, err = capfd.readouterr()

    saved = Path("runs/results.csv").read_text()
    rows = [{**row, "run": ""} for row in csv.DictReader(saved.splitlines())]
    same = {"notebook": "study", "n": "1", "parameter_text": '\'=1+"1"', "run": ""}
    same |= {"table": "values", "row": "0"}
    assert rows == [
        same | {"column": "third", "value": str(1 / 3), "text": ""},
        same | {"column": "said", "value": "", "text": '\'=1+"1"'},
    ]
    assert out == saved * 2
    assert Path("started").read_text() == "xxx"  # only the failed run was repeated
    assert len(err.splitlines()) == 8  # each time: a line a run, the table's place, the failures
    assert "1 of 2 runs failed" in err.splitlines()[-1]
    assert "(n=2, text='a'): ZeroDivisionError: division by zero" in err.splitlines()[-1]
    paths = list(Path("runs").glob("*.ipynb"))
    assert len(paths) == 2
    for path in paths:
        nbformat.validate(nbformat.read(path, 4))
        assert "it/s" not in path.read_text()


def test_a_wrong_parameter_stops_every_run(write_notebook):
    notebook = write_notebook("study", "n: int = 0", "open('started', 'w')")
    with pytest.raises(InputError, match="nothing was run"):
        batch.run(notebook, {"n": [1, "two"]})
    assert [path.name for path in Path().iterdir()] == [notebook]


def test_a_run_is_finished_only_while_its_inputs_are_the_same(write_notebook, monkeypatch):
    parameters = "data = 'default.txt'\nmodel = ''\noutput = ''"
    code = "import pathlib\npathlib.Path(output).write_text('new')"
    Path("checkpoint").mkdir()
    files = list(map(Path, ["default.txt", "checkpoint/weights", "out.txt"]))
    for file in files:
        file.write_text("old")
    study = write_notebook("study", parameters, code), {"model": "checkpoint", "output": "out.txt"}
    assert len(batch.run(*study)) == 1  # a run that shows nothing still has its row
    assert statuses(*study) == ["finished"]
    for file in [*files, next(Path("runs").glob("*.ipynb"))]:
        before = file.read_text()
        file.write_text("odd")
        assert statuses(*study) == ["to run"]
        file.write_text(before)
    with monkeypatch.context() as patch:
        patch.setattr(stamps, "version", lambda name: "99")
        assert statuses(*study) == ["to run"]
    assert statuses(*study) == ["finished"]
    Path("out.txt").touch()
    touched = Path("out.txt").stat().st_mtime_ns
    batch.run(*study, force=True)
    assert Path("out.txt").stat().st_mtime_ns > touched
    write_notebook("study", parameters, code + " # edited")
    assert statuses(*study) == ["to run"]


def test_a_run_is_repeated_after_an_edit_to_a_module_that_it_imported(write_notebook, monkeypatch):
    Path("helper.py").write_text("from inner import answer")
    Path("inner.py").write_text("answer = 1")
    Path("unused.py").write_text("answer = 1")
    notebook = write_notebook("study", "", "import helper")
    batch.run(notebook)
    assert len(nbformat.read(next(Path("runs").glob("*.ipynb")), 4).cells) == 2
    Path("unused.py").write_text("answer = 2")
    assert statuses(notebook) == ["finished"]
    for setting in "TWISTLIB_ANEW", "TWISTLIB_TRUST":
        with monkeypatch.context() as patch:
            patch.setenv(setting, "generate-*")
            assert statuses(notebook) == ["to run"]
    Path("inner.py").write_text("answer = 2")
    assert statuses(notebook) == ["to run"]


@pytest.mark.parametrize("grid", [None, "results.csv"])
def test_a_table_of_the_users_is_not_replaced(write_notebook, grid):
    Path("results.csv").write_text("n\n1\n")
    notebook = write_notebook("study", "n = 0", "open('started', 'w')")
    with pytest.raises(InputError, match=r"results\.csv"):
        batch.run(notebook, grid, output=".")
    assert Path("results.csv").read_text() == "n\n1\n"
    assert not Path("started").exists()


def test_a_table_of_ours_is_known_without_its_manifest(write_notebook):
    Path("results.csv").write_text("notebook,n,run,table,row,column,value,text\n")
    batch.run(write_notebook("study", "n = 0"), output=".")
    assert len(Path("results.csv").read_text().splitlines()) == 2


def test_an_input_edited_during_its_run_does_not_count_as_used(write_notebook):
    Path("in.txt").write_text("old")
    notebook = write_notebook("study", "data = 'in.txt'", "open(data, 'w').write('new')")
    batch.run(notebook)
    assert statuses(notebook) == ["to run"]


def test_a_file_that_the_runs_write_is_no_input(write_notebook):
    notebook = write_notebook("study", "n = 0\nlog = 'log.txt'", "print(n, file=open(log, 'a'))")
    batch.run(notebook, {"n": [1, 2]})
    assert statuses(notebook, {"n": [1, 2, 3]}) == ["finished", "finished", "to run"]


def test_a_printed_key_is_saved_nowhere(write_notebook, monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", "swordfish&1")
    monkeypatch.setenv("MINE", "swordfish-2")
    code = (
        "import os\nfrom twistlib.notebook import keep\n"
        "key = os.environ['OPENAI_API_KEY'] + ' ' + os.environ[key_variable]\n"
        "print(key)\nkeep(key=key)\nassert works, key"
    )
    notebook = write_notebook("study", "works = True\nkey_variable = ''", code)
    Path("grid.yaml").write_text("works: [true, false]\nkey_variable: MINE")
    assert main(["run", notebook, "--grid", "grid.yaml", "--workers", "2"]) == 1
    texts = [*capfd.readouterr(), *(path.read_text() for path in Path("runs").glob("[!.]*"))]
    assert len(texts) == 5
    assert all("[key] [key]" in text and "swordfish" not in text for text in texts)


def test_a_dead_kernel_fails_only_its_own_run(write_notebook):
    notebook = write_notebook("study", "n = 0", "import os\nif n: os._exit(1)")
    with pytest.raises(batch.RunsFailed, match=r"\(n=1\): its kernel died") as failed:
        batch.run(notebook, {"n": [1, 0]})
    assert list(failed.value.table.n) == [0]
    assert len(failed.value.failures) == 1


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_batch_leaves_no_kernel_and_is_not_finished(
    write_notebook, hanging, sent, status
):
    notebook = write_notebook("study", "", hanging.code)
    with subprocess.Popen(
        [sys.executable, "-m", "twistlib", "run", notebook],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    ) as process:
        hanging.started()
        process.send_signal(sent)
        assert (process.stderr.read(), process.wait()) == (b"", status)
    assert hanging.ended()
    assert statuses(notebook) == ["to run"]


def test_a_chapter_yields_its_tables_and_its_prose():
    table = batch.run(CHAPTERS / "phonology.ipynb", {"text": "Goats knit."})
    assert table.query("table == 'The phonemes'").row.nunique() == 39
    assert "Goats" in set(table.text) | set(table.row)
    assert "prose" in set(table.table)


def test_a_missing_extra_is_named(python):
    hidden = "import sys; sys.modules['papermill'] = None\n"
    run = python("-c", hidden + "from twistlib.cli import main; sys.exit(main(['run', 'a.ipynb']))")
    assert (run.returncode, run.stderr.count("\n")) == (1, 1)
    assert ".[notebooks]" in run.stderr
