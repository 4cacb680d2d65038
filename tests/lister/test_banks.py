import numpy as np
import pandas as pd
import pytest

from twistlib.lister import add_banks, draw_topics
from twistlib.models import embed
from twistlib.phonology import initial_sound, lexicon, nearest

pytestmark = pytest.mark.slow


def test_a_bank_has_five_or_ten_words_for_each_of_two_neighbouring_sounds():
    table = add_banks(draw_topics(300))
    patterns = set()
    for row in table.itertuples():
        first, second = row.sounds.split()
        initials = [initial_sound(word) for word in row.bank.split(", ")]
        assert second == nearest(first)
        assert initials.count(first) == initials.count(second) == len(initials) / 2
        patterns.add(tuple(sound == first for sound in initials))
    assert set(map(len, patterns)) == {10, 20}
    assert len(patterns) > 200  # shuffled
    assert 0.55 < (table.prompt == "A").mean() < 0.72


def test_the_words_are_the_nearest_to_the_topic():
    table = add_banks(pd.DataFrame({"topic": ["wild animals"] * 40}))
    bank = table[table.sounds.str.contains("Z")].bank.iloc[0].split(", ")
    words = [word for word, sound in lexicon().items() if sound == "Z"]
    order = np.argsort(-embed(words) @ embed(["wild animals"])[0])
    assert "zoo" in bank
    assert set(bank) & set(words) == {words[place] for place in order[: len(bank) // 2]}


def test_a_row_does_not_depend_on_the_others():
    topics = draw_topics(12)
    assert add_banks(topics)[7:].equals(add_banks(topics[7:]))
    assert not add_banks(topics, seed=1).equals(add_banks(topics))
