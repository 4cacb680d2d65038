import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from twistlib.models.kernels import decoding_kernels, fast_products


@pytest.mark.parametrize("rows", [1, 40])
@pytest.mark.parametrize("biased", [False, True])
def test_products_keep_their_values(rows, biased):
    torch.manual_seed(0)
    inputs, weight = torch.randn(2, rows + 3, 16)[:, 3:], torch.randn(24, 16)
    bias = torch.randn(24)

    def products():
        linear = torch.nn.functional.linear(inputs, weight, bias if biased else None)
        return linear, torch.addmm(bias, inputs[0], weight.T.contiguous())

    expected = products()
    with torch.inference_mode(), fast_products(inputs.device):
        torch.testing.assert_close(products(), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
@pytest.mark.parametrize("tokens", [1, 10**6])
def test_decoding_kernels_keep_the_logits_and_leave_the_model_as_found(kind, tokens):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = AutoConfig.for_model(kind, initializer_range=0.2, **sizes)
    model, ids = AutoModelForCausalLM.from_config(config).eval(), torch.randint(1000, (16, 2))
    modules = list(model.modules())
    with torch.inference_mode():
        expected = model(ids).logits
        with decoding_kernels(model, len(ids), tokens):
            for rows in (16, 5, 1):  # the weights are packed for the first, and used again
                found = model(ids[:rows]).logits
                torch.testing.assert_close(found, expected[:rows], atol=1e-4, rtol=1e-4)
    assert list(model.modules()) == modules
