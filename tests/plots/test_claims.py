from twistlib.experiments.claims.rules import Claim
from twistlib.plots.claims import show_claims


def test_a_claim_shows_its_verdict_rule_and_both_figures_as_text():
    html = show_claims([Claim("§1", "a <b> c", "p < 1", "0.5", "it is > 0", False)]).data
    for part in "✗ differs", "a &lt;b&gt; c", "§1. Rule: it is &gt; 0.", "p &lt; 1", ">0.5<":
        assert part in html
