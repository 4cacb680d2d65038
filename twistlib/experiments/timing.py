"""The one stopwatch behind every benchmark: for a call, and for a whole process.

Times are the processor's, on one thread, so that other jobs on the machine count for little.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from twistlib.errors import InputError

_ONE_CORE = dict.fromkeys(
    ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
) | {"CUDA_VISIBLE_DEVICES": ""}


def timed[T](work: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, dict[str, float]]:
    """What a call returns, with its `seconds` by the wall clock and its `cpu_seconds`."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments, **options)
    return result, {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}


def seconds_for(work: Callable[..., object], *arguments: object, wall: bool = False) -> float:
    """The processor time of a call on one thread. Work that a GPU does needs the `wall` clock."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        _, took = timed(work, *arguments)
    return took["seconds" if wall else "cpu_seconds"]


def usage(children: bool = False) -> dict[str, float]:
    """The `seconds` and the peak `megabytes` of this process so far, or of its finished ones."""
    import resource

    used = resource.getrusage(resource.RUSAGE_CHILDREN if children else resource.RUSAGE_SELF)
    unit = 1 if sys.platform == "darwin" else 1024
    return {"seconds": used.ru_utime + used.ru_stime, "megabytes": used.ru_maxrss * unit / 1e6}


def run_python(arguments: list[str], folder: Path) -> dict[str, float]:
    """The `usage` of a fresh Python on one core, from start to exit. Only the records are stored.

    A process inherits its parent's peak memory, so this module is run as a small go-between.
    """
    settings = os.environ | _ONE_CORE | {"TWISTLIB_RESULTS": str(folder / "results")}
    for name in "TWISTLIB_RECORDS", "TWISTLIB_ANEW":
        settings.pop(name, None)
    command = [sys.executable, "-m", __name__, *arguments]
    done = subprocess.run(command, env=settings, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"the timed process {' '.join(arguments[:3])} failed: {cause}")
    return json.loads(done.stdout)


if __name__ == "__main__":
    status = subprocess.call([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
    print(json.dumps(usage(children=True)))
    sys.exit(status)
