"""Writing a file whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
