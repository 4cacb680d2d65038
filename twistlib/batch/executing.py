"""One run through papermill, in this process or on a worker."""

import logging
import os
import re
import time
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell
from papermill.engines import NBClientEngine
from papermill.exceptions import PapermillExecutionError
from papermill.execute import raise_for_execution_errors, remove_error_markers
from papermill.parameterize import parameterize_notebook

from twistlib.batch import stamps
from twistlib.batch.checks import exists
from twistlib.batch.kernel import kernel
from twistlib.batch.keys import hide_keys, keys_pattern
from twistlib.batch.planning import Run
from twistlib.errors import InputError
lazy from twistlib.cluster import stoppable

type Executed = dict[str, Any]  # a notebook, with the run's outcome under metadata.twistlib

_PATIENCE = 300  # seconds for a kernel to start or to send its output, on a busy machine
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")

# A last cell, which is taken out again. It prints the file of each module that was not installed.
_LIST_MODULES = """
import site, sys

installed = (sys.prefix, sys.base_prefix, site.getusersitepackages())
for module in sys.modules.copy().values():
    file = getattr(module, "__dict__", {}).get("__file__")
    if isinstance(file, str) and not file.startswith(installed):
        sys.stdout.write(file + "\\n")
"""

logging.getLogger("papermill").addHandler(logging.NullHandler())  # a run's line gives its cause


def execute(
    run: Run, folder: Path, settings: Mapping[str, str], stopped: Callable[[], bool]
) -> Executed:
    """The executed notebook, without keys. Nothing is written, so none is ever saved with one."""
    if not folder.is_dir():
        raise InputError(f"the worker cannot see {folder}, which must be on a shared disk")
    start = time.time()
    stamp = stamps.before(run, folder, {**os.environ, **settings})
    node = remove_error_markers(deepcopy(run.notebook.node))
    if run.notebook.kinds:
        node = parameterize_notebook(node, run.given, kernel_name="python3", language="python")
    node.cells.append(new_code_cell(_LIST_MODULES))
    cause = ""
    try:
        with kernel(folder, settings, stopped) as manager:
            NBClientEngine.execute_notebook(
                node,
                "python3",
                progress_bar=False,
                autosave_cell_every=0,
                start_timeout=_PATIENCE,
                iopub_timeout=_PATIENCE,
                kernel_manager_class=manager,
            )
        raise_for_execution_errors(node, None)
    except PapermillExecutionError as error:
        cause = error.evalue if error.ename == "InputError" else f"{error.ename}: {error.evalue}"
    except DeadKernelError:
        cause = "its kernel died, as when out of memory"
    listed = "".join(output.get("text", "") for output in node.cells.pop().outputs).splitlines()
    modules = [folder / name for name in listed if exists(name, folder)]
    node.metadata.twistlib = {
        "stamp": stamps.after(run, folder, stamp, modules, start),
        "seconds": round(time.time() - start, 1),
        "error": _COLOURS.sub("", cause),
    }
    return hide_keys(node, keys_pattern(run.values.get("key_variable")))


def execute_on_worker(run: Run, folder: Path, settings: Mapping[str, str]) -> Executed:
    """`execute` as a Dask task, which stops when its result is no longer wanted."""
    with stoppable() as stopped:
        return execute(run, folder, settings, stopped)
