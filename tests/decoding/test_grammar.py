import pytest
from hypothesis import given
from hypothesis import strategies as st

from twistlib.decoding.twisters.grammar import CLOSED_WORDS, can_end, may_follow, readings
from twistlib.phonology.wordclasses import word_classes


def is_sentence(text):
    classes = [CLOSED_WORDS.get(word) or word_classes()[word].classes for word in text.split()]
    return any(map(can_end, readings(classes)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("she sells shells by the shore", True),
        ("six silly sailors slowly sail south", True),
        ("Betty bought butter because Bob bakes bread", True),
        ("the baker should bake bread to please people", True),
        ("pirates pearls parrots beaches", False),  # no verb
        ("the pirate bury pearls", False),  # no agreement
        ("pirate buries pearls", False),  # no article
        ("pirates bury pearls beneath the", False),  # unfinished
        ("bread baked by the baker", False),  # a participle is no verb
    ],
)
def test_what_is_a_sentence(text, expected):
    assert is_sentence(text) is expected


@given(st.data())
def test_every_start_that_it_allows_can_be_finished(data):
    classes = ""
    for _ in range(data.draw(st.integers(1, 12))):
        classes += data.draw(st.sampled_from(may_follow(classes) or [""]))
    assert any(can_end(classes, within) for within in range(6))
