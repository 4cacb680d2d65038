"""The meaning of each word in the lexicon, as a vector that can be compared with a topic's."""

from functools import lru_cache

import numpy as np
import pandas as pd

from twistlib.models import ENCODER, embed
from twistlib.phonology import lexicon
from twistlib.results import in_cache
from twistlib.results.provenance import stamp


def word_vectors(model: str = ENCODER) -> tuple[list[str], np.ndarray]:
    """The lexicon's words and their unit vectors. The first call on a machine takes a minute."""
    return _word_vectors(model, stamp(model))


@lru_cache(maxsize=2)
def _word_vectors(model: str, _stamp: object) -> tuple[list[str], np.ndarray]:
    words = list(lexicon())
    table = in_cache(_embed_words, model=model, words=pd.Series(words))
    return words, table.to_numpy(np.float32)


def _embed_words(model: str, words: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(embed(list(words), model).astype(np.float16)).rename(columns=str)
