"""Writing safely: a file whole or not at all, and a folder by one run at a time."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from filelock import FileLock, Timeout

from twistlib.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file to write. Once it is on the disk, it takes the place of `path`."""
    partial = path.with_name(f".twistlib.{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    """Write a text to a file that only this process writes."""
    drop_torn(path)
    with replacing(path) as partial:
        partial.write_text(text, "utf-8", newline="")


def drop_torn(path: Path) -> None:
    """Remove what killed runs left of their tries at writing a file."""
    for torn in path.parent.glob(f".twistlib.{path.name}.*.tmp"):
        torn.unlink()


def make_writable(folder: Path) -> None:
    """Make a folder and try it, so that one which cannot be written fails before the work."""
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()


@contextmanager
def exclusive(folder: Path, lock_name: str) -> Iterator[None]:
    """Make a folder and hold it. A second run there is refused."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / lock_name).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is at work in {folder}") from None
    with lock:
        yield
