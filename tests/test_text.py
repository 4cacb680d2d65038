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
    WORD,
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
        ("1. Open the box.\n2. Take the toy.", ["Open", "the", "box", "Take", "the", "toy"]),
        ("Bark at [cats](https://example.com/cats).", ["Bark", "at", "cats"]),
        ("See https://example.com/a_b?c=1, too", ["See", "https://example.com/a_b?c=1", "too"]),
        ("Ask jo@example.org or example.com.", ["Ask", "jo@example.org", "or", "example.com"]),
        ("Run:\n```py\nx = 1\n```\n![a cat](c.png) `ls`", ["Run", "ls"]),
        ("<p>Fish &amp; <b>chips</b></p>", ["Fish", "&", "chips"]),
        ("    An indented line", ["An", "indented", "line"]),
        ("It was\n1999. So", ["It", "was", "1999", "So"]),
        (
            "section 4.2.1, at 12:01am, 1/2 of -5",
            ["section", "4.2.1", "at", "12:01am", "1/2", "of", "-5"],
        ),
        ("pages 3-5 on 1/2/2020", ["pages", "3", "5", "on", "1", "2", "2020"]),
        ("Henry VIII, World War II", ["Henry", "the", "8th", "World", "War", "2"]),
        (
            "Mary I said, the book I read, an IV",
            ["Mary", "I", "said", "the", "book", "I", "read", "an", "IV"],
        ),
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
        ("What to pack\n\n- a warm coat\n- two socks\n- a red hat", 4),
        ("What to pack\n• a warm coat\n• two socks", 3),
        ("# Title\n**Key points**\nIt rains\nall day.", 3),
        ("1. Open the box.\n2. Take the toy.", 2),
        ("| a | b |\n|---|---|\n| c | d |", 2),
        ("The fare went up.People were cross.They took the bus.", 3),
        ("Dr. Fox likes the U.S. Army.", 1),
        ("He lives in the U.S. She does not.", 2),
        ("Take vitamin C. It helps. Lee et al. say so on p. 5.", 3),
        ("We met at 9 a.m. Monday. We left at 5 p.m. Tom stayed.", 3),
        ("See section 4.2.1 for more. It is short.", 2),
        ("Go to www.Example.Com now.", 1),
    ],
)
def test_sentences(text, count):
    assert len(sentences(text)) == count


@given(st.text("aI9 .!?'\"\n-é’"))
def test_sentences_share_out_the_words(text):
    assert [word for sentence in sentences(text) for word in WORD.findall(sentence)] == words(text)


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
        ("", "a_", "", 200_000),
    ],
)
@pytest.mark.slow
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
