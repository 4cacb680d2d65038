"""Where results are kept, and which of them a call may use.

A result's file is named by its key, which stands for the call, and then by a digest of the code
that made it. A folder's manifest can vouch that a result also holds for later code.
"""

import json
import os
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from twistlib.datasets import PROJECT_DATA, cache_folder
from twistlib.errors import InputError
from twistlib.files import write_whole
from twistlib.results.code import Code, changes, digest
from twistlib.results.provenance import model_revisions
from twistlib.results.storage import read

MANIFEST = "manifest.json"


def records_folder() -> Path | None:
    """The book's records, which are only read. An empty `TWISTLIB_RECORDS` ignores them."""
    folder = os.environ.get("TWISTLIB_RECORDS", PROJECT_DATA / "results")
    return Path(folder).expanduser() if folder else None


def results_folder() -> Path:
    """Where new results are written: `TWISTLIB_RESULTS`, or a folder in the cache."""
    return Path(os.environ.get("TWISTLIB_RESULTS") or cache_folder() / "results").expanduser()


def key_of(path: Path) -> str:
    """The key in a result's file name."""
    return path.name.partition(".")[0]


def file_name(key: str, code: Code) -> str:
    """The name for the result of a call by this code."""
    return f"{key}.{_digest(code)}.parquet"


def _digest(code: Code) -> str:
    return digest(json.dumps(code, sort_keys=True))


def is_listed(key: str, setting: str) -> bool:
    """Whether a key matches a pattern, such as generate-*, in an environment variable."""
    return any(fnmatchcase(key, pattern) for pattern in os.environ.get(setting, "").split())


def read_manifest(folder: Path) -> dict[str, Code]:
    """By file name, the code that each of a folder's records stands for."""
    path = folder / MANIFEST
    return _manifest(path, path.stat().st_mtime_ns) if path.exists() else {}


@lru_cache(maxsize=1)
def _manifest(path: Path, _changed: int) -> dict[str, Code]:
    try:
        manifest = json.loads(path.read_bytes())
        return {name: manifest["code"][code] for name, code in manifest["records"].items()}
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is damaged; restore it with git") from error


def write_manifest(folder: Path, records: dict[str, Code]) -> None:
    """Say which code each record stands for. Records of one step share an entry."""
    manifest = {
        "records": {name: _digest(code) for name, code in records.items()},
        "code": {_digest(code): code for code in records.values()},
    }
    write_whole(folder / MANIFEST, json.dumps(manifest, indent=1, sort_keys=True) + "\n")


class Candidate(NamedTuple):
    """A result of the same call. It is valid if nothing has `changed` since it was made."""

    path: Path
    source: str  # "recorded" or "stored"
    table: pd.DataFrame
    provenance: dict[str, Any]
    changed: list[str]


def candidates(key: str, code: Code) -> list[Candidate]:
    """The results under a key: the records, then the user's own, the newest first in each."""
    found = []
    for source, folder in ("recorded", records_folder()), ("stored", results_folder()):
        if folder is None:
            continue
        manifest = read_manifest(folder)
        for path in sorted(folder.glob(f"{key}.*parquet"), key=os.path.getmtime, reverse=True):
            table, provenance = read(path)
            if provenance.get("incomplete"):  # the file that it lacked may be there by now
                continue
            known = filter(None, (manifest.get(path.name), provenance.get("code")))
            changed = min((changes(then, code) for then in known), key=len, default=["twistlib"])
            if source == "stored":
                changed += _updated_models(provenance)
            found.append(Candidate(path, source, table, provenance, changed))
    return found


def _updated_models(provenance: dict[str, Any]) -> list[str]:
    then = provenance.get("revisions", {})
    now = model_revisions({"model": list(then)})
    return [f"the model {name}" for name, commit in now.items() if then[name] != commit]


def has_record(key: str) -> bool:
    """Whether the published book makes this call, with whatever code."""
    return any((PROJECT_DATA / "results").glob(f"{key}.*parquet"))


def check_not_lost(key: str) -> None:
    """Refuse to compute what the manifest promises: the book would silently take hours."""
    if folder := records_folder():
        for name in read_manifest(folder):
            if name.startswith(f"{key}.") and not (folder / name).exists():
                raise InputError(
                    f"the record {folder / name} is missing. Restore it with git, "
                    f"or set TWISTLIB_ANEW={key} to compute it"
                )
