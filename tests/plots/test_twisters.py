import pandas as pd

from twistlib.plots import show_twisters


def test_a_note_is_shown_only_if_a_row_has_one():
    table = pd.DataFrame({"text": ["Big pigs.", ""], "sounds": "B P", "note": ["", "none passed"]})
    assert "none passed" in show_twisters(table).data
    assert "note" not in show_twisters(table.head(1)).data
