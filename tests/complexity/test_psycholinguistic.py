"""The ratings here are copied from the norms' own rows."""

import pytest

from twistlib import features
from twistlib.phonology import norms

pytestmark = pytest.mark.needs(*norms.FILES)


def measured(text):
    return features(text, "psycholinguistic").iloc[0]


def test_ages_are_means_over_the_rated_content_words():
    row = measured("The dogs barked. The cat slept.")  # slept takes the ratings of "sleep"
    means = {
        "aoa_kuperman": (2.80 + 5.17 + 3.68 + 2.79) / 4,
        "aoa_kuperman_lemma": (2.80 + 5.17 + 3.68 + 2.79) / 4,
        "aoa_bird": 3.99,  # only sleep
        "aoa_bristol": (3.62 + 5.35) / 2,  # only dog and bark
        "aoa_cortese_khanna": (3.37 + 4.25 + 2.78 + 3.47) / 4,
    }
    for name, mean in means.items():
        assert row[f"{name}_per_word"] == pytest.approx(mean)
        assert row[f"{name}_per_sentence"] == pytest.approx(mean * 2)


def test_a_form_with_its_own_age_differs_from_its_lemma():
    row = measured("It was a better cat.")
    assert row.aoa_kuperman_per_word == pytest.approx((5.02 + 3.68) / 2)
    assert row.aoa_kuperman_lemma_per_word != row.aoa_kuperman_per_word


def test_frequencies_are_those_of_the_word_forms():
    row = measured("The dogs zzxqy")  # the last word is in no film
    sums = {
        "frequency": 1501908 + 2704,
        "films": 8388 + 1282,
        "lowercase_frequency": 1339811 + 2466,
        "lowercase_films": 8388 + 1217,
        "per_million": 29449.18 + 53.02,
        "log_frequency": 6.1766 + 3.4322,
        "percent_films": 100 + 15.28,
        "log_films": 3.9237 + 3.1082,
    }
    for name, total in sums.items():
        assert row[f"subtlex_{name}_per_word"] == pytest.approx(total / 2)
        assert row[f"subtlex_{name}_per_sentence"] == pytest.approx(total / 2 * 3)


def test_a_contraction_is_looked_up_as_its_first_part():
    assert measured("She won’t").subtlex_frequency_per_word == (190377 + 108306) / 2


def test_without_a_rated_word_there_is_no_mean():
    assert measured("Zzxqy").isna().all()
