"""The UCTG benchmark on the paper's texts, and on a user's own."""

from pathlib import Path
from typing import Any

import pandas as pd

from twistlib import corpora, text
from twistlib.complexity import uniformity
from twistlib.complexity.uniformity.pairs import Pairs, measure, pair, stack
from twistlib.datasets import PROJECT_DATA
from twistlib.errors import MissingData
from twistlib.experiments.features import uctg_features
from twistlib.experiments.uctg_published import COMPARISONS
from twistlib.phonology import norms
from twistlib.results import step
from twistlib.tables import read_columns

SYSTEMS = list(corpora.UCTG_SYSTEMS.values())
EXAMPLE = PROJECT_DATA / "examples/uctg-example.csv"  # model-written: prompt, plain, ornate

_QUIRKS = {
    "space before punctuation": r" [.,!?]",
    "apostrophes": "'",
    "digits": r"\d",
    "hyphens": "-",
    "other marks": r"[^A-Za-z\d\s.,!?'-]",
    "ends mid-sentence": r"[^.!?'\s]\s*$",
}


@step(files=corpora.UCTG)
def uctg_text_profile() -> pd.DataFrame:
    """For each released text, by `row` and `system`: its size, its quirks, and its `cluster`.

    Rows with the same prompt share a cluster. `repeated` is the share of a text's sentences that
    it has used before.
    """
    texts = corpora.uctg_texts()
    table = texts.assign(cluster=texts.prompt.factorize()[0]).reset_index()
    table = table.melt(["row", "cluster"], var_name="system", value_name="text")
    passages = table.pop("text")
    sentences = passages.map(text.sentences)
    return table.assign(
        words=passages.map(text.words).map(len),
        sentences=sentences.map(len),
        repeated=1 - sentences.map(set).map(len) / sentences.map(len),
        **{quirk: passages.str.contains(pattern) for quirk, pattern in _QUIRKS.items()},
    )


@step(after=[uctg_features])
def uctg_paper_protocol(rows: int = 0) -> pd.DataFrame:
    """The paper's test on our features of the texts as released."""
    values = uctg_features(rows or None).set_index(["system", "row"]).sort_index()
    prompts = values.loc["prompt"]
    tests = {system: uniformity.welch_test(prompts, values.loc[system]) for system in SYSTEMS}
    return uniformity.paper_verdicts(stack(tests), COMPARISONS)


@step(files=corpora.UCTG + norms.FILES)
def uctg_calibrated(
    rows: int = 0, seed: int = 0, margin: float = uniformity.MARGIN
) -> pd.DataFrame:
    """The calibrated protocol on the released texts."""
    norms.require()
    texts = corpora.uctg_texts().iloc[: rows or None]
    return uniformity.uctg(texts.prompt, texts[SYSTEMS], seed=seed, margin=margin)


@step(files=corpora.UCTG + norms.FILES)
def uctg_repairs(rows: int = 0, seed: int = 0) -> pd.DataFrame:
    """The paper's level of significance after each `repair` of the calibrated protocol, in turn."""
    norms.require()
    texts = corpora.uctg_texts().iloc[: rows or None]
    cleaned: Pairs = {}
    windows: Pairs = {}
    for system in SYSTEMS:
        sides = uniformity.clean_alike(list(texts.prompt), list(texts[system]))
        cleaned |= pair(sides[0], {system: sides[1]})
        windows[system] = uniformity.match_lengths(*sides, seed=seed)
    whole, cut = measure(cleaned), measure(windows)
    tests: dict[str, dict[str, pd.DataFrame]] = {"cleaning": {}, "length": {}, "pairing": {}}
    for system, table in cleaned.items():
        long = whole.loc[table.prompt], whole.loc[table.continuation]
        short = cut.loc[windows[system].prompt], cut.loc[windows[system].continuation]
        tests["cleaning"][system] = uniformity.welch_test(*long)
        tests["length"][system] = uniformity.welch_test(*short)
        tests["pairing"][system] = uniformity.paired_test(*short, table.prompt)
    table = pd.concat(stack(test).assign(repair=repair) for repair, test in tests.items())
    table = uniformity.paper_verdicts(table.reset_index(drop=True), COMPARISONS)
    return table[["repair", "system", "feature", "effect", "p", "verdict"]]


def benchmark_file(
    file: Path, prompt: str, continuation: list[str], **options: Any
) -> pd.DataFrame:
    """`uctg` on the columns of a file. The result is stored, unless it lacks the word norms."""
    try:
        return uctg_file(file, prompt, continuation, options)
    except MissingData:
        return _on_file(file, prompt, continuation, options)


@step(files=norms.FILES)
def uctg_file(file: Path, prompt: str, continuation: list[str], options: dict) -> pd.DataFrame:
    """The stored form of `benchmark_file`."""
    norms.require()
    return _on_file(file, prompt, continuation, options)


def _on_file(file: Path, prompt: str, continuation: list[str], options: dict) -> pd.DataFrame:
    table = read_columns(file, [prompt, *continuation])
    return uniformity.uctg(table[prompt], table[continuation], **options)
