"""Stored results: their keys, the code behind them, their files, resuming and reproducing."""

lazy from twistlib.results.records import records_folder, results_folder
lazy from twistlib.results.steps import OutOfDate, in_cache, in_parts, step, stored, used
lazy from twistlib.results.storage import read

__all__ = [
    "OutOfDate",
    "in_cache",
    "in_parts",
    "read",
    "records_folder",
    "results_folder",
    "step",
    "stored",
    "used",
]
