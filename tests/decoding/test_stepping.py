from random import Random

import pytest
import torch

from twistlib.models.token_loop import STOP, decode


@pytest.mark.parametrize("seed", range(4))
def test_rows_that_swap_texts_and_drop_out_get_the_logits_of_their_own_text(random_model, seed):
    model, draw = random_model("llama").model, Random(seed)
    prompts = [[5, 6, 7]] * 3 + [[5, 6, 8, 9]] * 3
    gaps = []

    def choose(logits, rows, written):
        for scores, row, tokens in zip(logits, rows, written, strict=True):
            alone = model(torch.tensor([prompts[row] + tokens])).logits[0, -1]
            gaps.append((scores - alone).abs().max())
        return [STOP if draw.random() < 0.05 else draw.choice([10, 11]) for _ in rows]

    def resample(rows, written):
        kinds = {row: (row // 3, len(text)) for row, text in zip(rows, written, strict=True)}
        kin = [[other for other in rows if kinds[other] == kinds[row]] for row in rows]
        return list(map(draw.choice, kin))

    decode(model, prompts, choose, 12, len(prompts), resample)
    assert len(gaps) > 20 and max(gaps) < 1e-3


@pytest.mark.parametrize("kind", ["llama", "mistral", "bloom", "mamba", "jamba", "rwkv"])
def test_every_kind_of_cache_gives_the_logits_of_reading_afresh(random_model, kind):
    model, gaps = random_model(kind).model, []
    prompts = [[5, 6, 7, 8, 9]] * 2 + [[5, 6, 8, 9, 10]] * 2 + [[5, 6, *range(20, 40)]]

    def choose(logits, rows, written):
        for scores, row, tokens in zip(logits, rows, written, strict=True):
            alone = model(torch.tensor([prompts[row] + tokens]), use_cache=False).logits[0, -1]
            gaps.append((scores - alone).abs().max())
        return [11 + row for row in rows]

    decode(model, prompts, choose, 4, len(prompts))
    assert len(gaps) == 20 and max(gaps) < 1e-3


def test_a_long_prompt_is_read_at_once_when_no_other_row_is_writing(random_model):
    model, calls = random_model("llama").model, []
    prompts = [[5, 6], list(range(5, 105))]

    def likeliest(logits, rows, written):
        return logits.argmax(1).tolist()

    alone = [decode(model, [prompt], likeliest, 3, 1)[0] for prompt in prompts]
    model.register_forward_hook(lambda *_: calls.append(1))
    assert decode(model, prompts, likeliest, 3, 2) == alone
    assert len(calls) == 1 + 3 + 3  # the shared token, and each row in turn
