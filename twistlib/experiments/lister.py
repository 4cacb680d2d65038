"""The stored steps of the chapter on TwisterLister."""

from difflib import SequenceMatcher
from pathlib import Path
from random import Random

import pandas as pd

from twistlib import corpora, lister
from twistlib.experiments.timing import timed
from twistlib.lister.banks import ENCODER
from twistlib.lister.filters import perplexities
from twistlib.lister.similarity import near_duplicates, sort_tokens
from twistlib.metrics.phonetic import iped, ipo, oped, po
from twistlib.metrics.readability import ratio
from twistlib.phonology import initial_sound
from twistlib.results import in_parts, step
from twistlib.text import content_words, words

_PAPER_WORDS = {"A": 24, "B": 54}  # the mean lengths in the paper's Table 4


def written(banks: Path, answers: Path, rows: int = 0) -> pd.DataFrame:
    """The first rows of a run, or all of them, after stage 3 and before any filter."""
    table = lister.write_twisters(_read_banks(banks), journal=answers)
    return table.head(rows or len(table))


def _read_banks(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, index_col="id", keep_default_na=False)


@step(files=corpora.TWISTLIST)
def twistlist_measures(rows: int) -> pd.DataFrame:
    """What three filters see in TwistList's first rows: `perplexity`, `iped`, `near_duplicate`."""
    twisters = corpora.twistlist().twister.head(rows)
    table = pd.DataFrame({"perplexity": perplexities(twisters), "iped": twisters.map(iped)})
    return table.astype("float32").assign(near_duplicate=near_duplicates(twisters) >= 0)


@step(files=corpora.TWISTLIST)
def lister_test_statistics(paraphrases: Path) -> pd.DataFrame:
    """The test set's column of Table 4."""
    texts = pd.read_csv(paraphrases, index_col="row", keep_default_na=False).paraphrase
    return lister.statistics(corpora.twistlist().join(texts, how="inner")).to_frame("Test")


@step(files=corpora.TWISTLIST)
def lister_outcomes(banks: Path, answers: Path, rows: int) -> pd.DataFrame:
    """Stages 4 and 5 on a run's raw answers: each row's fate, and its phonetic metrics.

    `difflib_ratio` scores each near-duplicate against its original with Python's own matcher.
    """
    table = lister.filter_twisters(written(banks, answers, rows))
    table = lister.add_splits(lister.drop_test_overlap(table, corpora.twistlist()))
    keys = pd.Series(sort_tokens(table.twister), table.index)
    ratios = {
        row: 100 * SequenceMatcher(None, keys[row], keys[like]).ratio()
        for row, like in table.like.dropna().items()
    }
    measures = table[["perplexity"]].assign(
        **{metric.__name__: table.twister.map(metric) for metric in (ipo, po, iped, oped)},
        paraphrase_iped=table.paraphrase.map(iped),
        difflib_ratio=pd.Series(ratios, dtype=float),
    )
    return table[["dropped", "like", "split", "rank"]].join(measures.astype("float32"))


@step(version=2)
def lister_local(banks: Path, rows: int, model: str, max_tokens: int, seed: int) -> pd.DataFrame:
    """Stages 3 and 4 with a local model, on the first word banks of a run."""
    writer = lister.LocalWriter(model, seed, max_tokens=max_tokens)
    chosen = _read_banks(banks).head(rows)
    table = in_parts(chosen, lambda part: lister.write_twisters(part, writer), 128)
    return lister.filter_twisters(table)


def twister_measures(table: pd.DataFrame) -> pd.DataFrame:
    """For each row that came through stage 3, how its twister and paraphrase answer the task."""
    rows = table[table.paraphrase != ""]
    used, shares = [], []
    for twister, bank, sounds in zip(rows.twister, rows.bank, rows.sounds, strict=True):
        used.append(len(set(bank.split(", ")) & set(words(twister.lower()))))
        fits = [initial_sound(word) in sounds.split() for word in content_words(twister)]
        shares.append(100 * ratio(sum(fits), len(fits)))
    measures = {
        "words": rows.twister.map(lambda twister: len(words(twister))),
        "bank words used": used,
        "content words in the two sounds (%)": shares,
        "iPED": rows.twister.map(iped),
        "iPED of the paraphrase": rows.paraphrase.map(iped),
        "perplexity": rows.perplexity,
    }
    return pd.DataFrame(measures, rows.index, dtype=float)


@step()
def lister_benchmark(twisters: Path, size: int, model: str = ENCODER) -> pd.DataFrame:
    """The time that stage 2 and the pairwise filter take for `size` rows.

    The filter's texts have the paper's mean lengths. Their words are drawn from the running text of
    the `twisters` with the same sounds. A dropped text is compared no further, hence `left`.
    """
    lister.add_banks(lister.draw_topics(1), model=model)  # loads the encoder and the word vectors
    banks, banks_time = timed(lambda: lister.add_banks(lister.draw_topics(size), model=model))
    known, rng = pd.read_csv(twisters), Random(0)
    pools = known.groupby("sounds").twister.agg(lambda texts: words(" ".join(texts)))
    texts = [
        " ".join(rng.choices(pools[row.sounds], k=_PAPER_WORDS[row.prompt]))
        for row in banks.itertuples()
    ]
    originals, filter_time = timed(lambda: near_duplicates(texts))
    rows = {
        "word banks": banks_time | {"left": size},
        "pairwise filter": filter_time | {"left": (originals < 0).sum()},
    }
    return pd.DataFrame(rows.values(), rows).assign(rows=size)
