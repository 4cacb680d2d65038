"""Text complexity: 160 features, and the test of whether a continuation keeps its prompt's."""

from twistlib.complexity.extraction import features, stream_features
from twistlib.complexity.families import FAMILIES, catalogue
from twistlib.complexity.parsing import Parse
lazy from twistlib.complexity.uniformity import uctg

__all__ = ["FAMILIES", "Parse", "catalogue", "features", "stream_features", "uctg"]
