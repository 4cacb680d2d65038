"""Work on a Dask distributed cluster. The scheduler hands a lost worker's tasks to the others."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from twistlib.errors import InputError, MissingData

try:
    from distributed import (
        Client,
        Future,
        KilledWorker,
        Reschedule,
        Status,
        as_completed,
        get_worker,
    )
    from distributed.client import ClosedClientError
except ModuleNotFoundError as error:
    raise MissingData(
        'a scheduler needs Dask; in a clone of twistlib, run: pip install ".[cluster]"'
    ) from error


_TIMEOUT = 5  # seconds for the scheduler to answer
_LOST = "the connection to the scheduler was lost"


@contextmanager
def connect(address: str) -> Iterator[Client]:
    """A client of the scheduler at an address. Leaving the context cancels its unfinished tasks."""
    example = "such as tcp://HOST:8786"
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"scheduler must be an address, {example}, not {address!r:.60}")
    try:
        client = Client(address, timeout=_TIMEOUT, set_as_default=False)
    except ValueError as error:
        raise InputError(f"{address!r} is no scheduler's address, {example}") from error
    except OSError as error:
        raise InputError(
            f"no Dask scheduler answers at {address}; check the address, and that it is running"
        ) from error
    with client:
        if not client.nthreads():
            logging.getLogger(__name__).warning("waiting for a worker to join %s", address)
        yield client


def submit(client: Client, work: Callable[..., Any], *arguments: Any) -> Future:
    """Call `work` on a worker, which must have this version of twistlib."""
    try:
        return client.submit(_on_worker, version("twistlib"), work, *arguments, pure=False)
    except ClosedClientError as error:
        raise InputError(_LOST) from error


def _on_worker[T](expected: str, work: Callable[..., T], *arguments: Any) -> T:
    if (found := version("twistlib")) != expected:
        raise InputError(f"a worker has twistlib {found}, not {expected}")
    return work(*arguments)


def as_they_end(client: Client, futures: Iterable[Future]) -> Iterator[Future]:
    """Each task once it has finished or failed."""
    return as_completed(futures, loop=client.loop)


def collect(future: Future) -> Any:
    """Wait for a task's result, and free it on the cluster."""
    try:
        return future.result()
    except KilledWorker as error:
        raise InputError("each worker that took this task died, as when out of memory") from error
    except CancelledError as error:
        raise InputError(_LOST) from error
    except RuntimeError as error:
        if "deserialization" not in str(error):
            raise
        raise InputError(
            "the scheduler cannot import what this task needs; start it and its workers from "
            "this environment, where they must find twistlib and any module of your own"
        ) from error
    finally:
        future.release()


def spread[T](
    address: str, work: Callable[[Any], T], items: Iterable[Any], ahead: int
) -> Iterator[T]:
    """`map` on a cluster. At most `ahead` items a worker thread are under way, to bound memory."""
    with connect(address) as client:
        waiting: deque[Future] = deque()
        room = ahead
        for number, item in enumerate(items):
            if number % ahead == 0 and client.status == "running":  # workers come and go
                room = ahead * max(1, sum(client.nthreads().values()))
            waiting.append(submit(client, work, item))
            while len(waiting) >= room:
                yield collect(waiting.popleft())
        while waiting:
            yield collect(waiting.popleft())


@contextmanager
def stoppable() -> Iterator[Callable[[], bool]]:
    """Inside a task: a function that says when to stop, since its client or its worker is going."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def stopped() -> bool:
        return task.state == "cancelled" or worker.status in (Status.closing, Status.closed)

    yield stopped
    if stopped():
        raise Reschedule  # what it made is no result
