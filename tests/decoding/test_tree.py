import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from twistlib import InputError
from twistlib.decoding.twisters.tree import Tree
from twistlib.models import inference

pytestmark = pytest.mark.slow


def plain(model, ids):
    return model(torch.tensor([ids])).logits[0].log_softmax(-1).numpy()


@pytest.mark.parametrize("name", ["gpt2", "small"])
def test_each_branch_reads_as_if_it_were_alone(request, name):
    model = request.getfixturevalue(name).model
    prompts = [[50, 60, 70], [50, 60, 80, 90, 100]]
    with inference(model):
        tree = Tree(model, prompts, room=2)
        first, second = (root.slots for root in tree.roots)
        _, (one, _) = tree.grow([[(first, [300])], [(second, [400, 500]), (second, [600])]])
        tree.keep([1])
        ((branch,),) = tree.grow([[(one.slots, [700, 800])]])
        expected = plain(model, [*prompts[1], 400, 500, 700, 800])
    np.testing.assert_allclose(branch.next, expected[-1], atol=2e-3)
    assert one.inner == pytest.approx(expected[-4, 500], abs=2e-3)
    assert branch.inner == pytest.approx(expected[-2, 800], abs=2e-3)


@pytest.mark.parametrize("kind", ["bloom", "mamba", "jamba", "rwkv"])
def test_a_model_that_would_mix_branches_is_refused(random_model, kind):
    with pytest.raises(InputError, match="PACD takes any causal model"):
        Tree(random_model(kind).model, [[5, 6, 7]], room=4)


WINDOWED = {
    "mistral": {"sliding_window": 4},
    "gemma2": {"sliding_window": 4, "head_dim": 8},
    "qwen2": {"sliding_window": 4, "use_sliding_window": True, "max_window_layers": 1},
    "gpt_neo": {"window_size": 4, "attention_types": [[["global", "local"], 1]]},
}


@pytest.mark.parametrize("kind", WINDOWED)
def test_a_sliding_window_counts_tokens_of_the_branch_and_not_slots(kind):
    torch.manual_seed(0)
    sizes = {"vocab_size": 100, "hidden_size": 32, "intermediate_size": 64}
    sizes |= {"num_hidden_layers": 2, "num_attention_heads": 4, "num_key_value_heads": 4}
    if kind == "gpt_neo":  # fewer positions than the slots that are filled below
        sizes = {"vocab_size": 100, "hidden_size": 32, "num_layers": 2, "num_heads": 4}
        sizes |= {"max_position_embeddings": 20}
    config = AutoConfig.for_model(kind, initializer_range=0.3, **sizes, **WINDOWED[kind])
    model = AutoModelForCausalLM.from_config(config).eval()
    text = [5, 6, 7, 8, 9, 10, 11]
    with inference(model):
        tree = Tree(model, [[*text[:5], 3], text], room=2)
        tree.keep([1])
        branch = tree.roots[1]
        for token in range(20, 26):
            others = [(branch.slots, [token + 30, token + 40]), (branch.slots, [token + 50])]
            ((*_, branch),) = tree.grow([[*others, (branch.slots, [token])]])
            text.append(token)
            np.testing.assert_allclose(branch.next, plain(model, text)[-1], atol=1e-3)
