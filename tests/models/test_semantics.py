import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertModel

from twistlib.models import ENCODER, embed, semantics

pytestmark = pytest.mark.slow


def test_a_retrained_encoder_gives_new_vectors(tmp_path, monkeypatch):
    monkeypatch.setenv("TWISTLIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(semantics, "lexicon", lambda: {"sea": "S", "ship": "SH"})
    AutoTokenizer.from_pretrained(ENCODER).save_pretrained(folder := str(tmp_path / "encoder"))
    config = BertConfig(
        hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8
    )
    for seed in 0, 1:
        torch.manual_seed(seed)
        BertModel(config).save_pretrained(folder)
        words, vectors = semantics.word_vectors(folder)
        np.testing.assert_allclose(vectors, embed(words, folder), atol=1e-3)
