import pytest
import torch
from torch.nn.functional import dropout

from twistlib.experiments.training_speed import DYNAMIC, OURS, training_speed
from twistlib.models import open_model
from twistlib.models.kernels import fuse_activations
from twistlib.training.speed import cpu_kernels

pytestmark = pytest.mark.slow


def test_fast_dropout_is_dropout():
    values = torch.ones(401, 499, requires_grad=True)
    with cpu_kernels():
        torch.manual_seed(0)
        first, second = dropout(values, 0.1), torch.nn.Dropout(0.1)(values)
        torch.manual_seed(0)
        assert torch.equal(dropout(values, 0.1), first)
        assert torch.equal(dropout(values, 0.1, training=False), values)
    assert first.unique().tolist() == pytest.approx([0, 1 / 0.9])
    assert (first == 0).float().mean().item() == pytest.approx(0.1, abs=0.003)
    assert (first + second == 0).float().mean().item() == pytest.approx(0.01, abs=0.001)
    first.sum().backward()
    assert torch.equal(values.grad, first)


def test_the_fused_activation_is_the_same_function(tiny):
    model, ids = open_model(str(tiny("gpt2"))).model, torch.arange(2, 30)[None]
    before = model(ids).logits
    fuse_activations(model)
    assert isinstance(model.transformer.h[0].mlp.act, torch.nn.GELU)
    torch.testing.assert_close(model(ids).logits, before)


def test_the_benchmarks_trainers_reach_the_same_loss(tiny, pairs):
    table = training_speed(str(tiny("llama")), pairs, pairs)  # one update, and no dropout
    assert table.tokens.nunique() == 1
    assert table.loss[DYNAMIC] == pytest.approx(table.loss[OURS], abs=0.01)
