"""What a result was made from, and on what."""

import hashlib
import json
import os
import platform
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from cpuinfo import get_cpu_info
lazy from huggingface_hub import try_to_load_from_cache

from twistlib.datasets import Excerpt, sources
from twistlib.errors import InputError

_PACKAGES = ("twistlib", "numpy", "pandas", "torch", "transformers", "spacy", "panphon", "scipy")


def fingerprint(name: str, value: Any) -> Any:
    """An argument as JSON: files, model folders and tables by their content, the rest as it is."""
    if is_on_disk(name, value):
        return {"sha256": _content_hash(Path(value))}
    if isinstance(value, pd.DataFrame | pd.Series):
        return {"sha256": hashlib.sha256(value.to_csv(lineterminator="\n").encode()).hexdigest()}
    if isinstance(value, Mapping):
        return {key: fingerprint(key, item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | np.ndarray | pd.Index):
        return [fingerprint(name, item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((fingerprint(name, item) for item in value), key=repr)
    if isinstance(value, Excerpt):
        hashes = {file: sources().sha256[file] for file in value.files}
        return {"corpus": value.corpus.__name__, "files": hashes} | fingerprint("", value.choice)
    if is_dataclass(value) and not isinstance(value, type):
        return fingerprint(
            name, {field.name: getattr(value, field.name) for field in fields(value)}
        )
    if isinstance(value, partial):
        return fingerprint(name, [value.func, value.args, value.keywords])
    if callable(value) and hasattr(value, "__qualname__"):  # what it does counts as code
        return {"function": value.__qualname__}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise InputError(
        f"a stored result cannot be keyed by {name}, whose type is {type(value).__name__}"
    )


def is_on_disk(name: str, value: Any) -> bool:
    """Whether an argument stands for a user's file or model folder."""
    if isinstance(value, str):
        return name.endswith("model") and bool(value) and Path(value).is_dir()
    return isinstance(value, Path)


def model_folders(model: str | Path) -> list[Path]:
    """The local folders that a model is read from: its own, and those of an adapter's bases."""
    folders: list[Path] = []
    while is_on_disk("model", str(model)) and Path(model) not in folders:
        folders.append(Path(model))
        if not (path := Path(model, "adapter_config.json")).is_file():
            break
        try:
            model = json.loads(path.read_text("utf-8"))["base_model_name_or_path"]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged: it names no base model") from error
    return folders


def stamp(model: str) -> tuple[tuple[int, ...], ...]:
    """A quick mark of a local model's files, which any edit alters: none can keep a ctime."""
    files = (file for folder in model_folders(model) for file in sorted(folder.iterdir()))
    found = (file.stat() for file in files if file.is_file())
    return tuple((one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in found)


def _content_hash(path: Path) -> str:
    if not path.exists():
        raise InputError(f"no such file: {path}")
    digest = hashlib.sha256()
    for root in model_folders(path) or [path]:
        for file in sorted(filter(Path.is_file, root.rglob("*"))) if root.is_dir() else [root]:
            with file.open("rb") as content:
                digest.update(file.relative_to(root).as_posix().encode())
                digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def model_revisions(parameters: Mapping[str, Any]) -> dict[str, str]:
    """The cached commit of each hub model that a parameter ending in "model" names."""
    values = [value for name, value in parameters.items() if name.endswith("model")]
    names = [name for value in values for name in (value if isinstance(value, list) else [value])]
    return {name: commit for name in names if isinstance(name, str) and (commit := _commit(name))}


def _commit(model: str) -> str | None:
    try:
        config = try_to_load_from_cache(model, "config.json")
    except ValueError:  # no hub name, such as a served model's "llama3:8b"
        return None
    return Path(config).parent.name if isinstance(config, str) else None


def machine() -> dict[str, Any]:
    """The versions of the main packages in use, and the hardware."""
    torch = sys.modules.get("torch")
    gpu = torch.cuda.get_device_name() if torch and torch.cuda.is_available() else None
    return {
        "versions": {"python": platform.python_version()}
        | {name: version(name) for name in _PACKAGES if name in sys.modules},
        "hardware": {"cpu": _processor(), "cores": os.cpu_count(), "gpu": gpu},
    }


@cache
def _processor() -> str:
    return get_cpu_info().get("brand_raw", platform.machine())
