"""Batch reruns: notebooks over a grid of parameters, here or on a cluster, into one table."""

from twistlib.errors import MissingData

try:
    from twistlib.batch.running import RunsFailed, preview, run
except ModuleNotFoundError as error:
    raise MissingData(
        f"running notebooks needs {error.name}; "
        'in a clone of twistlib, run: pip install --editable ".[notebooks]"'
    ) from error

__all__ = ["RunsFailed", "preview", "run"]
