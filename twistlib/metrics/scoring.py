"""`score`: every metric of a text, in one row."""

from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from twistlib.metrics import readability
from twistlib.metrics.overlap import References, overlap
from twistlib.metrics.phonetic import BATCH, PHONETIC, measure
from twistlib.metrics.twist import twist
from twistlib.phonology import pronounce
from twistlib.progress import progress
from twistlib.text import Texts, as_texts, chunks, sentences, words

COUNTS = ("words", "sentences", "syllables", "guessed_words", "unpronounceable_words")
READABILITY = ("flesch_reading_ease", "flesch_kincaid_grade", "gunning_fog", "ari", "dale_chall")
_TYPES = {"text": str, "words": int} | dict.fromkeys((*PHONETIC, "twist", *READABILITY), float)
_TYPES |= dict.fromkeys(COUNTS, int)


def score(texts: Texts, references: References | None = None) -> pd.DataFrame:
    """Measure how each text sounds, and how hard it is to read. No model is needed.

    Args:
        texts: One text, or any sequence of them. A Series keeps its index.
        references: For each text, one reference or a list of them, to compare it with.

    Returns:
        A row for each text, in order. An undefined metric is NaN.

        - `text`, and its counts of `words`, `sentences` and `syllables`.
        - `ipo` and `po`: the share of distinct phonemes, among the words' first and among all.
        - `iped` and `oped`: the mean distance between consecutive first sounds, and all sounds.
        - `twist`: how much sound nearby words share, from 0 to 1.
        - `flesch_reading_ease`, `flesch_kincaid_grade`, `gunning_fog`, `ari` and `dale_chall`.
        - `guessed_words`, which the pronouncing dictionary lacks, and `unpronounceable_words`,
          which are in another script and left out of the metrics.
        - With references, `bleu_1` to `bleu_4`, `rouge_1`, `rouge_2` and `rouge_l`, from 0 to 1.

    Example:
        >>> score("She sells sea shells.").ipo.tolist()
        [0.5]
    """
    checked = as_texts(texts)
    compared = None if references is None else overlap(checked, references)
    parts = map(_score_batch, progress(list(chunks(checked, BATCH)) or [[]], "scoring"))
    table = pd.concat(parts, ignore_index=True)
    table = table if compared is None else table.join(compared)
    return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table


class _Tally(NamedTuple):
    """What words add to the counts behind the readability formulas."""

    words: int = 0
    syllables: int = 0
    polysyllables: int = 0
    characters: int = 0
    unfamiliar: int = 0
    guessed: int = 0


@lru_cache(maxsize=200_000)
def _tally(word: str) -> _Tally:
    said = pronounce(word)
    if not said.phonemes:
        return _Tally()
    return _Tally(
        words=1,
        syllables=said.syllables,
        polysyllables=said.syllables >= readability.POLYSYLLABLE,
        characters=sum(map(str.isalnum, word)),
        unfamiliar=not readability.is_familiar(word),
        guessed=said.guessed,
    )


def _score_batch(texts: list[str]) -> pd.DataFrame:
    split = list(map(words, texts))
    sounds = measure(split)  # first, since it guesses the unknown words together
    table = pd.DataFrame(map(_score_text, texts, split, strict=True), columns=list(_TYPES))
    table[list(PHONETIC)] = sounds
    return table.astype(_TYPES)


def _score_text(text: str, found: list[str]) -> dict[str, str | float]:
    total = _Tally(*map(sum, zip(*map(_tally, found), strict=True)))
    size = total.words, len(sentences(text))
    return {
        "text": text,
        "words": len(found),
        "twist": twist(text),
        "flesch_reading_ease": readability.flesch_reading_ease(*size, total.syllables),
        "flesch_kincaid_grade": readability.flesch_kincaid_grade(*size, total.syllables),
        "gunning_fog": readability.gunning_fog(*size, total.polysyllables),
        "ari": readability.ari(*size, total.characters),
        "dale_chall": readability.dale_chall(*size, total.unfamiliar),
        "sentences": size[1],
        "syllables": total.syllables,
        "guessed_words": total.guessed,
        "unpronounceable_words": len(found) - total.words,
    }
