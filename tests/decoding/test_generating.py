import pytest

from twistlib import InputError, generate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("topics", "options", "cause"),
    [
        (["fun", "  "], {}, "topic 2 is empty"),
        ([None], {}, "topic 1 is empty"),
        ("?!", {}, "no English word"),
        ("sun " * 200, {}, "limit is 500"),
        ([7], {}, "not a string"),
        ("fun", {"method": "magic"}, "beam, pacd, free"),
        ("fun", {"sounds": ("S", "QQ")}, "unknown sound 'QQ'"),
        ("fun", {"sounds": "AA"}, "not a word-initial consonant"),
        ("fun", {"sounds": "S SH TH"}, "one or two sounds"),
        ("fun", {"n": 0}, "n must be"),
        ("fun", {"method": "pacd", "max_age": 6}, "pacd option 'max_age'"),
        ("fun", {"method": "pacd", "max_lenght": 6}, "max_length"),
        ("fun", {"method": "pacd", "temperature": -1}, "temperature"),
        ("fun", {"method": "pacd", "max_length": 2000}, "context of 1024"),
        ("fun", {"method": "pacd", "prompt": "no slot"}, "must contain"),
        ("fun", {"method": "free", "sounds": "S"}, "free option 'sounds'"),
    ],
)
def test_bad_input_is_named(topics, options, cause):
    with pytest.raises(InputError, match=cause):
        generate(topics, **options)


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(InputError, match="cannot load the model"):
        generate("fun", "pacd", tmp_path)


@pytest.mark.parametrize("method", ["beam", "pacd", "free"])
def test_no_topics_give_no_rows(gpt2, method):
    table = generate([], method, gpt2)
    assert table.empty and {"topic", "text", "sounds"} <= set(table)
