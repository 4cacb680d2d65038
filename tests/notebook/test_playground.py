import pytest

from twistlib.notebook.playground import playground


@pytest.mark.slow
def test_the_button_writes_a_twister_or_says_what_is_wrong():
    topic, sounds, _, button, result = playground("<b>fun", "HuggingFaceTB/SmolLM2-135M").children
    sounds.value = "F V"
    button.click()
    assert "<mark" in result.value and "/f/ /v/" in result.value and "<b>" not in result.value
    topic.value = ""
    button.click()
    assert result.value == "topic 1 is empty"
