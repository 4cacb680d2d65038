import matplotlib.pyplot as plt
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.colors import to_hex

from twistlib.plots.uctg import effect_intervals, effect_swarms, verdict_bars, verdict_map


@pytest.fixture
def results():
    systems = [rf"$\bad{{{number}$" for number in range(7)]  # an error, if read as maths
    features = pd.DataFrame(
        {
            "feature": ["smog", "ari", "mine"],
            "family": ["formula", "formula", "own"],
            "verdict": ["different", "uniform", "inconclusive"],
            "effect": [1, 0, None],
        }
    )
    table = pd.DataFrame({"system": systems}).merge(features, how="cross")
    yield table.assign(low=table.effect - 0.1, high=table.effect + 0.1, p=0.5)
    plt.close("all")


def test_the_map_holds_each_verdict_in_its_place(results):
    ax = verdict_map(results)
    ax.figure.canvas.draw()
    assert ax.collections[0].get_array().tolist() == [[0, 2, 1]] * 7


def test_the_bars_count_the_verdicts_in_the_users_palette(results):
    with sns.color_palette("Set2") as palette:
        ax = verdict_bars(results, rows="family")
        assert to_hex(ax.patches[0].get_facecolor()) == to_hex(palette[3])
    assert [bar.get_width() for bar in ax.patches] == [7, 0, 0, 7, 7, 0]


@pytest.mark.parametrize("plot", [effect_swarms, effect_intervals])
def test_each_systems_effects_are_drawn(plot, results):
    ax = plot(results)
    ax.figure.canvas.draw()
    dots = [x for part in ax.collections if part.get_paths() for x, _ in part.get_offsets()]
    assert dots.count(1) == len(ax.get_legend().get_texts()) == 7


@pytest.mark.parametrize("plot", [verdict_bars, verdict_map, effect_swarms, effect_intervals])
def test_a_figure_is_drawn_on_the_axes_given(plot, results):
    figure, ax = plt.subplots()
    assert plot(results, ax=ax) is ax
    figure.canvas.draw()
    assert plt.get_fignums() == [figure.number]
