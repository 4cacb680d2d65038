import time
from pathlib import Path

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write_notebook():
    def write(name, parameters, *code):
        cells = [new_code_cell(parameters, metadata={"tags": ["parameters"]})]
        nbformat.write(new_notebook(cells=cells + list(map(new_code_cell, code))), f"{name}.ipynb")
        return f"{name}.ipynb"

    return write


@pytest.fixture
def until():
    """Wait for a condition, and give its value."""

    def wait(condition):
        for _ in range(3000):
            if value := condition():
                return value
            time.sleep(0.1)
        pytest.fail("it never happened")

    return wait


@pytest.fixture
def hanging(until):
    """Code that starts a child and hangs, once; and a wait for that kernel and its child."""

    class Hanging:
        code = (
            "import os, pathlib, subprocess, time\n"
            "if not os.path.exists('hung'):\n"
            "    child = subprocess.Popen(['sleep', '600'])\n"
            "    pathlib.Path('hung').write_text(f'{os.getpid()} {child.pid}')\n"
            "    time.sleep(600)"
        )

        def started(self):
            pids = until(lambda: Path("hung").exists() and Path("hung").read_text().split())
            self.processes = [psutil.Process(int(pid)) for pid in pids]
            return self.processes[0]

        def ended(self):
            return until(lambda: not any(map(alive, self.processes)))

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return Hanging()
