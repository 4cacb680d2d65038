import pandas as pd
import pytest

from twistlib.complexity.uniformity import select_pairs
from twistlib.errors import InputError


def table(*lengths):
    rows = [["so " * prompt + ".", "word , " * story] for prompt, story in lengths]
    return pd.DataFrame(rows, columns=["prompt", "continuation"])


def test_the_papers_limits_are_inclusive_and_count_no_marks():
    pairs = table((29, 200), (30, 149), (30, 150), (30, 300), (30, 301), (500, 200))
    assert list(select_pairs(pairs).index) == [2, 3, 5]
    assert list(select_pairs(pairs, distinct=True).index) == [2, 5]
    assert list(select_pairs(pairs, min_prompt_words=0, min_words=200, max_words=200).index) == [
        0,
        5,
    ]


def test_other_systems_are_kept_and_not_measured(tmp_path):
    pairs = table((30, 150), (30, 10)).set_axis(["premise", "human"], axis=1).assign(mine="Hi.")
    pairs.to_excel(tmp_path / "pairs.xlsx")
    chosen = select_pairs(tmp_path / "pairs.xlsx", "premise", ["human", "mine"])
    assert (list(chosen), list(chosen.mine)) == (["premise", "human", "mine"], ["Hi."])


def test_keeping_nothing_is_explained(caplog):
    pairs = table((3, 150), (30, 1), (30, 400), (30, 150))
    pairs.loc[3, "continuation"] = None
    assert select_pairs(pairs).empty
    assert "1 prompts are too short, 2 continuations too short and 1 too long" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_words": 100}, "max_words must be a whole number of at least 150"),
        ({"min_words": -1}, "min_words"),
        ({"prompt": "premise"}, "no column is named 'premise'"),
        ({"continuation": "prompt"}, "not the prompts'"),
        ({"continuation": []}, "name a continuation column"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        select_pairs(table((30, 150)), **options)
