import pandas as pd
import pytest

from twistlib import InputError
from twistlib.lister import Limits, filter_twisters, funnel
from twistlib.lister.filters import limits_of

ROWS = [
    ("big pig", "Peter put the big pig back in the pen.", "", ""),
    ("noise", "Zyzzyva qophs vex fjord cwm", "", "perplexity"),
    ("long", "sea " * 1100, "", "perplexity"),
    ("prose", "It was a cold and wet evening.", "", "phonemic distance"),
    ("other pig", "Peter put the big pig back in a pan.", "", "near-duplicate"),
    ("rude", "She said that shit should stop soon.", "", "offensive"),
    ("rude prose", "Many men need more money now.", "They want a shitty raise.", "offensive"),
    ("Pig, big", "Two dogs took turns to dig today.", "", "repeated topic"),
    ("rude", "Five very fine friends flew far from France.", "", ""),
]


@pytest.mark.slow
def test_each_filter_drops_its_own_in_order():
    table = pd.DataFrame(ROWS, range(10, 19), ["topic", "twister", "paraphrase", "expected"])
    table["dropped"] = ""
    table.loc[19] = ["failed", "", "", "write: empty", "write: empty"]
    filtered = filter_twisters(table)
    assert list(filtered.dropped) == list(table.expected)
    assert filtered.like.dropna().to_dict() == {14: 10}
    assert list(funnel(filtered).left) == [9, 7, 6, 5, 3, 2, 2, 2]
    assert (table.dropped[:9] == "").all()  # the input is left alone


def test_prompt_c_has_a_length_filter_and_compares_whole_words():
    rows = {
        "Brad's black bike broke its back brake block.": "",
        "Brett's blue bake broke his bleak brick clock.": "",  # alike only letter by letter
        "Brad's black bikes break their back brakes.": "near-duplicate",
        "Toy boats float.": "length",
        "It was a cold and wet evening.": "",  # no filter on iPED
        "She said that shit should stop soon.": "offensive",
    }
    table = pd.DataFrame({"topic": list("abcdef"), "twister": list(rows), "prompt": "C"})
    filtered = filter_twisters(table.assign(dropped=""))
    assert list(filtered.dropped) == list(rows.values())
    assert list(funnel(filtered).left) == [6, 5, 4, 3, 3, 3, 3]


def test_limits_are_the_mean_plus_one_standard_deviation():
    assert limits_of(pd.DataFrame({"perplexity": [10, 20, 30], "iped": [1, 1, 1]})) == Limits(30, 1)


@pytest.mark.parametrize("limit", [{"iped": -1}, {"perplexity": float("nan")}, {"ratio": 101}])
def test_an_impossible_limit_is_refused(limit):
    with pytest.raises(InputError, match=next(iter(limit))):
        Limits(**limit)
