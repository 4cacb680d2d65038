import numpy as np
import pytest
import torch

from twistlib import InputError
from twistlib.decoding.twisters.tree import Tree
from twistlib.models import inference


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
