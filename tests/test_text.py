import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from twistlib import InputError
from twistlib.datasets import fetch
from twistlib.text import (
    FUNCTION_WORDS,
    MAX_TEXT_LENGTH,
    as_texts,
    chunks,
    content_words,
    ngrams,
    normalise,
    sentences,
    words,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She’ll sell shells", ["She'll", "sell", "shells"]),
        ("She'll sell shells", ["She'll", "sell", "shells"]),
        ("sea-shell—seller\nsings\ttoo", ["sea", "shell", "seller", "sings", "too"]),
        ("'Tis the boys' ‘best’", ["Tis", "the", "boys", "best"]),
        ("$1,000.50, 50% and 2nd", ["$1,000.50", "50%", "and", "2nd"]),
        ("the U.S. at 9 a.m.", ["the", "U.S.", "at", "9", "a.m."]),
        ("cafe\u0301 soft\u00adware", ["café", "software"]),
        ("Привет, мир", ["Привет", "мир"]),
        ("... _ 🐚 !", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_content_words_are_lower_case_and_leave_out_function_words():
    assert content_words("She’s by the Sea, with six shells") == ["sea", "six", "shells"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("She sells. He buys. We swim.", 3),
        ("no full stop", 1),
        ("she sells. he buys", 2),
        ("Dr. Smith met J. Jones at 9 a.m. today.", 1),
        ("It cost 3.50. So did I. Really?!", 3),
        ('"Stop!" she said. "Why?" He left.', 3),
        ("Well... maybe", 1),
        ("Acme Corp. paid Gov. Brown on Nov. 29.", 1),
        ("He joined Acme Inc. Then he left.", 2),
        ("A title\n\nA line\nthat wraps", 2),
        (" ... ?! ", 0),
    ],
)
def test_sentences(text, count):
    assert len(sentences(text)) == count


@given(st.text("aI9 .!?'\"\n-é’"))
def test_sentences_share_out_the_words(text):
    assert [word for sentence in sentences(text) for word in words(sentence)] == words(text)


@pytest.mark.parametrize(
    ("start", "unit", "end", "count"),
    [
        ("a", ".", "a", 2),
        ("a", "!", '"' * 9 + "a", 2),
        ("a.", '"', "a", 2),
        ("a\n", " ", "a", 2),
        ("a", "'", "", 1),
        ("", "a.", "", 1),
        ("1", ",000", "", 1),
    ],
)
def test_long_runs_that_would_stall_a_backtracking_pattern(start, unit, end, count):
    text = start + unit * 200_000 + end
    assert (len(words(text)), len(sentences(text))) == (count, 1)


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, pd.Series])
def test_any_sequence_of_texts(kind):
    assert as_texts(kind(["a", "b"])) == ["a", "b"]


def test_one_string_is_one_text_and_missing_values_are_empty():
    assert as_texts("ab") == ["ab"]
    assert as_texts([None, np.nan, pd.NA]) == ["", "", ""]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (b"bytes", "not bytes"),
        (pd.DataFrame({"text": ["a"]}), "not DataFrame"),
        (None, "not NoneType"),
        (["a", 7], "text 2 is not a string"),
        ([["a"]], "text 1 is not a string"),
        pytest.param(["a" * (MAX_TEXT_LENGTH + 1)], "the limit is 1,000,000", id="too long"),
    ],
)
def test_what_is_no_text_is_refused(texts, message):
    with pytest.raises(InputError, match=message):
        as_texts(texts)


@pytest.mark.needs("nltk/stopwords.zip")
def test_function_words_are_nltks():
    with zipfile.ZipFile(fetch("nltk/stopwords.zip")) as archive:
        assert set(archive.read("stopwords/english").decode().split()) == FUNCTION_WORDS


def test_normalising_twice_changes_nothing():
    assert normalise("cafe\u00ad\u0301") == normalise("café") == "café"


def test_ngrams_are_the_runs_of_words_in_a_row():
    assert ngrams(["a", "b", "c"], 2) == [("a", "b"), ("b", "c")]
    assert ngrams(["a", "b"], 3) == []


@pytest.mark.parametrize(
    ("items", "expected"),
    [([], []), (["ab", "c", "defg", "h"], [["ab", "c"], ["defg"], ["h"]])],
)
def test_chunks_close_at_their_size(items, expected):
    assert list(chunks(items, 3)) == expected
