import matplotlib.pyplot as plt
import pytest

from twistlib.plots.overview import headline_results, plot_headline


def test_the_headline_figure_draws_every_twister_and_the_mean_false_alarms():
    judged, alarms = headline_results()
    left, right = plot_headline(judged, alarms).axes
    pacd, beam = (dots.get_offsets() for dots in left.collections)
    assert len(pacd) == len(beam) == 200
    assert beam[:, 1].mean() == pytest.approx(judged["beam"].relevance.mean())
    assert [bar.get_height() for bar in right.patches] == [sum(alarms["paper"]) / 5, 0]
    plt.close()
