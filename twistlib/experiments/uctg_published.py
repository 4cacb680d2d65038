"""What the UCTG paper's authors printed and released."""

import pandas as pd

from twistlib import corpora
from twistlib.complexity import catalogue
from twistlib.complexity.uniformity import paper_verdicts, welch_test
from twistlib.complexity.uniformity.pairs import stack
from twistlib.datasets import PROJECT_DATA, fetch
from twistlib.results import step

COMPARISONS = 4  # the paper's systems, of which GPT2-UF was not released
SYSTEMS = list(corpora.UCTG_SYSTEMS.values())
RELEASED = {
    system: f"uctg/{column}.csv"
    for column, system in ({"prompt": "prompt"} | corpora.UCTG_SYSTEMS).items()
}


def released_features(system: str) -> pd.DataFrame:
    """The authors' feature values for "prompt" or for a system: a row a text, under our names."""
    codes = catalogue().lingfeat_code
    return pd.read_csv(fetch(RELEASED[system]))[codes].set_axis(codes.index, axis="columns")


def printed_pvalues() -> pd.DataFrame:
    """The paper's Tables 1 to 9: `p_published` by `system` and `feature`."""
    table = pd.read_csv(PROJECT_DATA / "papers/uctg-pvalues.csv")
    return table.merge(catalogue().lingfeat_code.reset_index())


@step(files=RELEASED.values())
def uctg_released_tests(comparisons: int = COMPARISONS, alpha: float = 0.05) -> pd.DataFrame:
    """The paper's test on the authors' feature values: a row for each system and feature."""
    prompts = released_features("prompt")
    tests = {system: welch_test(prompts, released_features(system)) for system in SYSTEMS}
    return paper_verdicts(stack(tests), comparisons, alpha)
