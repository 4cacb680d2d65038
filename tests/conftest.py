import gc
import logging
import os
import socket
import subprocess
import sys
from logging.handlers import BufferingHandler

import pytest
from hypothesis import settings

from twistlib import datasets, models, results

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")

if "PYTEST_XDIST_WORKER" in os.environ:  # the workers already fill the cores
    os.environ.setdefault("OMP_NUM_THREADS", "1")


# In the processes that tests start, too, a deprecation that our own code causes is an error.
os.environ["PYTHONWARNINGS"] = ",".join(
    f"error::{kind}:/twistlib.*/" for kind in ("DeprecationWarning", "FutureWarning")
)


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="count a skipped test as failed")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: takes long, or needs a large model or a notebook")
    config.addinivalue_line("markers", "drift: compares a record with what today's code gives")
    config.addinivalue_line("markers", "needs(*files): reads these third-party files")


def pytest_runtest_setup(item):
    """Skip a test whose files are absent, unless TWISTLIB_DATA promised them."""
    names = [name for marker in item.iter_markers("needs") for name in marker.args]
    if not os.environ.get("TWISTLIB_DATA") and not datasets.at_hand(*names):
        listing = ", ".join(names[:3]) + " and others" * (len(names) > 3)
        pytest.skip(f"needs {listing}: set TWISTLIB_DATA to a folder with a copy")


def _forbid_skip(report, config):
    if report.skipped and config.getoption("--forbid-skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"no test may skip here. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _forbid_skip((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _forbid_skip((yield), collector.config)


@pytest.fixture(scope="session", autouse=True)
def no_downloads():
    """A third-party file that is absent stays so: its download goes to a closed port of ours."""
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("TWISTLIB_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("no_proxy", "127.0.0.1," + os.environ.get("no_proxy", ""))
        yield


@pytest.fixture(autouse=True)
def own_results(tmp_path, monkeypatch):
    """Each test starts with no stored results of its own, and leaves the user's alone."""
    monkeypatch.setenv("TWISTLIB_RESULTS", str(tmp_path / "results"))
    results.used.clear()


@pytest.fixture(autouse=True, scope="module")
def free_models():
    """Each worker would otherwise end up holding every model that the tests use."""
    yield
    if "twistlib.models.opening" in sys.modules:
        models.forget()
        gc.collect()


@pytest.fixture(autouse=True)
def no_logged_deprecations():
    """transformers logs most of its deprecations, where pytest's filters do not see them."""
    handler, logger = BufferingHandler(10**6), logging.getLogger("transformers")
    logger.addHandler(handler)
    yield
    logger.removeHandler(handler)
    assert [text for text in map(handler.format, handler.buffer) if "deprecat" in text] == []


@pytest.fixture
def python(tmp_path):
    """Run Python in a new process, away from the checkout: `python("-m", "twistlib", "--help")`."""

    def run(*arguments, stdin="", **environment):
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | environment,
        )

    return run
