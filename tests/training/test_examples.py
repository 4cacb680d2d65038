import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoConfig, AutoTokenizer

from twistlib.errors import InputError
from twistlib.experiments.training_speed import stock_trainer
from twistlib.models import LanguageModel, open_model
from twistlib.training import Settings
from twistlib.training.examples import (
    Example,
    SimilarLengths,
    collate,
    encode_pairs,
    target_losses,
)
from twistlib.training.trainer import arguments

ONE = pd.DataFrame({"topic": ["rural  brewery\n"], "twister": ["Big brown barrels."]})


def without_weights(name):
    model = type("Model", (), {"config": AutoConfig.from_pretrained(name)})
    return LanguageModel(model, AutoTokenizer.from_pretrained(name))


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        ("openai-community/gpt2", "{}", " Big brown barrels.<|endoftext|>"),
        ("google/flan-t5-small", "{}</s>", "Big brown barrels.</s>"),
        ("facebook/bart-base", "<s>{}</s>", "<s>Big brown barrels.</s>"),
    ],
)
def test_the_papers_prompt_and_one_end_of_text(name, source, target):
    lm = without_weights(name)
    [example] = encode_pairs(lm, ONE, Settings())
    prompt = 'Generate a tongue-twister on the topic of "rural brewery".'
    assert [lm.tokenizer.decode(ids) for ids in example] == [source.format(prompt), target]


def test_a_spelt_out_end_of_text_is_only_text():
    lm = without_weights("openai-community/gpt2")
    [example] = encode_pairs(lm, ONE.assign(twister="a <|endoftext|> b"), Settings())
    assert example.target.count(lm.tokenizer.eos_token_id) == 1


def test_a_cut_target_is_not_taught_to_end(caplog):
    lm = without_weights("openai-community/gpt2")
    [example] = encode_pairs(lm, ONE, Settings(max_target_tokens=2))
    assert lm.tokenizer.decode(example.target) == " Big brown"
    assert "1 of 1 rows are cut" in caplog.text


def test_a_row_beyond_the_context_is_refused():
    lm = without_weights("openai-community/gpt2")
    with pytest.raises(InputError, match="the model reads 1024"):
        encode_pairs(lm, ONE.assign(twister="so " * 1100), Settings(max_target_tokens=2000))


def test_only_targets_are_labelled():
    batch = collate(
        [Example([5, 6, 7], [8, 1]), Example([5], [9, 1])], AutoConfig.for_model("gpt2")
    )
    assert batch["input_ids"].tolist() == [[5, 6, 7, 8], [5, 9, 1, 0]]
    assert batch["labels"].tolist() == [[-100, -100, 8, 1], [9, 1, -100, -100]]


@pytest.mark.parametrize("kind", ["gpt2", "llama", "bart", "t5"])
def test_the_loss_is_the_models_own_on_the_targets(tiny, pairs, tmp_path, kind):
    lm, settings = open_model(str(tiny(kind))), Settings("style", precision="float32")
    ours = target_losses(lm, pairs, "style")
    examples = encode_pairs(lm, pairs, settings)
    args = arguments(settings, tmp_path, 4, eval_strategy="no", load_best_model_at_end=False)
    stock = stock_trainer(lm, args, examples)
    batch = stock.data_collator(stock.train_dataset).to(lm.model.device)
    with torch.no_grad():
        expected = lm.model(**batch).loss.item()
    assert np.average(ours.loss, weights=ours.tokens) == pytest.approx(expected, rel=1e-5)


@given(st.lists(st.integers(1, 80), min_size=1, max_size=60), st.integers(1, 9), st.integers(0, 3))
def test_an_epoch_has_every_row_once(lengths, group, epoch):
    examples = [Example([0], [0] * length) for length in lengths]
    assert sorted(SimilarLengths(examples, group, 0, lambda: epoch)) == list(range(len(lengths)))


def test_groups_are_even_shuffled_and_new_each_epoch():
    lengths = np.random.default_rng(0).integers(20, 80, 1600)
    examples = [Example([], [0] * length) for length in lengths]
    first, second = (list(SimilarLengths(examples, 16, 0, lambda e=e: e)) for e in (0, 1))
    longest = lengths[first].reshape(-1, 16).max(1)
    assert 16 * longest.sum() < 1.05 * lengths.sum()
    assert longest[0] == lengths.max()
    assert abs(np.corrcoef(longest, range(100))[0, 1]) < 0.3
    assert set(first[:16]) != set(second[:16])
