import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from twistlib.models import LanguageModel, load

TINY = {
    "llama": {"num_attention_heads": 4, "num_key_value_heads": 2, "intermediate_size": 64},
    "mistral": {"num_attention_heads": 4, "num_key_value_heads": 2, "sliding_window": 8},
    "bloom": {"num_attention_heads": 4},
    "mamba": {},
    "jamba": {
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "intermediate_size": 64,
        "num_experts": 2,
        "attn_layer_period": 2,
        "attn_layer_offset": 1,
    },
    "rwkv": {},
}


@pytest.fixture(scope="session")
def gpt2():
    return load("openai-community/gpt2")


@pytest.fixture(scope="session")
def small():
    return load("HuggingFaceTB/SmolLM2-135M")


@pytest.fixture(scope="session")
def random_model():
    """A tiny model of any architecture, on a SentencePiece tokenizer with fewer tokens than it."""
    tokenizer = AutoTokenizer.from_pretrained("google/flan-t5-small")

    def build(kind):
        torch.manual_seed(0)
        sizes = {"vocab_size": 32128, "hidden_size": 32, "num_hidden_layers": 2, **TINY[kind]}
        config = AutoConfig.for_model(kind, initializer_range=0.5, **sizes)
        return LanguageModel(AutoModelForCausalLM.from_config(config).eval(), tokenizer)

    return build
