"""The UCTG paper's generation set-up: its prompts, and what each system writes after them."""

import re

import pandas as pd

from twistlib import corpora
from twistlib.complexity.uniformity.cleaning import tidy

# Marks that a wrong encoding has garbled in four prompts. The last is an emoticon.
_GARBLED = {" Ã¢â‚¬â„¢ ": "'", "Ã¢â‚¬Â¦": "... ", "Ã¢â‚¬Å. ": '"', r"\( Ã[^)]*\) ": ""}
# What `tidy` leaves of the tokeniser's work: "the 'Purge ' timings", "$ 3 million".
_LEFT_SPACE = re.compile(r" (?='(?!\w))|(?<=\$) (?=\d)")


def prompts() -> pd.DataFrame:
    """The 295 distinct prompts in ordinary spacing, each under the `row` where it first stands."""
    released = corpora.uctg_texts().prompt.drop_duplicates()
    restored = released.replace(_GARBLED, regex=True).map(tidy)
    return restored.map(lambda prompt: _LEFT_SPACE.sub("", prompt)).to_frame()
