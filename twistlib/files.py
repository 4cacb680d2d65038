"""Writing safely: whole or not at all, one run at a time, and never over a user's file."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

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


@dataclass(frozen=True)
class Output:
    """The files that one verb writes together, in a folder that may hold the user's files too.

    A hidden manifest lists their hashes. A file counts as the verb's own while it matches.
    """

    folder: Path
    verb: str
    inputs: Collection[Path] = ()  # never replaced, even if the verb wrote them
    unlisted: Collection[str] = ()  # the verb's own files, where there is no manifest

    def check(self, names: Iterable[str]) -> None:
        """Refuse a folder that cannot be written, or where one of these names is another's file."""
        if self.folder.is_file():
            raise InputError(f"{self.folder} is a file; the output must be a folder")
        own = self._own()
        for path in (self.folder / name for name in names):
            if path.exists() and any(one.exists() and path.samefile(one) for one in self.inputs):
                raise InputError(
                    f"the output would replace the input {path}; choose another folder"
                )
            if path.exists(follow_symlinks=False) and path.name not in own:
                raise InputError(
                    f"{path} was not written by twistlib {self.verb}, or has been edited since; "
                    "move it, or choose another folder"
                )
        make_writable(self.folder)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Put these files in the place of the verb's earlier ones. After an error, those remain."""
        old = self._own()
        self.check([*files, *old])
        hashes = {name: _sha256(content) for name, content in files.items()}
        files = {self._manifest.name: json.dumps(hashes, indent=1).encode(), **files}
        old += [self._manifest.name] if self._manifest.exists() else []
        try:
            self._swap(old, files)
        except OSError as error:
            raise InputError(f"cannot write to {self.folder}: {error.strerror or error}") from error
        for torn in self.folder.glob(f".twistlib.{self.verb}.*.tmp"):  # left by killed runs
            shutil.rmtree(torn)

    @property
    def _manifest(self) -> Path:
        return self.folder / f".twistlib.{self.verb}.json"

    def _own(self) -> list[str]:
        try:
            hashes = json.loads(self._manifest.read_bytes())
        except OSError, ValueError:
            return list(self.unlisted)
        listed = (path for path in self.folder.iterdir() if path.name in hashes and path.is_file())
        return [path.name for path in listed if _sha256(path.read_bytes()) == hashes[path.name]]

    def _swap(self, old: list[str], files: Mapping[str, bytes]) -> None:
        """Write every file aside, move the old ones out, and then move the new ones in."""
        with (
            TemporaryDirectory(".tmp", f".twistlib.{self.verb}.", self.folder) as aside,
            ExitStack() as undo,
        ):
            for name, content in files.items():
                with replacing(Path(aside, name)) as partial:
                    partial.write_bytes(content)
            moves = [(self.folder / name, Path(aside, f"old-{name}")) for name in old]
            moves += [(Path(aside, name), self.folder / name) for name in files]
            for source, target in moves:
                source.replace(target)
                undo.callback(target.replace, source)
            undo.pop_all()


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def first_line(path: Path) -> str:
    """A file's first line, such as a table's header; empty if there is no such file."""
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline().strip()
