"""Twisters under UCTG: which features each system changes when it twists the test paraphrases.

`python -m twistlib.experiments.twisters_uctg` tests the finished runs of the `cpu` profile.
"""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from twistlib import lister
from twistlib.complexity.uniformity import MARGIN, summarise
from twistlib.errors import InputError
from twistlib.experiments import training
from twistlib.experiments.evaluation import HUMAN, WRITTEN, chosen_runs
from twistlib.experiments.training_runs import Run, runs
from twistlib.experiments.twisters_uctg_steps import (
    CONTROLS,
    LONG,
    WHOLE,
    WINDOWS,
    twisting,
    twisting_by_people,
    twisting_control,
)

# One or two plain features of each family, for the figures.
SHOWN = (
    "words_per_sentence",
    "syllables_per_word",
    "flesch_kincaid_grade",
    "content_words_per_word",
    "type_token_ratio",
    "noun_variation",
    "tree_height_per_sentence",
    "prepositional_phrases_per_word",
    "aoa_kuperman_per_word",
    "subtlex_log_frequency_per_word",
    "entities_per_word",
)

Verdicts = dict[str, pd.DataFrame]  # by system, the table of `twisting`


def paraphrases(rows: int) -> pd.Series:
    """The first of the model-written paraphrases of the test twisters, by TwistList row."""
    prose = lister.open_set("test-paraphrases").paraphrase
    if not 0 < rows <= len(prose):
        raise InputError(f"there are {len(prose)} test paraphrases; cannot take {rows}")
    return prose.head(rows)


def of_writers(prose: pd.Series) -> Verdicts:
    """The verdicts on the human twisters, and on the model-written zero-shot ones."""
    written = lister.open_set("zero-shot").query("task == 'style'").text
    return {HUMAN: twisting_by_people(prose), WRITTEN: twisting(prose, written)}


def of_rewrites(table: pd.DataFrame) -> pd.DataFrame:
    """The verdicts on a table from `rewrite`."""
    return twisting(table.source, table.text)


def of_runs(
    chosen: Iterable[Run], prose: pd.Series, finish: bool = False
) -> tuple[Verdicts, dict[str, str]]:
    """The verdicts on each style-transfer run, and why any other has none.

    A run of the book that has not been tested is left alone, so that building it computes nothing.
    """
    found, missing = {}, {}
    for run in (run for run in chosen if run.task == "style"):
        if why_not := training.why_not(run):
            missing[run.label] = why_not
            continue
        call = partial(twisting, prose, training.outputs(run).text)
        if training.may_run([call], run in runs("cpu") and len(prose) == run.test_rows, finish):
            found[run.label] = call()
        else:
            missing[run.label] = "not tested"
    return found, missing


def controls(prose: pd.Series, seeds: int) -> pd.DataFrame:
    """The verdicts on both controls, named under `system`."""
    return stacked({name: twisting_control(prose, name, seeds) for name in CONTROLS})


def stacked(verdicts: Verdicts) -> pd.DataFrame:
    """The systems' tables as one, with `system` and the `margin` that the plots shade."""
    tables = [table.assign(system=name, margin=MARGIN) for name, table in verdicts.items()]
    return pd.concat(tables, ignore_index=True)


def changed_at_equal_length(table: pd.DataFrame) -> pd.DataFrame:
    """The whole-text rows that are `different`, and the same way in either set of windows."""
    different = table[table.verdict == "different"]
    whole, windows = (different[different.test.isin(own)] for own in ([WHOLE], [WINDOWS, LONG]))
    confirmed = set(zip(windows.feature, windows.effect > 0, strict=True))
    return whole.loc[
        [key in confirmed for key in zip(whole.feature, whole.effect > 0, strict=True)]
    ]


def overview(verdicts: Verdicts) -> pd.DataFrame:
    """A row a system: its texts, its whole-text verdicts, and how its effects follow people's."""
    table = stacked(verdicts)
    whole = table[table.test == WHOLE]
    effects = whole.pivot(index="feature", columns="system", values="effect")
    return (
        pd.DataFrame({name: table.attrs for name, table in verdicts.items()})
        .T.join(summarise(whole, "system").set_index("system"))
        .assign(
            pairs=whole.groupby("system").pairs.max(),
            confirmed=[len(changed_at_equal_length(own)) for own in verdicts.values()],
            like_people=effects.corr()[HUMAN],
        )
    )


if __name__ == "__main__":
    book = chosen_runs("cpu")
    tested, _ = of_runs(book, paraphrases(book[0].test_rows), finish=True)
    print("Tested:", ", ".join(tested))
