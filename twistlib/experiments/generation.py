"""The UCTG paper's generation set-up: its prompts, and the texts that its models were tuned on."""

from math import ceil
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

from twistlib import corpora, text
from twistlib.complexity.uniformity.cleaning import tidy
from twistlib.complexity.uniformity.writing_prompts import read_writing_prompts, respace
from twistlib.datasets import Excerpt
from twistlib.errors import InputError, check_choice
from twistlib.training.pairs import read_pairs

HELD_OUT = 0.04  # the share of a corpus that is kept for validation
MOST_HELD_OUT = 200  # texts of a user's corpus

# Marks that a wrong encoding has garbled in four prompts. The last is an emoticon.
_GARBLED = {" Ã¢â‚¬â„¢ ": "'", "Ã¢â‚¬Â¦": "... ", "Ã¢â‚¬Å. ": '"', r"\( Ã[^)]*\) ": ""}


def uctg_distinct() -> pd.DataFrame:
    """`corpora.uctg_texts` with each of its 295 prompts once, in ordinary spacing."""
    table = corpora.uctg_texts().drop_duplicates("prompt")
    return table.assign(prompt=table.prompt.replace(_GARBLED, regex=True).map(respace))


def released(column: str, rows: int | list[int] | None = None) -> Excerpt:
    """A column of `uctg_distinct`, named for a `stored` call as `corpora.excerpt` names texts."""
    return Excerpt(uctg_distinct, corpora.UCTG, {"column": column, "rows": rows})


def training_texts(
    corpus: str, file: Path | None = None, words: int = 150, rows: int | None = None
) -> pd.DataFrame:
    """A corpus to fine-tune on.

    Args:
        corpus: "graded" is a passage of each OneStopEnglish and ELG text. The paper's two need
            your own `file`: "Newsela" joins its articles to ELG's texts, and "WritingPrompts"
            puts each story of the training split after its prompt.
        file: Your copy of Newsela or WritingPrompts.
        words: The length of a graded passage, which goes on to the end of its sentence.
        rows: The most graded passages to take for each side of the split.

    Returns:
        A row a text: its `text`, and its `split`, "train" or "validation".
    """
    check_choice("corpus", corpus, ("graded", "Newsela", "WritingPrompts"))
    if corpus == "graded":
        passages = _graded_passages(words)
        return passages.groupby("split").head(rows or len(passages))
    if file is None:
        raise InputError(f"the {corpus} corpus needs your own copy, as `file`")
    if corpus == "Newsela":
        texts = pd.concat([read_pairs(file, "text").text, corpora.elg().text], ignore_index=True)
    else:
        stories = read_writing_prompts(file, "train")
        texts = stories.prompt + " " + stories.continuation
    held_out = texts.sample(min(MOST_HELD_OUT, ceil(HELD_OUT * len(texts))), random_state=0)
    split = np.where(texts.index.isin(held_out.index), "validation", "train")
    return pd.DataFrame({"text": texts, "split": split})


def _graded_passages(words: int) -> pd.DataFrame:
    """The two levels of an article share a title, and so a side of the split."""
    elg = corpora.elg().assign(title=lambda table: table.index.astype(str))
    table, random = pd.concat([corpora.onestop(), elg], ignore_index=True), Random(0)
    held_out = table.title.drop_duplicates().sample(frac=HELD_OUT, random_state=0)
    passages = [_passage(tidy(whole), words, random) for whole in table.text]
    split = np.where(table.title.isin(held_out), "validation", "train")
    return pd.DataFrame({"text": passages, "split": split})


def _passage(whole: str, words: int, random: Random) -> str:
    """The fewest whole sentences that hold so many words, from a random place, as written."""
    sentences = text.split_sentences(whole)
    lengths = pd.Series([len(text.PLAIN_WORD.findall(sentence)) for sentence in sentences])
    starts_with_room = (lengths[::-1].cumsum() >= words).sum()
    start = random.randrange(max(1, starts_with_room))
    count = (lengths[start:].cumsum() < words).sum() + 1
    return " ".join(sentences[start : start + count])
