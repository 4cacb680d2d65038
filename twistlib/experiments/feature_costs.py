"""What the features cost: time beside spaCy and two other extractors, and memory on a long run."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import pandas as pd
import psutil

from twistlib import corpora
from twistlib.complexity import features, stream_features
from twistlib.complexity.pipeline import MODEL
from twistlib.experiments.speed_peers import text_descriptives
from twistlib.experiments.timing import seconds_for
from twistlib.phonology import norms, pronounce
from twistlib.results import step

BARE = "spaCy alone"
BARE_TUNED = "spaCy alone, batches of 16"
OURS = "twistlib"
LFTK = "LFTK"

Extractor = Callable[[list[str]], int]  # does its work, and returns its number of features

_ROUND = 250  # texts; the tools take turns, so that a busy moment slows them alike
_WARM_UP = ["Loading is not timed, so each tool first reads these 2 frabjous texts."] * 2


@step(files=corpora.UCTG + norms.FILES)
def feature_timings(texts: int = 1_000, lftk_texts: int = 40, peers: bool = True) -> pd.DataFrame:
    """For each tool, its `features`, and the processor `seconds` it took for `texts` on one thread.

    The texts are the paper's human continuations, then GPT-2's. LFTK gets an even sample of them.
    """
    released = corpora.uctg_texts()
    sample = [*released.Human, *released.GPT2][:texts]
    tools = _spacy_tools() | {OURS: lambda batch: features(batch, workers=1).shape[1]}
    tools |= {"TextDescriptives": _described, LFTK: _lftk()} if peers else {}
    counts = {name: tool(_WARM_UP) for name, tool in tools.items()}
    pronounce.cache_clear()
    rows = []
    for start in range(0, len(sample), _ROUND):
        for name, tool in tools.items():
            stride = max(texts // lftk_texts, 1) if name == LFTK else 1
            batch = sample[start : start + _ROUND : stride]
            rows.append((name, len(batch), seconds_for(tool, batch)))
    table = pd.DataFrame(rows, columns=["tool", "texts", "seconds"])
    return table.groupby("tool", sort=False).sum().assign(features=pd.Series(counts))


def _spacy_tools() -> dict[str, Extractor]:
    import spacy

    def parse(nlp: spacy.Language, size: int | None, batch: list[str]) -> int:
        deque(nlp.pipe(batch, batch_size=size), maxlen=0)
        return 0

    sizes = {BARE: None, BARE_TUNED: 16}
    return {name: partial(parse, spacy.load(MODEL), size) for name, size in sizes.items()}


def _described(batch: list[str]) -> int:
    return text_descriptives(batch).shape[1]


def _lftk() -> Extractor:
    import lftk
    import spacy

    nlp = spacy.load(MODEL)
    every = lftk.search_features(return_format="list_key")

    def extract(batch: list[str]) -> int:
        lftk.Extractor(docs=list(nlp.pipe(batch))).extract(features=every)
        return len(every)

    return extract


@step(files=corpora.BROWN + norms.FILES)
def streaming_memory(texts: int = 50_000, words: int = 8) -> pd.DataFrame:
    """The `megabytes` that one process holds after so many `texts` have streamed through it.

    Each text is the first `words` of a sentence of the Brown corpus, so new words keep coming.
    The process is a fresh one, so that what the caller holds does not count.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(_stream, texts, words).result()


def _stream(texts: int, words: int) -> pd.DataFrame:
    openings = (" ".join(sentence.split()[:words]) for sentence in corpora.brown()[:texts])
    rows = [
        (part.index[-1] + 1, psutil.Process().memory_info().rss / 1e6)
        for part in stream_features(openings, workers=1)
    ]
    return pd.DataFrame(rows, columns=["texts", "megabytes"])
