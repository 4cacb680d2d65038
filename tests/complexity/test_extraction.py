import os
from itertools import count

import pandas as pd
import pytest

from twistlib import InputError, features
from twistlib.complexity import FAMILIES, catalogue, extraction, parsing, stream_features
from twistlib.errors import MissingData
from twistlib.phonology import norms

WITHOUT_NORMS = [family for family in FAMILIES if family != "psycholinguistic"]
STORY = "The old dog slept in Paris because it rained. The dog woke, and Alice quickly fed it."


@pytest.mark.needs(*norms.FILES)
def test_all_160_come_in_the_catalogue_s_order():
    table = features(STORY)
    assert list(table) == list(catalogue().index)
    assert table.attrs == {}


@pytest.mark.filterwarnings("error")
def test_a_text_without_words_is_a_row_of_nan():
    table = features(["", "   ", None, "?!", "Fish", STORY], WITHOUT_NORMS)
    assert list(table.isna().all(axis="columns")) == [True] * 4 + [False] * 2
    assert (table.dtypes == "float64").all()


def test_no_texts_give_the_columns_alone():
    assert features([], "tree").shape == (0, 4)


def test_a_series_keeps_its_index():
    texts = pd.Series(["One.", "Two words."], index=["b", "a"])
    assert features(texts, "shallow").words_per_sentence.to_dict() == {"b": 1, "a": 2}


@pytest.mark.parametrize("family", WITHOUT_NORMS)
def test_a_value_depends_on_neither_the_other_texts_nor_the_other_features(family):
    alone = features(STORY, family).iloc[0]
    together = features(["Fish.", STORY, "Red lorry, yellow lorry"], WITHOUT_NORMS).iloc[1]
    pd.testing.assert_series_equal(alone, together[alone.index], check_names=False)


def test_a_feature_of_one_s_own_sees_the_whole_parse():
    extra = {"places": lambda parse: len(parse.doc.ents), "undefined": lambda parse: None}
    table = features([STORY, ""], names=[], extra=extra)
    assert table.fillna(-1).to_dict("list") == {"places": [2, -1], "undefined": [-1, -1]}


@pytest.mark.slow
def test_several_processes_give_the_same_table_and_run_a_lambda(monkeypatch):
    monkeypatch.setattr(extraction, "_PART", 200)
    texts = [f"{STORY} {'It slept. ' * (number % 5)}" * bool(number % 7) for number in range(50)]
    extra = {"process": lambda parse: os.getpid()}
    one, two = (features(texts, WITHOUT_NORMS, extra=extra, workers=n) for n in (1, 2))
    assert os.getpid() not in set(two.process)
    pd.testing.assert_frame_equal(one.drop(columns="process"), two.drop(columns="process"))


def test_a_stream_is_read_only_as_far_as_needed():
    parts = stream_features((f"Text {number}." for number in count()), "type_token")
    first, second = next(parts), next(parts)
    assert second.index[0] == len(first) > 0


def test_a_missing_model_gets_its_command_and_three_families_still_run(monkeypatch):
    monkeypatch.setattr(parsing, "MODEL", "en_core_web_absent")
    with pytest.raises(MissingData, match="python -m spacy download en_core_web_absent"):
        features(STORY, "pos")
    assert features(STORY, ["shallow", "formula", "type_token"]).notna().all(axis=None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": ["Fish", 7]}, "text 2 is not a string"),
        ({"families": []}, "no feature was chosen"),
        ({"workers": 0}, "workers must be"),
        ({"extra": len}, "extra must be a dict"),
        ({"extra": {"ari": len}}, "'ari' is in the catalogue"),
        ({"extra": {"first": lambda parse: parse.words[0]}}, "'first' must return a number"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        features(**{"texts": "Fish", "families": "shallow"} | arguments)
