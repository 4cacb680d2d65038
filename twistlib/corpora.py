"""The registry's texts, as tables whose index is the row number that results refer to."""

import re
import zipfile
from collections.abc import Iterable

import pandas as pd

from twistlib.datasets import Excerpt, fetch
from twistlib.errors import check_choice
from twistlib.wordlists import is_offensive

TWISTLIST = ("twistlist/train-source.txt", "twistlist/train-target.txt")
BROWN = ("nltk/brown.zip",)
UCTG = ("uctg/continuations.csv",)
ELG = ("elg/elg_data.csv",)
ONESTOP = ("onestop/Texts-SeparatedByReadingLevel.zip",)

# The columns of the UCTG authors' files, under the paper's names for the systems.
UCTG_SYSTEMS = {"human": "Human", "gpt2": "GPT2", "gpt2_ft": "GPT2-DF"}


def twistlist() -> pd.DataFrame:
    """TwistList's 1,912 human-written twisters: `topic`, `twister` and `clean`.

    A clean row is not a repeat, not garbled by a wrong encoding, and not offensive.
    """
    topics, twisters = (
        fetch(name).read_text("utf-8").rstrip("\n").split("\n") for name in TWISTLIST
    )
    table = pd.DataFrame({"topic": topics, "twister": twisters}).rename_axis("row")
    table["topic"] = table.topic.str.partition(":")[2].str.strip()
    table["twister"] = table.twister.str.strip()
    both = table.topic + " " + table.twister
    flawed = both.str.contains("[ÂÃâ]") | both.map(is_offensive) | (table.topic == "")
    return table.assign(clean=~flawed & ~table.twister.str.lower().duplicated())


def twistlist_shuffled() -> pd.DataFrame:
    """TwistList's clean rows in one fixed random order."""
    return twistlist().query("clean").sample(frac=1, random_state=0)


def twistlist_sample(size: int = 300) -> pd.DataFrame:
    """The first rows of `twistlist_shuffled`; the first 300 are the book's test set."""
    return twistlist_shuffled().head(size)


def brown() -> pd.Series:
    """The sentences of the Brown corpus, in order, as ordinary text."""
    with zipfile.ZipFile(fetch(*BROWN)) as archive:
        names = sorted(name for name in archive.namelist() if re.search(r"/c[a-r]\d\d$", name))
        lines = [line for name in names for line in archive.read(name).decode().splitlines()]
    return pd.Series([_untag(line) for line in lines if line.strip()]).rename_axis("row")


def _untag(line: str) -> str:
    text = " ".join(token.rpartition("/")[0] for token in line.split())
    text = re.sub(r"([;?!]) \1", r"\1", text)  # Brown doubles these marks
    text = text.replace("`` ", '"').replace(" ''", '"').replace("( ", "(")
    return re.sub(r" ([.,;:?!)])", r"\1", text)


def uctg_texts() -> pd.DataFrame:
    """The UCTG authors' 947 rows: `prompt`, and a continuation by each system."""
    table = pd.read_csv(fetch(*UCTG), keep_default_na=False)
    return table.rename(columns=UCTG_SYSTEMS).rename_axis("row")


def elg() -> pd.DataFrame:
    """300 texts graded A2 to C2: `level`, `text`, `prompt`, `continuation`. Commas are missing."""
    return pd.read_csv(fetch(*ELG), keep_default_na=False).rename_axis("row")


def onestop() -> pd.DataFrame:
    """OneStopEnglish's elementary and advanced articles: `title`, `level`, `text`.

    The intermediate ones are left out, since they have lost their apostrophes.
    """
    levels = {"ele": "elementary", "adv": "advanced"}
    with zipfile.ZipFile(fetch(*ONESTOP)) as archive:
        rows = [
            (found[1], levels[found[2]], archive.read(name).decode("utf-8-sig").strip())
            for name in sorted(archive.namelist())
            if (found := re.fullmatch(r"Texts[^/]*/[^/]+/([^/]+)-(ele|adv)\.txt", name))
        ]
    return pd.DataFrame(rows, columns=["title", "level", "text"]).rename_axis("row")


def excerpt(corpus: str, column: str = "text", rows: int | Iterable[int] | None = None) -> Excerpt:
    """Name some texts of a corpus without reading them, as an argument for a `stored` function.

    The call's record is then found without the third-party file, and holds row numbers in place
    of these texts. `.read()` gives the texts themselves.

    Args:
        corpus: "twistlist", "twistlist_shuffled", "brown", "uctg_texts", "elg" or "onestop".
        column: The column that holds the texts.
        rows: How many rows to take from the top, or their numbers. By default, all.

    Example:
        >>> topics = excerpt("twistlist_shuffled", "topic", rows=300)
    """
    corpora = {
        "twistlist": (twistlist, TWISTLIST),
        "twistlist_shuffled": (twistlist_shuffled, TWISTLIST),
        "brown": (brown, BROWN),
        "uctg_texts": (uctg_texts, UCTG),
        "elg": (elg, ELG),
        "onestop": (onestop, ONESTOP),
    }
    check_choice("corpus", corpus, corpora)
    chosen = rows if rows is None or isinstance(rows, int) else [int(row) for row in rows]
    return Excerpt(*corpora[corpus], {"column": column, "rows": chosen})
