"""spaCy's English pipeline, with the same answers in less time."""

import re
from functools import cache
from typing import Any

import numpy as np
lazy import spacy
lazy from spacy.language import Language
lazy from thinc.api import Model, use_ops, with_array

MODEL = "en_core_web_sm"

_EMBED_LAYERS = 5  # in spaCy's MultiHashEmbed, when it has no static vectors
_UNBROKEN = re.compile(r"\S{100}")  # left as one token: spaCy would take quadratic time to split it


@cache
def pipeline() -> Language:
    """The one pipeline of this process."""
    with use_ops("numpy", use_blis=False):  # NumPy's matrix products are twice as fast as thinc's
        nlp: Any = spacy.load(MODEL, exclude=["senter"])
    nlp.tokenizer.token_match = _UNBROKEN.match
    lemmas = nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")
    for tag, listed in list(lemmas.items()):
        lemmas[tag] = set(listed)  # spaCy would search a list of up to 57,000 for each new word
    for name in "tok2vec", "ner":
        for layer in list(nlp.get_pipe(name).model.walk()):
            if layer.name.startswith("extract_features") and len(layer.layers) == _EMBED_LAYERS:
                _embed_once(layer)
    return nlp


def _embed_once(embedding: Any) -> None:
    """A token's first vector depends on its spelling alone, so a batch needs it once for each.

    The layers of spaCy's `MultiHashEmbed` list attributes, join texts, hash, mix, and part texts.
    """
    hashing, mixing = (layer.layers[0] for layer in embedding.layers[2:4])

    def forward(_model: Any, attributes: np.ndarray, is_train: bool) -> tuple[np.ndarray, Any]:
        keys = np.ascontiguousarray(attributes).view(f"V{attributes[0].nbytes}")[:, 0]
        _, first, places = np.unique(keys, return_index=True, return_inverse=True)
        return mixing.predict(hashing.predict(attributes[first]))[places], None

    embedding.layers[2:4] = [with_array(Model("embed_once", forward))]
