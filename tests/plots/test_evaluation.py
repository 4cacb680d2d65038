import pandas as pd
import seaborn as sns
from matplotlib.colors import same_color
from matplotlib.figure import Figure

from twistlib.experiments.evaluation import HUMAN
from twistlib.plots.evaluation import plot_measure, show_outputs, wide
from twistlib.wordlists import offensive_words

SUMMARY = pd.DataFrame(
    [("Z 2k", "iped", 2.0, 1.5, 2.5, 9), (HUMAN, "iped", 3.0, 2.9, 3.1, 9)],
    columns=["system", "measure", "value", "low", "high", "rows"],
)
PAPER = pd.DataFrame({"iped": {"Z 2k": 4.0, "B 2k": 5.0}})


def test_ours_and_the_papers_are_drawn_on_the_given_axes_in_the_users_palette():
    ax = Figure().subplots()
    with sns.color_palette(["black", "red", "blue"]):
        assert plot_measure(SUMMARY, "iped", PAPER, ax) is ax
    ours, theirs = ax.lines
    assert (list(ours.get_xdata()), list(theirs.get_xdata())) == ([2], [4])
    assert same_color([ours.get_color(), theirs.get_color()], ["black", "red"])


def test_a_wide_table_keeps_the_order_of_systems():
    assert list(wide(SUMMARY).iped.items()) == [("Z 2k", 2), (HUMAN, 3)]


def test_outputs_are_escaped_and_offensive_ones_hidden():
    word = max(offensive_words(), key=lambda word: (word.isalpha(), len(word), word))
    texts = ["<i>red</i>", f"a {word}", "A racist ranted.", "", "ab " * 200]
    page = show_outputs(pd.DataFrame({"text": texts})).data
    assert "<i>" not in page and word not in page and page.count("not shown") == 2 and "…" in page
