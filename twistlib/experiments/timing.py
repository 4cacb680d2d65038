"""The one stopwatch behind every benchmark: for a call, and for a whole process.

Times are the processor's, on one thread, so that other jobs on the machine count for little.
"""

import os
import pickle
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any
lazy import resource

lazy import cloudpickle
lazy from threadpoolctl import threadpool_limits

_ONE_CORE = dict.fromkeys(
    ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
) | {"CUDA_VISIBLE_DEVICES": "", "TQDM_DISABLE": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}


def timed[T](work: Callable[..., T], *arguments: Any, **options: Any) -> tuple[T, dict[str, float]]:
    """What a call returns, with its `seconds` by the wall clock and its `cpu_seconds`."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments, **options)
    return result, {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}


def seconds_for(work: Callable[..., object], *arguments: object, wall: bool = False) -> float:
    """The processor time of a call on one thread. Work that a GPU does needs the `wall` clock."""
    with threadpool_limits(1):
        _, took = timed(work, *arguments)
    return took["seconds" if wall else "cpu_seconds"]


def costs_in_new_process(
    work: Callable[..., object], calls: list[list[Any]]
) -> list[dict[str, float]]:
    """The `seconds` and peak `megabytes` of `work` on each list of arguments in turn, on one core.

    The process comes from a fork server, since one started from here would inherit our peak.
    """
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_measure, cloudpickle.dumps(work), calls).result()


def _measure(pickled: bytes, calls: list[list[Any]]) -> list[dict[str, float]]:
    os.environ.update(_ONE_CORE)
    costs, start = [], time.process_time()
    work = pickle.loads(pickled)  # it imports what it needs, which is part of the first call
    for arguments in calls:
        work(*arguments)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak *= 1 if sys.platform == "darwin" else 1024  # Linux counts in kibibytes
        costs.append({"seconds": time.process_time() - start, "megabytes": peak / 1e6})
        start = time.process_time()
    return costs
