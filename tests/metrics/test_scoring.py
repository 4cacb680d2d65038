import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from twistlib import score
from twistlib.metrics.scoring import COUNTS, PHONETIC, READABILITY
from twistlib.phonology import guessing

METRICS = [*PHONETIC, "twist", *READABILITY]


def test_three_short_sentences():
    row = score("She sells. He buys. We swim.").iloc[0]
    assert (row.sentences, row.words, row.syllables) == (3, 6, 6)
    assert row.flesch_reading_ease == pytest.approx(120.205)


def test_each_formula_gets_its_own_count():
    # 4 words, 7 syllables and 22 letters; one word has three syllables, one is not on the list.
    row = score("The elephant ate phonemes").iloc[0]
    assert row.flesch_kincaid_grade == pytest.approx(0.39 * 4 + 11.8 * 7 / 4 - 15.59)
    assert row.gunning_fog == pytest.approx(0.4 * (4 + 25))
    assert row.ari == pytest.approx(4.71 * 22 / 4 + 0.5 * 4 - 21.43)
    assert row.dale_chall == pytest.approx(0.1579 * 25 + 0.0496 * 4 + 3.6365)


def test_empty_texts_keep_their_rows():
    texts = ["", "   ", "Fish", "Six ships sail."]
    table = score(texts)
    assert list(table.text) == texts
    assert list(table.words) == [0, 0, 1, 3]
    assert table.loc[:1, METRICS].isna().all(axis=None)
    assert table.flesch_reading_ease[2] == pytest.approx(121.22)
    assert table.loc[2, ["iped", "twist"]].isna().all()
    assert table.loc[3].notna().all()


def test_no_texts_give_the_same_columns():
    assert score([]).dtypes.equals(score("a").dtypes)


def test_apostrophes_of_either_shape():
    table = score(["She’ll sell shells", "She'll sell shells"]).drop(columns="text")
    assert table.iloc[0].equals(table.iloc[1])
    assert table.words[0] == 3


def test_guessed_and_foreign_words_are_counted():
    mixed, english, foreign = score(["Six мир blorps", "Six blorps", "Привет мир"]).iloc
    assert (mixed.words, mixed.guessed_words, mixed.unpronounceable_words) == (3, 1, 1)
    assert mixed[METRICS].equals(english[METRICS])
    assert foreign[METRICS].isna().all()


def test_a_series_keeps_its_index():
    texts = pd.Series(["one", None, "one two"], index=[9, 4, 4])
    assert list(score(texts).words.items()) == [(9, 1), (4, 0), (4, 2)]


def test_a_long_text():
    row = score("Six sleek swans swam. " * 5_000).iloc[0]
    assert (row.words, row.sentences, row.iped) == (20_000, 5_000, 0)


@given(st.lists(st.text(max_size=40) | st.text("as 19.'$-é", max_size=40), min_size=1, max_size=4))
def test_any_text_scores_in_range_and_the_same_alone(texts):
    table = score(texts)
    assert table.iloc[-1].equals(score(texts[-1]).iloc[0])
    assert (table[list(COUNTS)] >= 0).all(axis=None)
    assert table[["ipo", "po", "twist"]].stack().dropna().between(0, 1).all()


def test_unknown_words_are_guessed_together(monkeypatch):
    batches, predict = [], guessing._predict
    monkeypatch.setattr(guessing, "_predict", lambda some: batches.append(some) or predict(some))
    score(["Zorbly quaffle", "Snurgle vimbly"])
    assert batches == [["quaffle", "snurgle", "vimbly", "zorbly"]]
