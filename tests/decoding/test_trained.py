"""`generate` and `rewrite` on folders such as `twistlib train` writes."""

import json

import pytest

from twistlib import InputError, generate, rewrite
from twistlib.decoding.answers import answer
from twistlib.models import load
from twistlib.models.tasks import SETTINGS_FILE

pytestmark = pytest.mark.slow

T5 = "google/flan-t5-small"


@pytest.fixture
def trained(random_model, tmp_path):
    def save(task):
        for part in random_model("llama"):
            part.save_pretrained(tmp_path)
        (tmp_path / SETTINGS_FILE).write_text(json.dumps({"task": task}))
        return tmp_path

    return save


def test_a_topic_model_is_decoded_freely_unless_a_method_is_named(trained):
    folder = trained("topic")
    expected = answer(load(folder), "topic", ["fun"], max_tokens=12, no_repeat=3)
    assert list(generate("fun", model=folder, max_tokens=12, screen=False).text) == expected
    assert generate("fun", "pacd", folder, max_length=3).sounds[0] == "F V"


def test_a_style_model_rewrites_with_its_own_prompt_and_nothing_else(trained):
    folder = trained("style")
    expected = answer(load(folder), "style", ["The dog sleeps."], no_repeat=3)
    assert list(rewrite(["The dog sleeps.", ""], model=folder, screen=False).text) == [
        *expected,
        "",
    ]
    with pytest.raises(InputError, match="give it to rewrite"):
        generate("fun", model=folder)
    with pytest.raises(InputError, match="leave out sounds"):
        rewrite("The dog sleeps.", model=folder, sounds="S")


def test_an_encoder_decoder_decodes_freely_but_takes_no_constraints():
    assert list(generate("fun", "free", T5, max_tokens=5).text) == answer(
        load(T5), "topic", ["fun"], max_tokens=5
    )
    for method in ("pacd", "beam"):
        with pytest.raises(InputError, match="needs a causal model"):
            generate("fun", method, T5)
