import matplotlib.pyplot as plt
import pandas as pd
import pytest

from twistlib.experiments import speed_tables
from twistlib.plots.speed import plot_speedups

COSTS = pd.DataFrame(
    [
        ("score", "Python", "one", 1, 1.0, 100.0),
        ("score", "Python", "batch", 100, 0.5, 110.0),
        ("score", "peer", "batch", 10, 0.2, 300.0),
        ("score", "Python", "ten times", 1000, 4.0, 121.0),
    ],
    columns=["function", "route", "run", "items", "seconds", "megabytes"],
)


def test_a_peer_on_a_sample_is_compared_by_the_item():
    ratios = speed_tables.beside_peers(COSTS)["times as fast"]
    plot_speedups(ratios, goal=2)
    assert [label.get_text() for label in plt.gca().texts] == ["4.00×"]
    plt.close()


def test_a_run_that_was_not_made_is_not_filled_in():
    assert speed_tables.beside_peers(COSTS, "ten times").empty
    assert speed_tables.by_route(COSTS).loc["score"].dropna().to_dict() == {"Python": 1.0}


def test_growth_sets_the_large_run_beside_the_books():
    assert list(speed_tables.growth(COSTS).loc["score"]) == pytest.approx([100, 5, 110, 4, 121])
