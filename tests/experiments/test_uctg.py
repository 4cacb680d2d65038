"""The records of the UCTG chapters follow from the code, in the library and in their cells."""

import ast
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest

import twistlib
from twistlib import corpora, text
from twistlib.complexity.pos import CLASSES
from twistlib.datasets import PROJECT_DATA
from twistlib.experiments.treebank import TREEBANK
from twistlib.experiments.uctg_published import RELEASED, SYSTEMS, uctg_released_tests
from twistlib.phonology import norms
from twistlib.results import stored
from twistlib.tables import read_columns

CHEAP = ["flesch_kincaid_grade", "type_token_ratio"]  # measured without a parse


@cache
def chapter(name):
    """What a chapter imports and the functions that it defines, with none of its work done."""
    cells = nbformat.read(Path(__file__).parents[2] / f"notebooks/{name}.ipynb", 4).cells
    tree = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    tree.body = [
        n for n in tree.body if isinstance(n, ast.Import | ast.ImportFrom | ast.FunctionDef)
    ]
    exec(compile(tree, name, "exec"), namespace := {"__name__": "__main__"})
    return SimpleNamespace(**namespace)


def released(column, rows=None):
    return corpora.excerpt("uctg_texts", column, rows)


def effects(table):
    return list(table[table.feature.isin(CHEAP)].effect)


@pytest.mark.drift
@pytest.mark.needs(*RELEASED.values(), *corpora.UCTG)
def test_the_results_on_the_authors_files_match_their_records():
    tables = chapter("uctg_published")
    for step in (
        uctg_released_tests,
        tables.welch_pvalues,
        tables.correlations_with_people,
        tables.describe_texts,
        chapter("uctg_tests").prompt_numbers,
    ):
        pd.testing.assert_frame_equal(step.__wrapped__(), step.recorded())


def test_the_librarys_welch_test_is_the_one_that_the_chapter_shows():
    shown = chapter("uctg_published").welch_pvalues.recorded()
    assert list(uctg_released_tests.recorded().p) == pytest.approx(list(shown.unstack()))


@pytest.mark.drift
@pytest.mark.needs(*corpora.UCTG, *norms.FILES)
@pytest.mark.parametrize("column", ["prompt", *SYSTEMS])
def test_the_first_texts_have_their_recorded_features(column):
    record = stored(twistlib.features).recorded(released(column), as_written=True)
    again = twistlib.features(released(column, 12).read(), as_written=True)
    pd.testing.assert_frame_equal(again, record[:12])


def test_rates_that_lingfeat_gets_nearly_right_agree_with_ours():
    rho = chapter("uctg_features").beside_lingfeat.recorded(None)["ρ"]
    assert rho[[f"{name}_per_word" for name in CLASSES]].min() >= 0.9
    assert rho[["entities_per_word", "aoa_kuperman_per_word"]].min() >= 0.8


@pytest.mark.drift
@pytest.mark.needs(TREEBANK)
def test_the_first_files_of_the_treebank_have_their_recorded_counts():
    step = chapter("uctg_features").treebank_counts
    again = step.__wrapped__(20)
    pd.testing.assert_frame_equal(again, step.recorded(199)[: len(again)])


@pytest.mark.drift
@pytest.mark.needs(*corpora.UCTG)
def test_the_calibrated_effects_match_their_record():
    systems = {name: released(name) for name in SYSTEMS}
    record = stored(twistlib.uctg).recorded(released("prompt"), systems, seed=0, margin=0.3)
    again = twistlib.uctg(released("prompt").read(), released("Human").read(), names=CHEAP)
    assert effects(record.query("system == 'Human'")) == pytest.approx(effects(again))


@pytest.mark.drift
@pytest.mark.needs(*corpora.ONESTOP)
@pytest.mark.parametrize(
    "options",
    [{"protocol": "paper"}, {"order": "middle"}, {"cut": "mid-sentence", "seed": 2}],
)
def test_a_null_control_matches_its_record(options, monkeypatch):
    same_author = chapter("uctg_null_control").same_author
    articles = corpora.excerpt("onestop", "text")
    monkeypatch.setattr(twistlib, "uctg", partial(twistlib.uctg, names=CHEAP))
    again = same_author.__wrapped__(articles.read(), **options)
    assert effects(same_author.recorded(articles, **options)) == pytest.approx(effects(again))


@pytest.mark.drift
@pytest.mark.needs(*corpora.ELG)
@pytest.mark.parametrize("name", ["against_levels", "crossed_levels"])
def test_the_graded_texts_match_their_records(name, monkeypatch):
    step = getattr(chapter("uctg_null_control"), name)
    monkeypatch.setattr(twistlib, "uctg", partial(twistlib.uctg, names=CHEAP))
    assert effects(step.recorded(None)) == pytest.approx(effects(step.__wrapped__(None)))


@pytest.mark.parametrize(
    ("cut", "words"), [("whole sentences", 42), ("three sentences", 21), ("mid-sentence", 40)]
)
def test_a_split_loses_no_word_between_its_parts(cut, words):
    sentences = [f"Dog number {number} ran down the road." for number in range(40)]
    prompt, rest = chapter("uctg_null_control").split(sentences, cut)
    assert len(text.words(prompt)) == words
    assert text.words(f"{prompt} {rest}") == text.words(" ".join(sentences))[: words + 150]


@pytest.mark.drift
@pytest.mark.needs(*norms.FILES)
def test_the_example_file_matches_its_record():
    table = read_columns(PROJECT_DATA / "examples/uctg-example.csv", ["prompt", "plain", "ornate"])
    texts = table.prompt, table[["plain", "ornate"]]
    pd.testing.assert_frame_equal(twistlib.uctg(*texts), stored(twistlib.uctg).recorded(*texts))
