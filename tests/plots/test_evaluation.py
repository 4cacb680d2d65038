import matplotlib.pyplot as plt
import pandas as pd
import pytest

from twistlib.experiments.claims.comparisons import by_size
from twistlib.plots import evaluation_tables
from twistlib.plots.evaluation import plot_systems
from twistlib.plots.evaluation_tables import listing, show_measures, show_outputs, verdicts
from twistlib.wordlists import offensive_words

SUMMARY = pd.DataFrame(
    [("A 2k", "iped", 2.0, 1.5, 2.5, 9), ("People", "iped", 3.0, 2.9, 3.1, 9)],
    columns=["system", "measure", "value", "low", "high", "rows"],
)
PAPER = pd.DataFrame({"iped": {"A 2k": 4.0, "B 2k": 5.0}})


def test_a_missing_run_shows_the_papers_figure_and_none_of_ours(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    labels = ["A 2k", "B 2k", "People"]
    plot_systems(SUMMARY, ["iped"], labels, PAPER, ["B 2k"], "People", columns=1)
    (axes,) = plt.gcf().axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["A 2k", "B 2k (not run)"]
    assert axes.collections[-1].get_offsets().tolist() == [[2, 0], [None, None]]
    assert axes.lines[-1].get_xdata().tolist() == [4, 5]
    plt.close()


def test_a_table_keeps_the_papers_rows_apart(monkeypatch):
    shown = []
    monkeypatch.setattr(
        evaluation_tables, "show", lambda table, *_, index: shown.append(table.set_index("System"))
    )
    show_measures(SUMMARY, ["iped"], "", {"B 2k": "not run"}, PAPER)
    assert shown[0].squeeze().to_dict() == {
        "A 2k": "2.00",
        "People": "3.00",
        "B 2k": "not run",
        "Paper: A 2k": "4.00",
        "Paper: B 2k": "5.00",
    }
    assert shown[1].squeeze().to_dict() == {"A 2k": "1.50–2.50", "People": "2.90–3.10"}


def test_outputs_are_escaped_and_offensive_ones_hidden(monkeypatch):
    shown, word = [], max(offensive_words(), key=lambda word: (word.isalpha(), len(word), word))
    monkeypatch.setattr(evaluation_tables, "display", shown.append)
    show_outputs(
        pd.DataFrame({"text": ["<i>red</i>", f"a {word}", "A racist ranted.", "", "ab " * 200]})
    )
    page = shown[0].data
    assert "<i>" not in page and word not in page and page.count("not shown") == 2 and "…" in page


def test_verdicts_as_a_sentence():
    tests = pd.DataFrame(
        {"measure": ["ipo", "iped", "relevance"], "verdict": ["lower", "lower", "unclear"]}
    ).assign(first="A", second="B")
    assert verdicts(tests, "A", "B") == (
        "*A* is lower than *B* on Init-PO and iPED; not clearly different on relevance."
    )
    assert "cannot be compared" in verdicts(tests, "A", "C")


@pytest.mark.parametrize(("items", "text"), [("", "none"), ("a", "a"), ("abc", "a, b and c")])
def test_listing(items, text):
    assert listing(items) == text


def test_sizes_are_read_from_labels():
    found = by_size(["Flan-T5-small 250", "GPT-2 13k", "GPT-2 2k with PACD", "Copied input"])
    assert found.to_numpy().tolist() == [["Flan-T5-small", 250], ["GPT-2", 13_000]]
