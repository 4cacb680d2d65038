"""What can be known to be wrong with a run's parameters, beyond their names and types."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from twistlib.errors import InputError, check_at_least, check_choice
from twistlib.tables import read_columns
lazy from twistlib.complexity.families import select
lazy from twistlib.complexity.uniformity.benchmark import PROTOCOLS
lazy from twistlib.models.tasks import TASKS
lazy from twistlib.phonology import parse_sounds
lazy from twistlib.rating.forms import FORMS

INPUT = re.compile(r"input(_\w+)?|data|items|pairs|load|answers|corpus|file|checkpoint|\w*model")
_PATH = re.compile(r"(\.{1,2}|~)?/.+|.+\.(csv|tsv|jsonl?|parquet|xlsx|txt)", re.IGNORECASE)


def exists(name: str, folder: Path) -> bool:
    """Whether a text, which may be any prose, is the name of a file or folder."""
    try:
        path = folder / Path(name).expanduser()
        return bool(name) and (path.is_file() or path.is_dir())
    except OSError, RuntimeError:  # too long for a name, or ~ and no user's name
        return False


def texts_in(value: Any) -> list[str]:
    """The texts that a parameter's value is or holds."""
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in texts_in(item)]
    return [value] if isinstance(value, str) else []


def check_inputs(values: dict[str, Any]) -> None:
    """Refuse a path that leads nowhere, in a parameter that is named as an input."""
    for name in filter(INPUT.fullmatch, values):
        for text in texts_in(values[name]):
            if _PATH.fullmatch(text) and not exists(text, Path()):
                raise InputError(f"parameter {name}: no such file or folder: {text}")


def check_chapter(values: dict[str, Any], defaults: dict[str, Any]) -> None:
    """Refuse what one of the book's chapters would: a name means the same in all of them."""
    for name, value in values.items():
        if value == defaults[name]:
            continue
        if type(value) is int and defaults[name] >= 0:
            check_at_least(0, **{name: value})
        if name == "alpha" and not 0 < value < 1:
            raise InputError(f"alpha must be between 0 and 1, not {value}")
        for model in texts_in(value) if name.endswith("model") else []:
            if re.search(r"[\s,]", model) and not exists(model, Path()):
                raise InputError(f"{name} {model!r} is no name or folder; write several as [a, b]")
        if value and name in _CHECKS:
            _CHECKS[name](value)
    if values.get("input") and {"prompt", "continuation"} <= values.keys():
        columns = values["continuation"] or ["continuation"]
        read_columns(values["input"], [values["prompt"], *columns])


# These are lambdas so that nothing is imported for a parameter that is left alone.
_CHECKS: dict[str, Callable[[Any], object]] = {
    "sounds": lambda sounds: parse_sounds(sounds),
    "family": lambda names: select(families=names),
    "feature": lambda names: select(names=names),
    "protocol": lambda name: check_choice("protocol", name, PROTOCOLS),
    "form": lambda name: check_choice("form", name, FORMS),
    "task": lambda name: check_choice("task", name, TASKS),
    "writer": lambda name: check_choice("writer", name, ("local", "endpoint", "batch")),
}
