import pandas as pd

from twistlib.plots.twisters_uctg import effect_grid


def test_each_cell_shows_its_own_effect_and_only_a_difference_is_bold():
    rows = [
        ("z", "one", 0.5, "different"),
        ("z", "two", 0.1, "uniform"),
        ("a", "two", -0.9, "different"),
        ("a", "one", -0.2, None),
    ]
    results = pd.DataFrame(rows, columns=["system", "feature", "effect", "verdict"])
    (axis,) = effect_grid(results, ["two", "one"]).axes
    cells = {text.get_position(): (text.get_text(), text.get_weight()) for text in axis.texts}
    assert [label.get_text() for label in axis.get_yticklabels()] == ["z", "a"]
    assert cells == {
        (0.5, 0.5): ("+0.1", "normal"),
        (1.5, 0.5): ("+0.5", "bold"),
        (0.5, 1.5): ("-0.9", "bold"),
        (1.5, 1.5): ("-0.2", "normal"),
    }
