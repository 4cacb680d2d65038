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
    """The phonetic metrics, `twist` and readability of each text; a Series keeps its index.

    An undefined metric is NaN. A word in another script is counted in `words` and
    `unpronounceable_words`, and left out of the metrics. `references`, one for each text or a list
    for each, adds `bleu_1` to `bleu_4`, `rouge_1`, `rouge_2` and `rouge_l`.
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
