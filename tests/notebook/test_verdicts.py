import pandas as pd

from twistlib.notebook import Claim
from twistlib.notebook.verdicts import show_claims


def test_a_claims_text_stays_text_and_its_verdict_has_a_sign():
    claim = Claim("<i>Loops</i> end", "unclear", "1 < 2", "3", "", "Table 6")
    html = show_claims(pd.DataFrame([claim])).data
    assert "? unclear" in html and "1 &lt; 2" in html and "<i>" not in html and "Rule" not in html
