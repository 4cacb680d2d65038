"""What became of a run's rows, and what a finished set is like."""

from pathlib import Path

import pandas as pd

from twistlib.lister.filters import FILTERS, kept
from twistlib.lister.splits import TEST_OVERLAPS
from twistlib.lister.writing import UNANSWERED
from twistlib.text import words


def funnel(table: pd.DataFrame) -> pd.DataFrame:
    """For each stage in order, how many rows it `dropped` and how many were `left`."""
    later = [*FILTERS, *TEST_OVERLAPS]
    reasons = table.dropped[table.dropped != ""]
    counts = reasons.where(reasons.isin(later), "writing").value_counts()
    dropped = counts.reindex(["writing", *later], fill_value=0).rename_axis("stage")
    return pd.DataFrame({"dropped": dropped, "left": len(table) - dropped.cumsum()})


def report(table: pd.DataFrame, folder: str | Path) -> str:
    """One line on how a run ended: what it kept and dropped, or what it is waiting for."""
    counts = table.dropped[table.dropped != ""].value_counts()
    if "split" not in table:
        return (
            f"{counts[UNANSWERED]:,} of {len(table):,} twisters await a reply. Have "
            f"{Path(folder, 'requests.jsonl')} answered, and run again with the file of answers"
        )
    reasons = ", ".join(f"{number:,} {reason}" for reason, number in counts.items())
    saved = f"kept {len(kept(table)):,} of {len(table):,} in {Path(folder, 'twisters.csv')}"
    if "model" in table and (models := sorted(set(table.model) - {""})):
        saved += f", written by {' and '.join(models)}"
    return f"{saved}; dropped: {reasons}" if reasons else saved


def statistics(table: pd.DataFrame) -> pd.Series:
    """A column of the paper's Table 4: the size of a set, its vocabulary, and its mean lengths."""
    texts = table.reindex(columns=["topic", "paraphrase", "twister"], fill_value="").fillna("")
    lengths = texts.map(lambda text: len(words(text)) or None).astype(float).mean()
    vocabulary = {word for twister in table.twister for word in words(twister.lower())}
    sizes = pd.Series({"twisters": len(table), "vocabulary": len(vocabulary)})
    return pd.concat([sizes, lengths.add_suffix(" words")])


def openings(twisters: pd.Series) -> pd.Series:
    """The share of the twisters that begins with each two words, the commonest first."""
    starts = twisters.map(lambda text: " ".join(words(text.lower())[:2]))
    return starts.value_counts(normalize=True).rename_axis("opening").rename("share")
