import numpy as np
import pandas as pd
import spacy

from twistlib.complexity.pipeline import MODEL, pipeline
from twistlib.datasets import PROJECT_DATA

EXAMPLE = pd.read_csv(PROJECT_DATA / "examples/uctg-example.csv")
TEXTS = [
    " ".join([*EXAMPLE.plain[:12], *EXAMPLE.ornate[:6]]),
    "Dr. Lee flew to Paris on 3 May; the geese stared, hoping to fly too.",
]


def test_the_answers_are_those_of_spacy_as_it_comes():
    attributes = ["ORTH", "TAG", "POS", "LEMMA", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE"]
    for ours, theirs in zip(pipeline().pipe(TEXTS), spacy.load(MODEL).pipe(TEXTS), strict=True):
        np.testing.assert_array_equal(ours.to_array(attributes), theirs.to_array(attributes))
        np.testing.assert_allclose(ours.tensor, theirs.tensor, atol=1e-3)


def test_both_networks_embed_each_spelling_once():
    for name in "tok2vec", "ner":
        layers = [layer.name for layer in pipeline().get_pipe(name).model.walk()]
        assert layers.count("embed_once") == 1
