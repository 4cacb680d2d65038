import io
import sys

import pytest

from twistlib.errors import InputError
from twistlib.training import Settings
from twistlib.training.pairs import split_pairs


def topics(*tables):
    return [sorted(table.topic) for table in tables]


def test_rows_are_trained_on_as_given(pairs, caplog):
    rows, checked = split_pairs(pairs.iloc[[0, 0, 3]], None, Settings())
    assert topics(rows, checked) == [["rain", "sea", "sea"]] * 2
    assert "no rows are held out" in caplog.text


def test_a_files_own_split_is_kept(pairs, tmp_path):
    pairs.assign(split=["train", "Validation", "test", ""]).to_csv(tmp_path / "set.csv")
    assert topics(*split_pairs(tmp_path / "set.csv", None, Settings())) == [
        ["rain", "sea"],
        ["bees"],
    ]


@pytest.mark.parametrize(("task", "column"), [("topic", "topic"), ("text", "text")])
def test_piped_test_rows_are_not_trained_on(pairs, monkeypatch, task, column):
    table = pairs.assign(text=pairs.topic, split=["train", "dev", "test", "test"])
    piped = io.BytesIO(table.to_csv(index=False).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    parts = split_pairs("-", None, Settings(task))
    assert [list(part[column]) for part in parts] == [["sea"], ["bees"]]


def test_held_out_rows_are_not_trained_on(pairs):
    rows, held_out = topics(*split_pairs(pairs.set_axis([7] * 4), 1, Settings()))
    assert len(held_out) == 1
    assert sorted(rows + held_out) == sorted(pairs.topic)


def test_a_row_with_no_paraphrase_is_left_out_of_style_only(pairs, caplog):
    pairs.loc[1, "paraphrase"] = None
    assert len(split_pairs(pairs, pairs, Settings("topic"))[0]) == 4
    assert len(split_pairs(pairs, pairs, Settings("style"))[0]) == 3
    assert "left out 1 rows" in caplog.text


@pytest.mark.parametrize(
    ("change", "validation", "message"),
    [
        (lambda table: table.drop(columns="twister"), None, "needs a column 'twister'"),
        (lambda table: table.head(0), None, "no row has both"),
        (lambda table: table.assign(split="test"), None, "no row to train on"),
        (lambda table: table, 4, "leaves none"),
        (lambda table: table, 0.1, "whole number"),
    ],
)
def test_unusable_rows_are_refused(pairs, change, validation, message):
    with pytest.raises(InputError, match=message):
        split_pairs(change(pairs), validation, Settings())


def test_the_defaults_are_the_papers():
    ours = Settings()
    assert (ours.epochs, ours.batch_size, ours.learning_rate) == (10, 16, 1e-4)
    assert (ours.max_source_tokens, ours.max_target_tokens) == (512, 100)
    assert Settings(lora=True).batch_size == 8


@pytest.mark.parametrize(
    "options",
    [{"epoch": 1}, {"epochs": 0}, {"task": "poem"}, {"accumulate": 3}, {"learning_rate": -1.0}],
)
def test_a_wrong_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Settings.from_options(**options)
