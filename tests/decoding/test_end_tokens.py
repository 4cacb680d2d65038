import pytest

from twistlib import generate
from twistlib.decoding.answers import answer_tokens

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("no_repeat", [0, 50])
def test_every_end_token_of_the_generation_config_ends_a_text(random_model, no_repeat):
    lm = random_model("llama")
    (whole,) = answer_tokens(lm, "topic", ["fun"], max_tokens=8)
    lm.model.generation_config.eos_token_id = [lm.tokenizer.eos_token_id, whole[3]]
    expected = whole[: whole.index(whole[3])]
    assert answer_tokens(lm, "topic", ["fun"], max_tokens=8) == [expected]
    table = generate("fun", "free", lm, max_tokens=8, no_repeat=no_repeat, screen=False)
    assert table.text[0] == lm.tokenizer.decode(expected, skip_special_tokens=True).strip()
    assert table.stop[0] == "end of text"
