from itertools import pairwise

import pytest
import torch

from twistlib import models
from twistlib.decoding.answers import answer, answer_tokens
from twistlib.errors import InputError
from twistlib.models import tuned

TEXTS = ["Bees.", "A storm shakes the houses on the hill.", "Some heavy birds.", "{style} {0}"]


@pytest.mark.parametrize("kind", ["gpt2", "llama", "bart", "t5"])
def test_a_batch_gets_what_generate_gives_one_at_a_time(tiny, kind):
    lm = models.load(tiny(kind))
    expected = []
    for text in TEXTS:
        prompt = f"Generate a tongue-twister by rewriting the following text: {text}"
        ids = torch.tensor([lm.tokenizer.encode(prompt)], device=lm.model.device)
        mask = torch.ones_like(ids)
        written = lm.model.generate(
            ids, attention_mask=mask, max_new_tokens=12, forced_eos_token_id=None
        )
        new = written[0, 1 if lm.model.config.is_encoder_decoder else ids.shape[1] :].tolist()
        expected.append([token for token in new if token != lm.tokenizer.eos_token_id])
    assert any(expected)
    assert answer_tokens(lm, "style", TEXTS, 12) == expected
    assert answer(lm, "style", []) == []


def test_a_prompt_that_leaves_no_room_is_refused(tiny):
    with pytest.raises(InputError, match=r"prompt 2 has .* tokens; the limit is 924"):
        answer(models.load(tiny("gpt2")), "style", ["short", "long " * 900])


def test_other_models_have_no_task(tiny, tmp_path):
    assert tuned.trained_task(tiny("gpt2")) is None
    assert tuned.trained_task("openai-community/gpt2") is None
    (tmp_path / "twistlib.json").write_text("[")
    with pytest.raises(InputError, match="damaged"):
        tuned.trained_task(tmp_path)


def test_plain_perplexity_needs_a_causal_model(tiny):
    with pytest.raises(InputError, match="encoder-decoder"):
        models.perplexity(["Bees buzz."], tiny("t5"))


@pytest.mark.parametrize("kind", ["gpt2", "t5"])
def test_no_repeat_breaks_a_loop(tiny, kind):
    def repeats(no_repeat):
        rows = answer_tokens(models.load(tiny(kind)), "style", TEXTS, 30, no_repeat=no_repeat)
        return sum(len(row) - 1 - len(set(pairwise(row))) for row in rows if row)

    assert repeats(0) > 0
    assert repeats(2) == 0
