"""From texts to a table of features: in parts, on every core or on a cluster."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from math import nan
from numbers import Real
from threading import RLock

import numpy as np
import pandas as pd
from joblib import Parallel, cpu_count, delayed

from twistlib.complexity import (
    discourse,
    formula,
    lexical_variation,
    phrasal,
    pos,
    psycholinguistic,
    shallow,
    tree,
    type_token,
)
from twistlib.complexity.families import Names, catalogue, select
from twistlib.complexity.parsing import Parse, add_docs, check_model
from twistlib.complexity.rates import Values
from twistlib.errors import InputError, MissingData, check_workers
from twistlib.phonology import norms, pronounce_ahead
from twistlib.progress import progress
from twistlib.text import Texts, as_text, as_texts, chunks

OwnFeatures = Mapping[str, Callable[[Parse], float]]

# A feature is measured with its family or, if it reads word norms, with the others of its file.
_MEASURES: dict[str, Callable[[Parse], Values]] = {
    "shallow": shallow.measure,
    "formula": formula.measure,
    "pos": pos.measure,
    "type_token": type_token.measure,
    "lexical_variation": lexical_variation.measure,
    "tree": tree.measure,
    "phrasal": phrasal.measure,
    norms.KUPERMAN: psycholinguistic.measure_ages,
    norms.SUBTLEX: psycholinguistic.measure_frequencies,
    "discourse": discourse.measure,
}
_NORM_FILES = {"aoa": norms.KUPERMAN, "subtlex": norms.SUBTLEX}
_SYLLABIC = {"shallow", "formula"}
_UNPARSED = {*_SYLLABIC, "type_token"}

_PART = 50_000  # characters in one worker's task, under a second of work
_SHORT_TEXT = 100  # a text costs at least as much as this many characters
_FEW_PARTS = 20  # up to this many are done before other processes could have started
_PARTS_AHEAD = 8  # for each worker; this bounds the memory
_ONE_THREAD = RLock()  # those of a Dask worker share one spaCy pipeline


def features(
    texts: Texts,
    families: Names = None,
    names: Names = None,
    *,
    extra: OwnFeatures | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    as_written: bool = False,
) -> pd.DataFrame:
    """Measure how complex each text is, on up to 160 features.

    Args:
        texts: One string, or any sequence of strings. A Series keeps its index.
        families: Only these families: "shallow", "formula", "pos", "type_token",
            "lexical_variation", "tree", "phrasal", "psycholinguistic" or "discourse".
        names: Only these features of the `catalogue`, added to any `families`.
        extra: Your own features: by name, a function from a `Parse` to a number.
        workers: The number of processes. By default, a large input uses every core.
        scheduler: The address of a Dask cluster, whose workers then do the work.
        as_written: Take each text as plain text and put nothing right, as the UCTG paper does.
            By default, Markdown is taken off and missing spaces are put back.

    Returns:
        A row for each text, in order, and a column for each feature; `catalogue` lists them.
        An undefined value is NaN, as is the whole row of a text without words. So are features
        whose word norms cannot be had: a warning says so, and `attrs["missing"]` maps each of
        them to the remedy.

    Example:
        >>> features("The dog ran home. It slept.", "shallow").words_per_sentence.tolist()
        [3.0]
    """
    parts = stream_features(
        as_texts(texts),
        families,
        names,
        extra=extra,
        workers=workers,
        scheduler=scheduler,
        as_written=as_written,
    )
    table = pd.concat(parts, ignore_index=True)
    return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table


def stream_features(
    texts: Texts,
    families: Names = None,
    names: Names = None,
    *,
    extra: OwnFeatures | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    as_written: bool = False,
) -> Iterator[pd.DataFrame]:
    """Measure a large input in parts, reading its texts only as they are needed.

    Args:
        texts: Any iterable of strings, such as an open file.
        families: As in `features`.
        names: As in `features`.
        extra: As in `features`.
        workers: As in `features`.
        scheduler: As in `features`.
        as_written: As in `features`.

    Returns:
        The table of `features` in consecutive parts, indexed by each text's position.

    Example:
        >>> [part.shape for part in stream_features(iter(["Fish swim."]), "shallow")]
        [(1, 8)]
    """
    job = replace(_plan(select(families, names), extra or {}), as_written=as_written)
    check_workers(workers, scheduler)
    texts = texts if isinstance(texts, Iterator) else as_texts(texts)
    total = len(texts) if isinstance(texts, Sized) else None
    checked = (as_text(text, f"text {number}") for number, text in enumerate(texts, 1))
    parts = chunks(checked, _PART, _SHORT_TEXT)
    return _tables(job, _run(job, parts, workers, scheduler), total)


@dataclass(frozen=True)
class _Job:
    columns: list[str]
    measures: list[str]
    extra: OwnFeatures
    missing: dict[str, str]
    as_written: bool = False

    @property
    def needs_parse(self) -> bool:
        return bool(self.extra) or not _UNPARSED.issuperset(self.measures)

    def __call__(self, texts: list[str]) -> np.ndarray:
        with _ONE_THREAD:
            return self._measure(texts)

    def _measure(self, texts: list[str]) -> np.ndarray:
        every = (Parse(text, self.as_written) for text in texts)
        parses = {row: parse for row, parse in enumerate(every) if parse.words}
        if not _SYLLABIC.isdisjoint(self.measures):
            pronounce_ahead({word for parse in parses.values() for word in parse.words})
        if parses and self.needs_parse:
            needs_entities = self.extra or "discourse" in self.measures
            add_docs(list(parses.values()), skip=() if needs_entities else ["ner"])
        table = np.full((len(texts), len(self.columns)), nan)
        for row, parse in parses.items():
            values = dict.fromkeys(self.missing, nan)
            for measure in self.measures:
                values |= _MEASURES[measure](parse)
            values |= {name: _number(name, own(parse)) for name, own in self.extra.items()}
            table[row] = [values[name] for name in self.columns]
        return table


def _number(name: str, value: object) -> float:
    if value is not None and not isinstance(value, Real | np.bool_):
        raise InputError(f"the feature {name!r} must return a number, not {value!r:.60}")
    return nan if value is None else float(value)


def _plan(chosen: list[str], extra: OwnFeatures) -> _Job:
    family = catalogue().family
    if not isinstance(extra, Mapping) or not all(map(callable, extra.values())):
        raise InputError("extra must be a dict of names and functions")
    if taken := [name for name in extra if name in family.index]:
        raise InputError(f"{taken[0]!r} is in the catalogue; give your feature another name")
    if not chosen and not extra:
        raise InputError("no feature was chosen")
    measures = {name: _NORM_FILES.get(name.partition("_")[0], family[name]) for name in chosen}
    missing = _missing_norms(measures)
    available = sorted({measure for name, measure in measures.items() if name not in missing})
    job = _Job([*chosen, *extra], available, dict(extra), missing)
    if job.needs_parse:
        check_model()
    return job


def _missing_norms(measures: dict[str, str]) -> dict[str, str]:
    """The features whose word norms cannot be had, each with the way to get them."""
    missing: dict[str, str] = {}
    for prefix, file in _NORM_FILES.items():
        if names := [name for name, measure in measures.items() if measure == file]:
            try:
                norms.ratings(file)
            except MissingData as error:
                missing |= dict.fromkeys(names, str(error))
                note = "the features %s_* (%d) are NaN, because %s"
                logging.getLogger(__name__).warning(note, prefix, len(names), error)
    return missing


def _tables(job: _Job, parts: Iterable[np.ndarray], total: int | None) -> Iterator[pd.DataFrame]:
    numbers = iter(progress(count(), "features", total))  # the bar counts finished rows
    for values in parts:
        table = pd.DataFrame(values, list(islice(numbers, len(values))), job.columns)
        if job.missing:
            table.attrs["missing"] = job.missing
        yield table


def _run(
    job: _Job, parts: Iterator[list[str]], workers: int | None, scheduler: str | None
) -> Iterable[np.ndarray]:
    first = list(islice(parts, _FEW_PARTS + 1)) or [[]]
    workers = workers or (cpu_count() if job.needs_parse and len(first) > _FEW_PARTS else 1)
    parts = chain(first, parts)
    if scheduler is not None:
        from twistlib.cluster import spread

        yield from spread(scheduler, job, parts, _PARTS_AHEAD)
    elif workers == 1:
        yield from map(job, parts)
    else:
        with Parallel(workers, return_as="generator") as parallel:
            while ahead := list(islice(parts, _PARTS_AHEAD * workers)):
                yield from parallel(map(delayed(job), ahead))
