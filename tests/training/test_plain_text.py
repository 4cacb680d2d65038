"""The text task: what is read, that every token is learned once, and that a model learns it."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from twistlib.cli import main
from twistlib.errors import InputError
from twistlib.models import load, perplexity
from twistlib.training import Settings, train
from twistlib.training.examples import IGNORED, collate, encode_pairs
from twistlib.training.pairs import split_pairs

TEXTS = ["Six seals sail, and a storm shakes the houses.", "Busy bees buzz by."]
TEXT = Settings("text")


@given(st.lists(st.text("ab é\n.<>end", max_size=60), min_size=1, max_size=4), st.integers(2, 20))
def test_every_token_is_a_target_once_and_follows_the_one_before(tiny, texts, size):
    lm = load(tiny("gpt2"))
    texts = [f"<end>{text}." for text in texts]  # spelt out, it ends nothing
    settings = Settings("text", max_target_tokens=size)
    blocks = encode_pairs(lm, pd.DataFrame({"text": texts}), settings)
    batch = collate(blocks, lm.model.config)
    scored, end = batch["labels"] != IGNORED, lm.tokenizer.eos_token_id
    targets = batch["labels"][scored].tolist()
    assert lm.tokenizer.decode(targets) == "".join(f"{text}<end>" for text in texts)
    assert targets.count(end) == len(texts)
    assert batch["input_ids"][scored].tolist() == [end, *targets[:-1]]
    assert batch["input_ids"].shape[1] <= size


def test_a_text_longer_than_the_context_is_split_evenly(tiny):
    lm, table = load(tiny("gpt2")), pd.DataFrame({"text": ["Six seals sail. " * 700]})
    blocks = encode_pairs(lm, table, Settings("text", max_target_tokens=1024))
    lengths = [len(block.target) for block in blocks]
    assert len(lengths) > 1
    assert max(lengths) - min(lengths) <= 1
    with pytest.raises(InputError, match="reads 1024 tokens"):
        encode_pairs(lm, table, Settings("text", max_target_tokens=5000))


def test_texts_come_from_a_list_a_table_lines_or_a_folder(tmp_path):
    (tmp_path / "lines.txt").write_text("\n\n".join(TEXTS))
    pd.DataFrame({"id": [1, 2], "text": TEXTS}).to_csv(tmp_path / "table.csv")
    (folder := tmp_path / "folder").mkdir()
    for number, text in enumerate(TEXTS):
        (folder / f"{number}.txt").write_text(text)
    for source in TEXTS, pd.Series(TEXTS), tmp_path / "lines.txt", tmp_path / "table.csv", folder:
        rows, held_out = split_pairs(source, ["Rain."], TEXT)
        assert (list(rows.text), list(held_out.text)) == (TEXTS, ["Rain."])
    (folder / "0.txt").write_text("A line.\n\nAnother.")
    assert split_pairs(folder, None, TEXT)[0].text[0] == "A line.\n\nAnother."


def test_another_column_keeps_the_files_split(tmp_path, caplog):
    table = {"Story": ["a", "b", "c", " "], "split": ["train", "dev", "test", ""]}
    pd.DataFrame(table).to_csv(tmp_path / "set.csv")
    rows, held_out = split_pairs(tmp_path / "set.csv", None, TEXT, "story")
    assert (list(rows.text), list(held_out.text)) == (["a"], ["b"])
    assert "left out 1 rows" in caplog.text


def test_unusable_input_is_refused(tiny, pairs, tmp_path):
    (tmp_path / "latin").mkdir()
    (tmp_path / "latin/a.txt").write_bytes("café".encode("latin-1"))
    (tmp_path / "none").mkdir()
    sources = {
        "no row has a text": [" "],
        "needs a column 'text'": pairs,
        "not UTF-8": tmp_path / "latin",
        r"no \.txt file": tmp_path / "none",
    }
    for message, source in sources.items():
        with pytest.raises(InputError, match=message):
            split_pairs(source, None, TEXT)
    with pytest.raises(InputError, match="only for the text task"):
        split_pairs(pairs, None, Settings(), "twister")
    with pytest.raises(InputError, match="needs a causal model"):
        train(TEXTS, tiny("t5"), tmp_path / "out", task="text")
    assert not (tmp_path / "out").exists()


def test_the_command_teaches_a_model_the_text(tiny, tmp_path):
    pd.DataFrame({"story": TEXTS * 4}).to_csv(tmp_path / "set.csv")
    options = ["--input", tmp_path / "set.csv", "--model", tiny("llama"), "--column", "story"]
    options += ["--task", "text", "--max-target-tokens", 8, "--batch-size", 8, "--epochs", 6]
    options += ["--learning-rate", 0.01, "--output", tmp_path / "out"]
    assert main(["train", *map(str, options)]) == 0
    assert (perplexity(TEXTS, tmp_path / "out") < perplexity(TEXTS, tiny("llama")) / 10).all()
    assert json.loads((tmp_path / "out/twistlib.json").read_text())["task"] == "text"
