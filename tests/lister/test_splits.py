import pandas as pd
import pytest

from twistlib import InputError
from twistlib.lister import add_splits, add_transcriptions, drop_test_overlap, training_split

FILLER = "would twelve timid toads trade their toast for twenty tarts tomorrow?"


def test_transcriptions_of_both_texts():
    table = pd.DataFrame(
        {"twister": "She sells.", "paraphrase": "Go", "dropped": ["", "offensive"]}
    )
    assert add_transcriptions(table).iloc[:, 3:].to_dict("list") == {
        "twister_arpabet": ["SH IY1  S EH1 L Z", ""],
        "twister_ipa": ["ʃi sɛlz", ""],
        "paraphrase_arpabet": ["G OW1", ""],
        "paraphrase_ipa": ["ɡoʊ", ""],
    }


def test_nothing_is_shared_with_the_test_set():
    test = pd.DataFrame({"topic": ["sea Ships"], "twister": ["Six ships sail the sea."]})
    twisters = ["Big pigs bop.", "The sea, six ships sailed.", "Two tiny dogs."]
    table = pd.DataFrame({"topic": ["ships sea", "a", "b"], "twister": twisters, "dropped": ""})
    assert list(drop_test_overlap(table, test).dropped) == ["test topic", "near a test twister", ""]


@pytest.mark.parametrize(
    ("twister", "known", "is_copy"),
    [
        ("Lazy llamas lick lollies.", "Lovely llamas like lilies.", False),
        ("Purple pandas paint pots.", "Purple parrots pat pans.", False),
        ("Big black bears.", "Big black bugs.", False),
        ("Is this the witch?", "Which witch is which?", False),
        ("Toy boat!", "Toy boat, toy boat, toy boat.", True),
        ("A lazy lamb licked a lemon.", "Lazy lambs lick lemons.", True),
        ("Sue stacks seashells by the seashore.", "Sue stacks sea shells by the sea shore.", True),
        ("Ten tame tigers took tea in town.", "If ten tame tigers took tea, " + FILLER, True),
    ],
)
def test_a_short_text_is_dropped_only_if_it_is_a_copy(twister, known, is_copy):
    test = pd.DataFrame({"topic": ["a"], "twister": [known]})
    table = pd.DataFrame({"topic": ["b"], "twister": [twister], "dropped": ""})
    assert (drop_test_overlap(table, test).dropped[0] != "") == is_copy
    assert (drop_test_overlap(table.assign(prompt="A"), test).dropped[0] != "") == is_copy


def test_splits_are_seeded_nested_and_apart():
    table = pd.DataFrame({"twister": [f"Text {n}" for n in range(101)], "dropped": ""})
    table.loc[0, "dropped"] = "offensive"
    split = add_splits(table)
    assert split.split.value_counts().to_dict() == {"train": 86, "validation": 14, "": 1}
    assert training_split(split, 40).head(20).equals(training_split(split, 20))
    assert set(training_split(split, 86).split) == {"train"}
    assert add_splits(table[::-1]).sort_index().equals(split)
    assert not add_splits(table, seed=1).equals(split)
    with pytest.raises(InputError, match="has 86 training rows"):
        training_split(split, 87)
    with pytest.raises(InputError, match="only 100 twisters"):
        add_splits(table, validation=101)
