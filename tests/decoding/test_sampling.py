import numpy as np
import pytest
import torch
from transformers import TopPLogitsWarper

from twistlib.models.sampling import sample_nucleus


@pytest.mark.parametrize("top_p", [0.05, 0.5, 0.9, 1.0])
def test_draws_follow_the_nucleus_of_transformers(top_p):
    logits = torch.randn(1, 12, generator=torch.Generator().manual_seed(0))
    expected = TopPLogitsWarper(top_p)(None, logits).softmax(1)[0]
    generators = [np.random.default_rng(0)] * 20_000
    drawn = sample_nucleus(logits.softmax(1).expand(len(generators), -1), top_p, generators)
    shares = torch.bincount(drawn, minlength=12) / len(drawn)
    assert torch.equal(shares > 0, expected > 0)
    assert torch.allclose(shares, expected, atol=0.01)
