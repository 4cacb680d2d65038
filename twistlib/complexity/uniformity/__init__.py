"""Uniform Complexity for Text Generation: does a continuation keep its prompt's complexity?"""

from twistlib.complexity.uniformity.benchmark import PROTOCOLS, uctg
from twistlib.complexity.uniformity.calibrated import MARGIN, calibrated_verdicts, paired_test
from twistlib.complexity.uniformity.cleaning import clean_alike
from twistlib.complexity.uniformity.correlations import correlate, similarity
from twistlib.complexity.uniformity.paper import paper_verdicts, welch_test
from twistlib.complexity.uniformity.reports import VERDICTS, summarise, to_latex, write_report
from twistlib.complexity.uniformity.selection import select_pairs
from twistlib.complexity.uniformity.windows import match_lengths

__all__ = [
    "MARGIN",
    "PROTOCOLS",
    "VERDICTS",
    "calibrated_verdicts",
    "clean_alike",
    "correlate",
    "match_lengths",
    "paired_test",
    "paper_verdicts",
    "select_pairs",
    "similarity",
    "summarise",
    "to_latex",
    "uctg",
    "welch_test",
    "write_report",
]
