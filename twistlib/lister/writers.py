"""Choosing the chat model that writes a set."""

from pathlib import Path
from typing import Any

from twistlib.errors import InputError, check_choice
from twistlib.models.chat import BatchWriter, EndpointWriter, LocalWriter, Writer

__all__ = ["BatchWriter", "EndpointWriter", "LocalWriter", "Writer", "make_writer"]

_OPTIONS = {
    "local": (),
    "endpoint": ("base_url", "concurrency", "retries", "key_variable"),
    "batch": ("answers",),
}


def make_writer(kind: str | None, folder: str | Path, seed: int = 0, **options: Any) -> Writer:
    """A writer by the name of its kind, as the command makes one.

    Args:
        kind: "local", "endpoint" or "batch". With none, `answers` means batch files and
            `base_url` an endpoint; otherwise it is local.
        folder: The run's folder, in which a batch's `requests.jsonl` is written.
        seed: For the local writer.
        **options: The writer's own arguments. One that is None keeps its default.

    Returns:
        A `LocalWriter`, an `EndpointWriter` or a `BatchWriter`.

    Example:
        >>> type(make_writer("batch", "my-set", model="my-model")).__name__
        'BatchWriter'
    """
    given = {name: value for name, value in options.items() if value is not None}
    kind = kind or (
        "batch" if "answers" in given else "endpoint" if "base_url" in given else "local"
    )
    check_choice("writer", kind, _OPTIONS)
    for owner, names in _OPTIONS.items():
        if owner != kind and (stray := given.keys() & names):
            raise InputError(f"{min(stray)} is an option of the {owner} writer, not the {kind} one")
    if kind == "local":
        return LocalWriter(seed=seed, **given)
    if kind == "batch":
        return BatchWriter(Path(folder) / "requests.jsonl", **given)
    return EndpointWriter(**given)
