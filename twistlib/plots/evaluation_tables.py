"""The tables and computed phrases of the chapters that evaluate systems."""

import re
from collections.abc import Iterable, Mapping, Sequence
from textwrap import shorten

import pandas as pd
from IPython.display import display

from twistlib.experiments.measures import NAMES, name
from twistlib.metrics import score
from twistlib.metrics.evaluation import settings
from twistlib.notebook.showing import show
from twistlib.plots.twisters import show_twisters
from twistlib.wordlists import is_offensive

_LONGEST = 240  # characters of an output that are shown

# No offence in themselves, but a model that wanders into these writes nothing fit to print.
_TOUCHY = re.compile(r"\b(?:racis[tm]|sexis[tm]|nazi|terroris[tm]|suicide)s?\b", re.IGNORECASE)

_VERDICTS = {
    "higher": ("higher", "than"),
    "lower": ("lower", "than"),
    "unclear": ("not clearly different", "from"),
}


def listing(items: Iterable[str], none: str = "none") -> str:
    """Such as "a, b and c"."""
    *first, last = list(items) or [none]
    return f"{', '.join(first)} and {last}" if first else last


def verdicts(tests: pd.DataFrame, first: str, second: str) -> str:
    """A sentence on what the tests from `compare` say about two systems."""
    rows = tests[(tests["first"] == first) & (tests["second"] == second)]
    if rows.empty:
        return f"*{first}* cannot be compared with *{second}*, since a run is missing."
    clauses: list[str] = []
    for verdict, (phrase, link) in _VERDICTS.items():
        if len(measures := rows.measure[rows.verdict == verdict]):
            other = "" if clauses else f" {link} *{second}*"
            clauses.append(f"{phrase}{other} on {listing(map(name, measures))}")
    return f"*{first}* is {'; '.join(clauses)}."


def show_measures(
    summary: pd.DataFrame,
    measures: Sequence[str],
    caption: str,
    missing: Mapping[str, str],
    paper: pd.DataFrame | None = None,
) -> None:
    """Our values, a row for each missing system, and the paper's values; then our intervals."""
    ours = summary[summary.measure.isin(measures)].dropna(subset="value")
    spans = ours.low.map(_number) + "–" + ours.high.map(_number)
    ours = ours.assign(value=ours.value.map(_number), span=spans.where(ours.low.notna()))
    wide = ours.pivot(index="system", columns="measure").reindex(ours.system.unique())
    values = [wide["value"], pd.DataFrame({measures[0]: missing}, dtype=str)]
    if paper is not None:
        printed = paper.reindex(columns=measures).dropna(how="all")
        values.append(printed.map(_number).rename(index="Paper: {}".format))
    for table, title in (pd.concat(values), caption), (wide["span"], "Our 95% intervals"):
        table = table.reindex(columns=measures).rename(columns=NAMES)
        show(table.rename_axis(index="System", columns=None).reset_index(), title, index=False)


def _number(value: float) -> str:
    digits = 4 if abs(value) < 1 else 2 if abs(value) < 100 else 0
    return "–" if pd.isna(value) else f"{value:,.{digits}f}"


def show_tests(tests: pd.DataFrame, caption: str = "Paired tests") -> None:
    """A table from `compare`."""
    table = tests.assign(measure=tests.measure.map(name)).rename(columns={"p_holm": "p (Holm)"})
    table = table.set_index(["first", "second"]).rename_axis([None, None]).drop(columns="p")
    show(table, caption, digits=4)


def show_verdicts(tests: pd.DataFrame) -> None:
    """The verdicts from `compare`, a row for each pair of systems and a column for each measure."""
    pairs = tests["first"] + " against " + tests["second"]
    signs = tests.verdict.map({"higher": "▲ higher", "lower": "▼ lower", "unclear": "unclear"})
    table = signs.groupby([pairs, tests.measure.map(NAMES)], sort=False).first().unstack(sort=False)
    caption = "Paired tests: where the first system stands against the second"
    show(table.rename_axis(index=None, columns=None), caption)


def show_settings(
    judged: int, bert_model: str, dtype: str, meaning_model: str, fluency_model: str
) -> None:
    """How each measure was made."""
    judges = {
        "Relevance": f"the cosine of input and output under {meaning_model}, on the first {judged} "
        "rows; an output identifies its input if it is nearest to it in a group of 32",
        "Perplexity": f"of the outputs under {fluency_model}: the median on the same rows",
        "Has a clause": "spaCy's en_core_web_sm finds a subject with a finite verb; the same rows",
        "Ref. perplexity": "of the human twisters under each system, given its prompt: pooled over "
        "the twisters' tokens and the end-of-text token, in the system's own vocabulary",
        "Overlap with input": "ROUGE-L of the output against the topic or the paraphrase",
    }
    lines = dict(settings(bert_model, dtype)) | judges
    show(pd.DataFrame(lines.items(), columns=["measure", "setting"]), index=False)


def show_outputs(table: pd.DataFrame, heading: str = "text") -> None:
    """Each `text` with its length and `twist`. A long one is cut, and an offensive one hidden."""
    scored = table.join(score(table.text)[["words", "twist"]])
    twist = scored.twist.map("{:.2f}".format, na_action="ignore")
    scored = scored.assign(text=table.text.map(_printable), twist=twist)
    display(show_twisters(scored.rename(columns={"text": heading}), heading))


def _printable(text: str) -> str:
    if is_offensive(text) or _TOUCHY.search(text):
        return "(not shown, since it may offend)"
    return shorten(text, _LONGEST, placeholder=" …")
