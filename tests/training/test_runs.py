"""A run of the book gives the outputs of the weights that its folder holds now."""

import torch
from transformers import AutoModelForCausalLM

from twistlib.decoding.answers import answer
from twistlib.experiments import training
from twistlib.models import load


def test_outputs_follow_the_weights_in_the_folder(tiny):
    run = training.Run("Tiny", str(tiny("gpt2")), size=4, epochs=1, validation_rows=2, max_tokens=6)
    before, folder = training.outputs(run, ["red bus"]), training.weights(run)
    assert training.outputs(run, ["red bus"]).equals(before)

    torch.manual_seed(1)
    model = AutoModelForCausalLM.from_pretrained(folder)
    with torch.no_grad():
        for weights in model.parameters():
            weights.normal_()
    model.save_pretrained(folder)

    after = training.outputs(run, ["red bus"])
    assert after.text.tolist() == answer(load(folder), "topic", ["red bus"], max_tokens=6)
    assert after.text.item() != before.text.item()
