"""Input past a stated limit is refused before a model is so much as imported."""

import pytest

from twistlib import InputError, generate, rewrite, score
from twistlib.lister import build
from twistlib.tables import read_columns, stream_texts

pytestmark = pytest.mark.slow

TOPIC, TEXT = "sun " * 125 + "s", "sun " * 250_000 + "s"

COMMANDS = """
import sys
from twistlib.cli import main

model = ["--model", "absent", "--trust-remote-code"]
main(["generate", "--input", "topics.txt", *model])
main(["lister", "--input", "topics.txt", "--output", "out"])
main(["rewrite", "--input", "texts.txt", *model])
main(["score", "--input", "texts.txt"])
print("torch" in sys.modules)
"""


def test_the_commands_refuse_without_importing_torch(python, tmp_path):
    (tmp_path / "topics.txt").write_text(f"sea\n{TOPIC}")
    (tmp_path / "texts.txt").write_text(f"sea\n{TEXT}")
    done = python("-c", COMMANDS)
    topic = "twistlib: topic 2 has 501 characters; the limit is 500"
    text = (
        "twistlib: cannot read texts.txt: text 2 has 1,000,001 characters; the limit is 1,000,000"
    )
    assert (done.stderr.splitlines(), done.stdout) == ([topic, topic, text, text], "False\n")


def test_the_functions_refuse_before_they_look_for_the_model(tmp_path):
    (file := tmp_path / "texts.csv").write_text(f"id,text\n1,sea\n2,{TEXT}")
    for call in (
        lambda: generate(["sea", TOPIC], model="no such model"),
        lambda: build(tmp_path, topics=["sea", TOPIC]),
        lambda: rewrite(["sea", TEXT], model="no such model"),
        lambda: score(["sea", TEXT]),
        lambda: stream_texts(file),  # at once, not when the row comes up
        lambda: read_columns(file, ["text"]),
    ):
        with pytest.raises(InputError, match=r" 2 has [\d,]+ characters; the limit is"):
            call()
