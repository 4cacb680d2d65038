import pandas as pd

from twistlib.plots.generation import bracket, grades, intervals, judged

TABLE = pd.DataFrame(
    [(-2, -3, -1), (0.5, -1, 2), (2, 1, 3)], ["Human", "a$b$", "c"], ["value", "low", "high"]
)


def test_a_difference_is_judged_by_its_interval():
    assert [judged(row, "less", "unclear", "more") for _, row in TABLE.iterrows()] == [
        "less",
        "unclear",
        "more",
    ]
    assert bracket(TABLE.iloc[1], "+.1f") == "+0.5 (-1.0 to +2.0)"


def test_a_system_keeps_its_row_in_every_panel():
    axes = intervals({"all": TABLE, "one": TABLE.tail(1)}, "years").axes
    assert axes[1].collections[-1].get_offsets().tolist() == [[2, 2]]


def test_each_system_gets_a_panel_with_all_its_texts_in_view():
    table = pd.DataFrame({name: [*range(-2, 298)] for name in ["prompt", *"abcde"]}, dtype=float)
    table.loc[0, "e"] = 9_000
    axes = grades(table).axes
    assert [axis.get_title("center") or axis.get_title("left") for axis in axes] == list("abcde")
    assert axes[-1].collections[0].get_offsets()[:, 1].max() == axes[-1].get_ylim()[1] < 400
