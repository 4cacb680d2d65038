from math import inf, nan

import pandas as pd
import pytest

from twistlib.tables.tidy import COLUMNS, prose, shown_cells, with_data


def gathered(*shown):
    outputs = [{"metadata": {"needs_background": "light"}}, {"output_type": "stream"}]
    outputs += [{"metadata": {"text/html": each.metadata}} for each in shown]
    return pd.DataFrame(shown_cells({"cells": [{}, {"outputs": outputs}]}), columns=COLUMNS)


@pytest.mark.parametrize(
    ("cell", "value", "text"),
    [
        (1 / 3, 1 / 3, None),
        (-inf, -inf, None),
        (True, 1, None),
        (None, nan, None),
        ("1,234.5", 1234.5, "1,234.5"),
        ("007", nan, "007"),
        ("1,5", nan, "1,5"),
        ("nan", nan, "nan"),
    ],
)
def test_a_cell_is_a_number_or_a_text(cell, value, text):
    (row,) = gathered(with_data("", pd.DataFrame({"a": [cell]}))).itertuples()
    assert row.value == pytest.approx(value, rel=0, abs=0, nan_ok=True)
    assert row.text == text


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (pd.DataFrame({"n": [1, 2]}, ["a", "b"]), ["a", "b"]),
        (pd.DataFrame({"s": ["a", "b"], "t": ["x", "y"], "n": [1, 2]}), ["a", "b"]),
        (pd.DataFrame({"s": ["a", "a"], "t": ["x", "y"], "n": [1, 2]}), ["a / x", "a / y"]),
        (pd.DataFrame({"s": ["a", "a"], "n": [1, 2]}), ["a", "a (2)"]),
        (pd.DataFrame({"n": [1, 2], "s": ["a", "b"]}), ["0", "1"]),
    ],
)
def test_rows_are_named_by_the_index_or_the_first_texts(table, names):
    assert list(gathered(with_data("", table)).query("column == 'n'").row) == names


def test_tables_and_prose_have_distinct_names():
    one = pd.DataFrame({"n": [1]})
    shown = [with_data("", one, "Means"), prose("It is\n**3**."), with_data("", one, "Means")]
    table = gathered(*shown, with_data("", one))
    assert list(table.table) == ["Means", "prose", "Means (2)", "untitled"]
    assert table.text[1] == "It is **3**."
