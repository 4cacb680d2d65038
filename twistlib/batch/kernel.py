"""A kernel for one run: this Python, silent, on no network port, and never left behind."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

# The kernel holds one end of a pipe. When the other closes, as it does however our process dies,
# the kernel kills its process group, which is its own: itself and whatever it has started.
_LAUNCHER = """
import os, runpy, shutil, sys, threading

def watch(pipe, folder):
    os.read(pipe, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, 9)

threading.Thread(target=watch, args=(int(sys.argv.pop(1)), sys.argv.pop(1)), daemon=True).start()
del os.environ["JPY_PARENT_PID"]  # or ipykernel would exit first, and alone
runpy.run_module("ipykernel_launcher", run_name="__main__")
"""


@contextmanager
def kernel(
    folder: Path, settings: Mapping[str, str], stopped: Callable[[], bool]
) -> Iterator[type[AsyncKernelManager]]:
    """A manager for papermill. Its kernel works in `folder`, and ends as soon as `stopped()`."""
    environment = {**os.environ, **settings, "TQDM_DISABLE": "1"}
    environment.pop("JPY_SESSION_NAME", None)  # it would turn our progress bars on
    theirs, ours = os.pipe()
    finished = Event()

    def hold() -> None:
        while not finished.wait(0.2) and not stopped():
            pass
        os.close(ours)

    class Manager(AsyncKernelManager):
        @property
        def kernel_spec(self) -> KernelSpec:
            launch = [sys.executable, "-c", _LAUNCHER, str(theirs), scratch]
            return KernelSpec(argv=[*launch, "-f", "{connection_file}"], language="python")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            self.transport, self.ip = "ipc", f"{scratch}/kernel"
            self.connection_file = f"{scratch}/kernel.json"
            options |= {"cwd": folder, "env": environment, "pass_fds": [theirs]}
            await super().start_kernel(stdout=DEVNULL, stderr=DEVNULL, **options)

    Thread(target=hold, daemon=True).start()
    try:
        with TemporaryDirectory(prefix="twistlib-", ignore_cleanup_errors=True) as scratch:
            yield Manager
    finally:
        finished.set()
        os.close(theirs)
