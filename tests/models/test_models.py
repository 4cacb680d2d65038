import os
import shutil

import numpy as np
import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoTokenizer, GPT2Config, GPT2LMHeadModel

from twistlib import InputError
from twistlib.models import embed, load, perplexity
from twistlib.models.tasks import SETTINGS_FILE

pytestmark = pytest.mark.slow


def save(folder, seed):
    torch.manual_seed(seed)
    model = GPT2LMHeadModel(GPT2Config(n_embd=4, n_layer=1, n_head=1, n_positions=16))
    model.save_pretrained(folder)
    return model


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    save(folder := tmp_path_factory.mktemp("model"), 0)
    AutoTokenizer.from_pretrained("openai-community/gpt2").save_pretrained(folder)
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "model")


@pytest.mark.parametrize("name", ["model", "adapter"])
def test_a_model_is_shared_until_it_or_its_base_is_retrained(folder, tmp_path, name):
    lora = LoraConfig(target_modules=["c_attn"], fan_in_fan_out=True)
    get_peft_model(GPT2LMHeadModel.from_pretrained(folder), lora).save_pretrained(
        tmp_path / "adapter", save_embedding_layers=False
    )
    assert load(tmp_path / name).model is load(tmp_path / name).model
    retrained, weights = save(tmp_path / "other", 1), folder / "model.safetensors"
    before = weights.stat()
    weights.write_bytes((tmp_path / "other" / weights.name).read_bytes())
    os.utime(weights, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert weights.stat().st_size == before.st_size
    assert load(tmp_path / name).model.lm_head.weight.cpu().equal(retrained.lm_head.weight)


@pytest.mark.parametrize("name", ["model.safetensors", "config.json", "tokenizer.json"])
def test_a_model_with_a_torn_file_is_named(folder, name):
    os.truncate(folder / name, (folder / name).stat().st_size // 2)
    with pytest.raises(InputError, match=str(folder)):
        load(folder)


def test_a_model_whose_training_was_killed_in_its_last_save_is_refused(folder):
    (folder / "checkpoints").mkdir()
    (folder / SETTINGS_FILE).write_text("{}")
    with pytest.raises(InputError, match="unfinished"):
        load(folder)


def test_perplexity_reads_a_whole_text_or_refuses_it(folder):
    assert np.isfinite(perplexity([" sea" * 15], folder)).all()
    with pytest.raises(InputError, match="text 2 has 17 tokens"):
        perplexity(["sea", " sea" * 16], folder)


def test_the_end_of_a_long_text_counts_in_its_embedding():
    sea, cake = "Ships sail the sea. " * 102, "Bakers bake cake. " * 150
    both, first, short, _ = embed([sea + cake, sea, "Bakers bake cake.", ""])
    assert both @ short > first @ short + 0.2
    np.testing.assert_allclose(short, embed(["Bakers bake cake."])[0], atol=1e-5)
    assert np.linalg.norm(both) == pytest.approx(1, 1e-5) and embed([]).shape == (0, 384)


def test_the_name_of_a_special_token_is_read_as_text(folder):
    with pytest.raises(InputError, match=r"text 1 has \d+ tokens"):
        perplexity(["<|endoftext|>" * 4], folder)  # four special tokens would fit
