"""What became of a run's rows, and what a finished set is like."""

from pathlib import Path

import pandas as pd

from twistlib.lister.filters import FILTERS, TWIN_FILTERS, is_twin_set, kept
from twistlib.lister.splits import TEST_OVERLAPS
from twistlib.lister.writing import UNANSWERED
from twistlib.text import words


def funnel(table: pd.DataFrame) -> pd.DataFrame:
    """How many rows each stage of a run dropped.

    Args:
        table: Every row of a run, with its reason in `dropped`.

    Returns:
        `dropped` and `left`, indexed by `stage` in the order of the run. The first, "writing",
        counts the replies that were refused, empty, cut off or never given.

    Example:
        >>> funnel(pd.DataFrame({"dropped": ["", "offensive"]})).loc["offensive"].tolist()
        [1, 1]
    """
    later = [*(TWIN_FILTERS if is_twin_set(table) else FILTERS), *TEST_OVERLAPS]
    reasons = table.dropped[table.dropped != ""]
    counts = reasons.where(reasons.isin(later), "writing").value_counts()
    dropped = counts.reindex(["writing", *later], fill_value=0).rename_axis("stage")
    return pd.DataFrame({"dropped": dropped, "left": len(table) - dropped.cumsum()})


def is_finished(table: pd.DataFrame) -> bool:
    """Whether a table from `build` has been through every stage, and awaits no reply."""
    return "twister_ipa" in table


def report(table: pd.DataFrame, folder: str | Path) -> str:
    """Say how a run ended.

    Args:
        table: What `build` or `adopt` returned.
        folder: The run's folder.

    Returns:
        One line on what the run kept and dropped, or on the replies that it is waiting for.

    Example:
        >>> report(build("my-set", 20), "my-set")
    """
    counts = table.dropped[table.dropped != ""].value_counts()
    if UNANSWERED in counts and not is_finished(table):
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
    """Describe a set as the paper's Table 4 does.

    Args:
        table: Rows with a `twister`, and perhaps a `topic` and a `paraphrase`.

    Returns:
        The number of `twisters`, their `vocabulary` of distinct lower-case words, and the mean
        `topic words`, `paraphrase words` and `twister words`.

    Example:
        >>> statistics(pd.DataFrame({"twister": ["Red lorry, yellow lorry."]})).vocabulary.item()
        3.0
    """
    texts = table.reindex(columns=["topic", "paraphrase", "twister"], fill_value="").fillna("")
    lengths = texts.map(lambda text: len(words(text)) or None).astype(float).mean()
    vocabulary = {word for twister in table.twister for word in words(twister.lower())}
    sizes = pd.Series({"twisters": len(table), "vocabulary": len(vocabulary)})
    return pd.concat([sizes, lengths.add_suffix(" words")])


def openings(twisters: pd.Series) -> pd.Series:
    """Find the openings that a writer overuses.

    Args:
        twisters: The texts.

    Returns:
        The share of them that begins with each two words, the commonest first.

    Example:
        >>> openings(pd.Series(["Big pigs dig.", "Big pigs jig."])).to_dict()
        {'big pigs': 1.0}
    """
    starts = twisters.map(lambda text: " ".join(words(text.lower())[:2]))
    return starts.value_counts(normalize=True).rename_axis("opening").rename("share")
