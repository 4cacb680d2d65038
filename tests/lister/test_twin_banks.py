import pandas as pd
import pytest

from twistlib.lister import add_twin_banks, open_set
from twistlib.lister.twin_banks import SET_SIZE
from twistlib.phonology.twins import TWIN_DISTANCE, contrast, twin_distances
from twistlib.wordlists import is_offensive

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def recorded():
    return open_set("twins/banks").head(40)


@pytest.fixture(scope="module")
def banks(recorded):
    return add_twin_banks(recorded[["topic"]])


def sets(bank):
    return [words.split() for words in bank.split("; ")]


def test_each_set_holds_near_twins_of_its_first_word(banks):
    for bank in banks.query("focus != 'contrast'").bank:
        assert not is_offensive(bank)
        for first, *twins in sets(bank):
            distances = twin_distances([first], twins)
            assert 1 <= len(twins) < SET_SIZE
            assert ((distances > 0) & (distances <= TWIN_DISTANCE)).all()


def test_a_contrast_gets_minimal_pairs_of_its_two_sounds(banks):
    rows = banks.query("focus == 'contrast'")
    assert len(rows) >= 3
    for row in rows.itertuples():
        assert {contrast(*pair)[:2] for pair in sets(row.bank)} == {tuple(row.sounds.split())}


def test_a_row_depends_on_the_seed_and_its_id_alone(banks):
    pd.testing.assert_frame_equal(add_twin_banks(banks[["topic"]][5:8]), banks[5:8])
    assert list(add_twin_banks(banks[["topic"]][:10], seed=1).focus) != list(banks.focus[:10])


@pytest.mark.drift
def test_the_open_sets_banks_are_those_of_seed_0(banks, recorded):
    drawn = ["sounds", "prompt", "focus", "audience"]
    assert banks[drawn].equals(recorded[drawn])
    assert (banks.bank == recorded.bank).mean() >= 0.9  # near ties may fall either way
