import pandas as pd
import pytest
import torch
from tokenizers import ByteLevelBPETokenizer, processors
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM
from transformers import PreTrainedTokenizerFast as Tokenizer

from twistlib.models.tuned import PROMPTS

PAIRS = pd.DataFrame(
    [
        ("sea", "Six seals sail.", "A few animals travel by boat."),
        ("bees", "Busy bees buzz by big blue bells.", "Insects fly past flowers."),
        ("farm", "Five fat fowl flap.", "Some heavy birds move their wings."),
        ("rain", "Red roofs rattle while wet winds whirl west.", "A storm shakes the houses."),
    ],
    columns=["topic", "twister", "paraphrase"],
)
SHAPES = {
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 2, "initializer_range": 0.1},
    "llama": {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "initializer_range": 0.2,
    },
    "bart": {"d_model": 32, "init_std": 0.1, "dropout": 0.0, "decoder_start_token_id": 0}
    | {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in {"layers": 1, "attention_heads": 2, "ffn_dim": 64}.items()
    },
    "t5": {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    | {"feed_forward_proj": "gated-gelu", "decoder_start_token_id": 0, "dropout_rate": 0.0},
}


@pytest.fixture
def pairs():
    return PAIRS.copy()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of an untrained model of a real architecture: `tiny("gpt2")`."""
    root = tmp_path_factory.mktemp("tiny")

    def make(kind):
        if (root / kind).exists():
            return root / kind
        pieces = ByteLevelBPETokenizer()
        texts = [*PROMPTS.values(), *PAIRS.stack()]
        special = ["<pad>", "<end>"]
        pieces.train_from_iterator(texts, 400, 1, show_progress=False, special_tokens=special)
        ids = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1}
        config = AutoConfig.for_model(kind, vocab_size=400, **ids, **SHAPES[kind])
        if config.is_encoder_decoder:
            pieces.post_processor = processors.TemplateProcessing("$0 <end>", None, [("<end>", 1)])
        torch.manual_seed(0)
        auto = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
        auto.from_config(config).save_pretrained(root / kind)
        Tokenizer(tokenizer_object=pieces._tokenizer, eos_token="<end>").save_pretrained(
            root / kind
        )
        return root / kind

    return make
