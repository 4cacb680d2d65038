"""What a run was made from. A finished run is skipped only while all of it is the same."""

import hashlib
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from twistlib.batch.checks import INPUT, exists, texts_in
from twistlib.batch.planning import Run
from twistlib.results.provenance import fingerprint

Stamp = dict[str, Any]
Hash = Callable[[Path], Any]


def content(path: Path) -> Any:
    """The hash of a file or a folder."""
    return fingerprint("", path)


def library() -> str:
    """The library's version, with the hash of its code, which a clone changes under one version."""
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(file.read_bytes())
    return f"{version('twistlib')}+{digest.hexdigest()[:16]}"


def before(run: Run, folder: Path) -> Stamp:
    """The notebook, the library, and each file or folder that a parameter names."""
    files = _files(texts_in(run.values), folder, content)
    return {"notebook": _source(run), "library": library(), "files": files}


def after(run: Run, folder: Path, stamp: Stamp) -> Stamp:
    """The stamp of a run that has ended.

    Inputs count as they were at its start, and `output` as it is now. Another file that changed
    meanwhile, such as a log, is taken to be `written` by the run, and does not count.
    """
    values = run.values
    outputs = texts_in(values.pop("output", None))
    inputs = texts_in([values[n] for n in values if run.notebook.is_chapter or INPUT.fullmatch(n)])
    others = [text for text in texts_in(values) if text not in inputs]
    now = _files(others, folder, content)
    written = [name for name in others if now.get(name) != stamp["files"].get(name)]
    files = {name: found for name, found in stamp["files"].items() if name not in written}
    return stamp | {"files": files | _files(outputs, folder, content), "written": written}


def holds(stamp: Stamp, run: Run, code: str, hashed: Hash) -> bool:
    """Whether a run would be made from the same things now, by the `library` that is `code`."""
    if (stamp["notebook"], stamp["library"]) != (_source(run), code):
        return False
    texts = (text for text in texts_in(run.values) if text not in stamp["written"])
    return stamp["files"] == _files(texts, Path(), hashed)


def _source(run: Run) -> str:
    return hashlib.sha256(run.notebook.source.encode()).hexdigest()


def _files(texts: Iterable[str], folder: Path, hashed: Hash) -> dict[str, Any]:
    names = [text for text in texts if exists(text, folder)]
    paths = {name: (folder / Path(name).expanduser()).resolve() for name in names}
    everything = (Path("/"), Path.home())  # as values, "/" and "~" are mere characters
    return {name: hashed(path) for name, path in paths.items() if path not in everything}
