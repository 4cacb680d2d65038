"""A run's folder: its settings, its checkpoints while it lasts, and at last the best model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from twistlib.errors import InputError
from twistlib.files import exclusive, write_whole
from twistlib.models.tasks import CHECKPOINTS, SETTINGS_FILE, is_finished

BASE = "base"  # in the settings, for a local model only: the digests of its files

_LOCK = ".twistlib.lock"
_MAY_CHANGE = ("accumulate", "gradient_checkpointing")  # they save memory, and alter no update


def check(folder: Path, recipe: dict[str, Any]) -> None:
    """Refuse a folder that holds anything but this run, or one that saved nothing."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; the output must be a folder")
    if not (folder / SETTINGS_FILE).exists():
        if folder.exists() and any(
            not path.name.startswith(".twistlib") for path in folder.iterdir()
        ):
            raise InputError(f"{folder} holds other files; choose a new or empty folder")
        return
    saved = _read_json(folder / SETTINGS_FILE)
    if not isinstance(saved, dict) or saved.keys() - {BASE} != recipe.keys() - {BASE}:
        raise InputError(f"{folder} holds a {SETTINGS_FILE} of another kind; choose another folder")
    shared = (name for name in recipe if name in saved and name not in _MAY_CHANGE)
    changed = [name for name in shared if saved[name] != recipe[name]]
    if changed and (is_finished(folder) or last_checkpoint(folder)):
        if (name := changed[0]) == BASE:
            raise InputError(
                f"the model in {recipe['model']} has changed since the run in {folder} began; "
                "choose another folder"
            )
        detail = "other rows" if name == "rows" else f"{name} {saved[name]}, not {recipe[name]}"
        raise InputError(f"{folder} holds a run with {detail}; choose another folder")


@contextmanager
def claimed(folder: Path, recipe: dict[str, Any]) -> Iterator[None]:
    """Hold a folder for one run, and write its settings there."""
    with exclusive(folder, _LOCK):
        check(folder, recipe)
        write_whole(folder / SETTINGS_FILE, json.dumps(recipe, indent=2) + "\n")
        yield


def last_checkpoint(folder: Path) -> Path | None:
    """The newest checkpoint that was saved to the end. Trainer writes its state last."""
    states = folder.glob(f"{CHECKPOINTS}/checkpoint-*/trainer_state.json")
    whole = {state["global_step"]: path.parent for path in states if (state := _read_json(path))}
    return whole[max(whole)] if whole else None


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text("utf-8"))
    except ValueError:
        return None
