"""A real scheduler and two worker processes on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from distributed import Client

from twistlib import InputError, batch, features
from twistlib.cli import main
from twistlib.complexity import extraction, stream_features

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(tmp_path, until):
    processes = []

    def start(*arguments):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *loopback, "--scheduler-file", "at"]
        processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
        return processes[-1]

    (home := tmp_path / "cluster").mkdir()
    try:
        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        written = until(lambda: (home / "at").exists() and (home / "at").read_text())
        address = json.loads(written)["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
        yield SimpleNamespace(
            address=address, scheduler=scheduler, workers={each.pid: each for each in workers}
        )
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def background():
    pool = ThreadPoolExecutor(1)
    yield pool.submit
    pool.shutdown(wait=False)


def test_notebooks_give_the_local_table_though_a_worker_is_killed(
    cluster, write_notebook, hanging, background, monkeypatch
):
    monkeypatch.setenv("TWISTLIB_ANEW", "twisters-*")  # after the workers have started
    code = (
        "from twistlib.notebook import keep\n"
        "keep(root=n**0.5 / (n != 0), word='=' * n, anew=os.environ['TWISTLIB_ANEW'])"
    )
    notebook = write_notebook("study", "n: int = 0", hanging.code, code)
    grid = {"n": [2, 0, 3]}
    Path("hung").touch()
    with pytest.raises(batch.RunsFailed) as local:
        batch.run(notebook, grid, "local")

    Path("hung").unlink()
    write_notebook("study", "n: int = 0", hanging.code.replace("if not", "if n == 2 and not"), code)
    running = background(batch.run, notebook, grid, "remote", scheduler=cluster.address)
    cluster.workers[hanging.started().ppid()].kill()
    remote = running.exception()

    assert remote.failures == local.value.failures
    pd.testing.assert_frame_equal(remote.table, local.value.table, check_exact=True)
    assert list(remote.table.query("column == 'root'").value) == [2**0.5, 3**0.5]
    assert Path("remote/results.csv").read_bytes() == Path("local/results.csv").read_bytes()
    assert hanging.ended()


def test_a_kernel_ends_with_its_client_and_a_batch_with_its_scheduler(
    cluster, write_notebook, hanging, background
):
    notebook = write_notebook("study", "", hanging.code)
    command = [sys.executable, "-m", "twistlib", "run", notebook, "--scheduler", cluster.address]
    with subprocess.Popen(command) as client:
        hanging.started()
        client.kill()
    assert hanging.ended()

    Path("hung").unlink()
    running = background(batch.run, notebook, scheduler=cluster.address)
    hanging.started()
    cluster.scheduler.kill()
    assert "the connection to the scheduler was lost" in str(running.exception())
    assert hanging.ended()


def test_features_are_the_local_ones_though_a_worker_is_killed(cluster, monkeypatch, capsys):
    monkeypatch.setattr(extraction, "_PART", 300)
    texts = [f"The dog slept {'and slept ' * (n % 5)}on day {n}." * bool(n % 7) for n in range(150)]
    families, marker = ["shallow", "tree", "discourse"], Path("killed").resolve()

    def die_once(parse):
        if "day 50." in parse.text and not marker.exists():
            marker.touch()
            os._exit(1)
        return os.getpid()

    remote = features(texts, families, extra={"by": die_once}, scheduler=cluster.address)
    assert set(remote.pop("by").dropna()) <= set(cluster.workers)
    assert sorted(worker.poll() or 0 for worker in cluster.workers.values()) == [0, 1]
    pd.testing.assert_frame_equal(remote, features(texts, families), check_exact=True)

    Path("texts.txt").write_text("\n".join(texts))
    outputs = []
    for where in [], ["--scheduler", cluster.address]:
        assert main(["features", "--input", "texts.txt", "--family", "tree", *where]) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]

    Path("only_here.py").write_text("def one(parse):\n    return 1")
    monkeypatch.syspath_prepend(Path.cwd())
    with pytest.raises(InputError, match="cannot import"):
        features("Fish", [], extra={"one": __import__("only_here").one}, scheduler=cluster.address)

    numbers = count()
    endless = (f"Text {number}." for number in numbers)
    parts = stream_features(endless, "shallow", scheduler=cluster.address)
    next(parts)
    parts.close()
    assert next(numbers) < 100  # a few parts of three texts


def test_a_scheduler_that_does_not_answer_is_one_line_of_error(write_notebook, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["run", write_notebook("study", ""), "--scheduler", address]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert f"no Dask scheduler answers at {address}" in err


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "what://127.0.0.1:1"])
def test_a_wrong_address_is_refused(address):
    with pytest.raises(InputError, match="such as tcp://HOST:8786"):
        features("Fish.", "shallow", scheduler=address)
