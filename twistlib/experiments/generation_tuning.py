"""Fine-tuning a model on plain text for UCTG. A record is found without the texts or weights."""

from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from twistlib import corpora, text
from twistlib.complexity.uniformity.cleaning import tidy
from twistlib.complexity.uniformity.writing_prompts import read_writing_prompts
from twistlib.errors import InputError, check_choice
from twistlib.experiments.training_steps import Recipe, training_curve, weights_folder
from twistlib.models.tasks import TEXT
from twistlib.results import step
from twistlib.training.pairs import read_pairs
lazy from twistlib.training import train

GRADED = corpora.ONESTOP + corpora.ELG
HELD_OUT = 0.04  # of the articles
VALIDATION_ROWS = 200  # of a user's corpus

# How a model is tuned: `corpus`, `words` and `file` for `training_texts`, the most `texts` on each
# side of the split, and options of `train`.
Tuning = dict[str, Any]


def graded_passages(words: int = 0, seed: int = 0) -> pd.DataFrame:
    """A passage of each OneStopEnglish and ELG text: `corpus`, `level`, `text` and `split`.

    It is a run of whole sentences from a random place that first reaches so many `words`; with 0,
    the whole text. The two levels of an article are on the same side of the split.
    """
    elg = corpora.elg().assign(title=lambda table: table.index.astype(str))
    table = pd.concat({"OneStopEnglish": corpora.onestop(), "ELG": elg}, names=["corpus"])
    table, random = table.reset_index(), Random(seed)
    held_out = table.title.drop_duplicates().sample(frac=HELD_OUT, random_state=seed)
    table[TEXT] = [_passage(tidy(whole), words, random) for whole in table.text]
    return _split(table[["corpus", "level", TEXT]], table.title.isin(held_out))


def _passage(whole: str, words: int, random: Random) -> str:
    if not words:
        return whole
    sentences = text.sentences(whole)
    lengths = pd.Series([len(text.words(sentence)) for sentence in sentences])
    start = random.randrange(max(1, (lengths[::-1].cumsum() >= words).sum()))
    count = (lengths[start:].cumsum() < words).sum() + 1
    return " ".join(sentences[start : start + count])


@step(files=GRADED)
def graded_sample(words: int = 0, seed: int = 0) -> pd.DataFrame:
    """The same table with each passage's `words` and `commas` in place of its text."""
    table = graded_passages(words, seed)
    passages = table.pop("text")
    return table.assign(words=passages.map(text.words).map(len), commas=passages.str.count(","))


def training_texts(corpus: str, words: int = 0, file: Path | None = None) -> pd.DataFrame:
    """A corpus as `text` and `split`.

    "graded" is the `graded_passages` of so many `words`. The paper's two need a user's `file`:
    "newsela" joins its articles to ELG's texts, and "writingprompts" puts each story of the
    training split after its prompt.
    """
    check_choice("corpus", corpus, ("graded", "newsela", "writingprompts"))
    if corpus == "graded":
        return graded_passages(words)[[TEXT, "split"]]
    if file is None:
        raise InputError(f"the {corpus} corpus needs your own copy, as `file`")
    if corpus == "newsela":
        texts = pd.concat([read_pairs(file, TEXT).text, corpora.elg().text], ignore_index=True)
    else:
        stories = read_writing_prompts(file, "train")
        texts = stories.prompt + " " + stories.continuation
    held_out = texts.sample(min(VALIDATION_ROWS, ceil(HELD_OUT * len(texts))), random_state=0)
    return _split(texts.to_frame(TEXT), texts.index.isin(held_out.index))


def _split(table: pd.DataFrame, held_out: ArrayLike) -> pd.DataFrame:
    return table.assign(split=np.where(held_out, "validation", "train"))


def _recipe(
    corpus: str, words: int = 0, file: Path | None = None, texts: int = 0, **options: Any
) -> Recipe:
    table = training_texts(corpus, words, file)
    return {"pairs": table.groupby("split").head(texts or len(table)), "task": TEXT, **options}


@step(files=GRADED, slow=True)
def tuning_curve(model: str, tuning: Tuning) -> pd.DataFrame:
    """Train, or go on training. The table is that of `training_curve`."""
    return training_curve.__wrapped__(model, _recipe(**tuning))  # type: ignore[attr-defined]


def tuned_weights(model: str, tuning: Tuning) -> Path:
    """The folder of a tuned model, which is trained first if this machine lacks it."""
    tuning_curve(model, tuning)
    recipe = _recipe(**tuning)
    train(model=model, output=(folder := weights_folder(model, recipe)), **recipe)
    return folder
