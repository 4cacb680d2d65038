"""A rule of the user's own, in the listing, the masks and the processor."""

import pytest

from twistlib import InputError, generate
from twistlib.decoding import PACD, Rules
from twistlib.decoding.pacd.listing import judge, trace
from twistlib.decoding.topics import PAPER_PROMPT


def has_no_e(word):
    return "e" not in word.lower()


def pacd(lm, **rules):
    return generate("rural brewery", "pacd", lm, "B P", screen=False, **rules).iloc[0]


def by_the_processor(lm, processor):
    inputs = lm.tokenizer(PAPER_PROMPT.format(topic="rural brewery"), return_tensors="pt")
    ids = lm.model.generate(**inputs, logits_processor=[processor], max_new_tokens=6)
    return lm.tokenizer.decode(ids[0, inputs.input_ids.shape[1] :]).strip()


@pytest.mark.parametrize(
    ("word", "refusal"), [("the", "your rule"), ("beer", "your rule"), ("a", ""), ("bus", "")]
)
def test_the_rule_holds_for_function_words_and_others(word, refusal):
    assert judge(word, 1, [], ("B", "P"), Rules(allow=has_no_e)) == refusal


def test_a_rule_must_be_a_function():
    with pytest.raises(InputError, match=r"allow must be a function .* not a list"):
        Rules(allow=["beer"])


@pytest.mark.slow
def test_the_listing_the_masks_and_the_processor_agree(gpt2):
    rules = {"allow": has_no_e, "max_length": 6}
    text, steps = pacd(gpt2, **rules).text, trace("rural brewery", gpt2, "B P", **rules)
    assert text == "But back to basics but with"
    assert "".join(steps.token[steps.refusal == ""]).strip() == text
    assert by_the_processor(gpt2, PACD(gpt2.tokenizer, "B P", **rules)) == text


@pytest.mark.slow
def test_a_rule_is_asked_again_when_what_it_reads_has_changed(gpt2):
    banned = set()
    rules = {"allow": lambda word: word not in banned, "max_length": 6}
    processor = PACD(gpt2.tokenizer, "B P", **rules)
    assert pacd(gpt2, **rules).text == "But before you do begin building"
    assert by_the_processor(gpt2, processor) == "But before you do begin building"
    banned.add("you")
    assert "you" not in pacd(gpt2, **rules).text.split()
    assert "you" not in by_the_processor(gpt2, processor).split()


@pytest.mark.slow
def test_a_rule_that_allows_nothing_ends_the_text(gpt2):
    row = pacd(gpt2, allow=lambda word: False)
    assert (row.text, row.stop) == ("", "no word allowed")
