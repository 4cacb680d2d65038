"""What a run was made from. A finished run is skipped only while all of it is the same."""

import hashlib
import os
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from twistlib.batch.checks import INPUT, exists, texts_in
from twistlib.batch.planning import Run
from twistlib.results.code import digest
from twistlib.results.library_code import PACKAGE
from twistlib.results.provenance import fingerprint

type Stamp = dict[str, Any]
type Hash = Callable[[Path], Any]


def content(path: Path) -> Any:
    """The hash of a file or a folder; None if there is none."""
    return fingerprint("", path) if path.exists() else None


def library(settings: Mapping[str, str] = os.environ) -> list[str]:
    """The library's version, the hash of its files, and the results that are taken on trust."""
    files = sorted(file for file in PACKAGE.rglob("*.*") if file.suffix in (".py", ".csv"))
    code = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    return [version("twistlib"), code, settings.get("TWISTLIB_TRUST", "")]


def before(run: Run, folder: Path, settings: Mapping[str, str]) -> Stamp:
    """The notebook, the library, and each file or folder that a parameter names."""
    files = _files(texts_in(run.values), folder, content)
    return {"notebook": digest(run.notebook.source), "library": library(settings), "files": files}


def after(run: Run, folder: Path, stamp: Stamp, modules: Iterable[Path], start: float) -> Stamp:
    """The stamp of a run that began at the time `start`, and imported these of the user's modules.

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
    code = {str(one): content(one) if one.stat().st_mtime < start else "edited" for one in modules}
    files |= _files(outputs, folder, content)
    return stamp | {"files": files, "written": written, "modules": code}


def holds(stamp: Stamp, run: Run, code: list[str], hashed: Hash) -> bool:
    """Whether a run would be made from the same things now, by the `library` that is `code`."""
    if (stamp["notebook"], stamp["library"]) != (digest(run.notebook.source), code):
        return False
    texts = (text for text in texts_in(run.values) if text not in stamp["written"])
    modules = {name: hashed(Path(name)) for name in stamp["modules"]}
    return (stamp["files"], stamp["modules"]) == (_files(texts, Path(), hashed), modules)


def _files(texts: Iterable[str], folder: Path, hashed: Hash) -> dict[str, Any]:
    names = [text for text in texts if exists(text, folder)]
    paths = {name: (folder / Path(name).expanduser()).resolve() for name in names}
    everything = (Path("/"), Path.home())  # as values, "/" and "~" are mere characters
    return {name: hashed(path) for name, path in paths.items() if path not in everything}
