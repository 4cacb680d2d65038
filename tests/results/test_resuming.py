"""Resuming a verb's long input, through `in_batches` and `in_stream`."""

import os
from argparse import Namespace

import pandas as pd
import pytest

from twistlib import InputError, results
from twistlib.cli.common import in_batches, in_stream

TEXTS = list("abcdefg")


class Verb:
    """Puts texts in capitals, two at a time, and is interrupted at the one named `stop`."""

    def __init__(self, streams):
        self.streams = streams

    def work(self, batch):
        if self.stop in batch:
            raise KeyboardInterrupt
        self.done += "".join(batch)
        return pd.DataFrame({"text": [text.upper() for text in batch]})

    def stream(self, texts):
        for first in texts:
            yield self.work([first, *[second for _, second in zip([0], texts, strict=False)]])

    def start(self, texts=TEXTS, stop=None, **options):
        args, self.stop, self.done = Namespace(run=Verb.work, noun="text", **options), stop, ""
        if self.streams:
            return in_stream(args, iter(texts), self.stream)
        return in_batches(args, list(texts), self.work, 2)

    def __call__(self, *texts, **options):
        return "".join(pd.concat(self.start(*texts, **options)).text)

    def interrupt(self, stop, **options):
        with pytest.raises(KeyboardInterrupt):
            self(stop=stop, **options)


@pytest.fixture(params=[False, True], ids=["batches", "stream"])
def verb(request):
    return Verb(request.param)


def saved(pattern="*"):
    return sorted(results.results_folder().glob(f"unfinished/{pattern}"))


def test_a_run_goes_on_from_its_last_part_and_leaves_nothing(verb, caplog):
    verb.interrupt("c", format="csv")
    verb.interrupt("f")
    assert (verb(format="jsonl"), verb.done) == ("ABCDEFG", "efg")
    assert "resuming after row 4" in caplog.text and not saved()


@pytest.mark.parametrize(
    ("texts", "done"),
    [("xbcdefg", "xbcdefg"), ("abcxefg", "cxefg"), ("abc", "c"), ("abcd", ""), ("abdcef", "dcef")],
)
def test_of_an_edited_input_only_the_unchanged_start_is_reused(verb, texts, done):
    verb.interrupt("g")
    assert (verb(texts), verb.done) == (texts.upper(), done)


def test_other_options_or_a_retrained_model_start_over(verb, tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "weights").write_text("1")
    verb.interrupt("g", model=str(model), seed=0)
    verb(model=str(model), seed=1)
    assert verb.done == "abcdefg"
    (model / "weights").write_text("2")
    verb(model=str(model), seed=0)
    assert verb.done == "abcdefg"


def test_a_damaged_part_is_named_and_computed_again(verb, caplog):
    verb.interrupt("g")
    (part,) = saved("*/1.parquet")
    part.write_bytes(part.read_bytes()[:-20])
    assert (verb(), verb.done) == ("ABCDEFG", "cdefg")
    assert f"{part} is damaged" in caplog.text


def test_the_same_run_twice_at_once_disturbs_neither(verb):
    first = verb.start()
    opening = next(first)
    assert Verb(verb.streams)() == "ABCDEFG"
    assert "".join(pd.concat([opening, *first]).text) == "ABCDEFG"
    assert not saved()


def test_work_is_kept_if_its_output_could_not_be_written(verb):
    run = verb.start()
    next(run)
    run.close()
    assert verb() == "ABCDEFG" and not verb.done.startswith("a")


def test_a_run_needs_no_folder(verb, tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TWISTLIB_RESULTS", str(tmp_path / "file"))
    assert verb() == "ABCDEFG" and "it will start over" in caplog.text


def test_only_a_long_abandoned_run_is_dropped(verb):
    verb.interrupt("g", seed=1)
    verb.interrupt("g", seed=2)
    old, recent = saved()
    os.utime(old, (0, 0))
    verb(seed=3)
    assert saved() == [recent]


def test_a_refusal_says_where_its_batch_starts():
    def work(batch):
        if "d" in batch:
            raise InputError("topic 2 is too long")
        return pd.DataFrame({"text": batch})

    with pytest.raises(InputError, match="batch that starts at topic 3, topic 2 is too long"):
        list(in_batches(Namespace(run=work, noun="topic"), TEXTS, work, 2))


def test_two_models_never_share_one_run(tmp_path):
    def retrain(batch):
        (tmp_path / "model" / batch[0]).touch()
        return pd.DataFrame({"text": batch})

    (tmp_path / "model").mkdir()
    args = Namespace(run=retrain, model=str(tmp_path / "model"))
    with pytest.raises(InputError, match="model changed while it was in use"):
        list(in_batches(args, TEXTS, retrain, 2))
    assert not saved("*/*.parquet")
