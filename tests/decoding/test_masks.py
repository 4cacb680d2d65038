import pytest
import torch
from transformers import AutoTokenizer

from twistlib import InputError, generate
from twistlib.decoding import PACD
from twistlib.decoding.topics import PAPER_PROMPT
from twistlib.phonology import initial_sound

pytestmark = pytest.mark.slow

TOPICS = ["fun", "sad songs by the sea"]


@pytest.fixture(scope="module")
def tokenizer():
    name = "openai-community/gpt2"
    return AutoTokenizer.from_pretrained(name, padding_side="left", pad_token="<|endoftext|>")


def run(model, tokenizer, processor, topics=TOPICS, **options):
    prompts = [PAPER_PROMPT.format(topic=topic) for topic in topics]
    inputs = tokenizer(prompts, return_tensors="pt", padding=True)
    torch.manual_seed(0)
    ids = model.generate(**inputs, logits_processor=[processor], max_new_tokens=12, **options)
    texts = tokenizer.batch_decode(ids[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)
    return [text.strip() for text in texts]


def test_the_processor_gives_the_words_of_generate_and_can_be_used_again(gpt2, tokenizer):
    processor = PACD(tokenizer, [("F", "V"), "S Z"], max_length=8)
    expected = list(generate(TOPICS, "pacd", gpt2, max_length=8).text)
    assert run(gpt2.model, tokenizer, processor) == expected
    assert run(gpt2.model, tokenizer, processor) == expected


@pytest.mark.parametrize("options", [{"num_beams": 2}, {"do_sample": True}])
def test_each_prompt_keeps_its_sounds_with_beams_or_samples(gpt2, tokenizer, options):
    processor = PACD(tokenizer, ["F V", "S Z"], function_window=0, max_length=5)
    texts = run(gpt2.model, tokenizer, processor, num_return_sequences=2, **options)
    for text, sounds in zip(texts, ["FV", "FV", "SZ", "SZ"], strict=True):
        assert len(set(text.split())) == 5
        assert set(map(initial_sound, text.split())) <= set(sounds)


@pytest.mark.parametrize("do_sample", [False, True])
def test_an_exhausted_row_ends_and_the_other_goes_on(gpt2, tokenizer, do_sample):
    words = ["fish", "fly", "sea", "sun", "sand", "sail"]
    rules = {"dictionary": words, "function_words": [], "top_k": 60_000}
    texts = run(
        gpt2.model, tokenizer, PACD(tokenizer, ["F V", "S Z"], **rules), do_sample=do_sample
    )
    assert [sorted(text.split()) for text in texts] == [sorted(words[:2]), sorted(words[2:])]


def test_the_pairs_must_fit_the_batch(gpt2, tokenizer):
    with pytest.raises(InputError, match="3 pairs"):
        run(gpt2.model, tokenizer, PACD(tokenizer, ["F V", "S Z", "P B"]))
