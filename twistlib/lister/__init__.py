"""TwisterLister: the pipeline that makes training data in section 4 of Train & Constrain.

Each stage takes a table and returns it with more columns. No stage removes a row: it names its
reason in the column `dropped`, and later stages pass over that row. `build` runs them all.
"""

from twistlib.lister.banks import add_banks
from twistlib.lister.filters import Limits, filter_twisters, kept
from twistlib.lister.folders import read_banks, read_run
from twistlib.lister.loading import held_out_set, open_set, read_twisters
from twistlib.lister.pipeline import adopt, build
from twistlib.lister.splits import add_splits, add_transcriptions, drop_test_overlap, training_split
from twistlib.lister.summaries import funnel, is_finished, openings, report, statistics
from twistlib.lister.topics import draw_topics
from twistlib.lister.twin_banks import add_twin_banks
from twistlib.lister.writers import BatchWriter, EndpointWriter, LocalWriter, Writer, make_writer
from twistlib.lister.writing import ask, write_twisters
from twistlib.models.replies import Reply

__all__ = [
    "BatchWriter",
    "EndpointWriter",
    "Limits",
    "LocalWriter",
    "Reply",
    "Writer",
    "add_banks",
    "add_splits",
    "add_transcriptions",
    "add_twin_banks",
    "adopt",
    "ask",
    "build",
    "draw_topics",
    "drop_test_overlap",
    "filter_twisters",
    "funnel",
    "held_out_set",
    "is_finished",
    "kept",
    "make_writer",
    "open_set",
    "openings",
    "read_banks",
    "read_run",
    "read_twisters",
    "report",
    "statistics",
    "training_split",
    "write_twisters",
]
