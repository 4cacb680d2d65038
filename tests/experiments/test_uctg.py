"""The UCTG records meet their targets, and still follow from the code."""

import pandas as pd
import pytest

from twistlib import corpora, text, uctg
from twistlib.complexity import features
from twistlib.complexity.uniformity import clean_alike, welch_test
from twistlib.experiments import uctg as steps
from twistlib.experiments import uctg_published as published
from twistlib.experiments.features import RELEASED
from twistlib.experiments.uctg_controls import uctg_levels, uctg_same_author
from twistlib.experiments.uctg_splits import CORPORA, SPLITS, same_author
from twistlib.phonology import norms

CHEAP = ["flesch_kincaid_grade", "type_token_ratio"]  # measured without a parse


def effects(table):
    return list(table[table.feature.isin(CHEAP)].effect)


def test_every_printed_number_reproduces():
    tests = published.uctg_released_tests()
    p = published.printed_pvalues().merge(tests, on=["system", "feature"])
    assert len(p) == 433
    assert list(published.as_printed(p.p)) == list(p.p_published)
    assert list((tests.verdict == "uniform").groupby(tests.system, sort=False).sum()) == [
        32,
        26,
        27,
    ]
    r = published.printed_correlations().merge(published.uctg_released_correlations())
    assert len(r) == 20
    assert list(r.r.round(3)) == list(r.r_published)


@pytest.mark.needs(*RELEASED.values(), *corpora.UCTG, *norms.FILES)
@pytest.mark.parametrize(
    "step",
    [
        published.uctg_released_tests,
        published.uctg_released_correlations,
        steps.uctg_text_profile,
        steps.uctg_paper_protocol,
    ],
)
def test_a_quick_step_matches_its_record(step):
    pd.testing.assert_frame_equal(step.__wrapped__(), step())


@pytest.mark.needs(*corpora.UCTG)
def test_the_records_on_the_released_texts_follow_from_the_code():
    texts = corpora.uctg_texts()
    again = effects(uctg(texts.prompt, texts.Human, names=CHEAP))
    repairs = steps.uctg_repairs().query("system == 'Human'")
    assert effects(steps.uctg_calibrated().query("system == 'Human'")) == pytest.approx(again)
    assert effects(repairs.query("repair == 'pairing'")) == pytest.approx(again)
    sides = clean_alike(list(texts.prompt), list(texts.Human))
    cleaned = welch_test(*(features(side, names=CHEAP) for side in sides))
    assert effects(repairs.query("repair == 'cleaning'")) == pytest.approx(list(cleaned.effect))


@pytest.mark.parametrize("corpus", CORPORA)
def test_the_null_control_is_quiet_and_the_papers_protocol_is_not(corpus):
    ours = uctg_same_author(corpus, seeds=20)
    assert ours.seed.nunique() == 20
    assert ours.query("verdict == 'different'").seed.nunique() <= 2
    theirs = uctg_same_author(corpus, protocol="paper", seeds=5)
    assert theirs.query("verdict == 'different'").groupby("seed").size().min() > 20


@pytest.mark.needs(*corpora.UCTG, *corpora.ONESTOP)
@pytest.mark.parametrize(
    ("corpus", "order", "split", "protocol", "seeds"),
    [
        ("uctg", "shuffled", "whole sentences", "calibrated", 20),
        ("onestop", "shuffled", "whole sentences", "paper", 5),
        ("onestop", "middle", "whole sentences", "calibrated", 1),
        *[("onestop", "shuffled", split, "calibrated", 5) for split in SPLITS[1:]],
    ],
)
def test_a_controls_last_seed_follows_from_the_code(corpus, order, split, protocol, seeds):
    pairs = same_author(corpus, order, split, seed=(seed := seeds - 1))
    again = uctg(pairs.prompt, pairs.continuation, protocol, names=CHEAP, seed=seed)
    record = uctg_same_author(corpus, order, split, protocol, seeds)
    assert effects(record[record.seed == seed]) == pytest.approx(effects(again), abs=1e-6)


@pytest.mark.needs(*corpora.ONESTOP)
def test_a_split_loses_no_word_between_its_parts():
    article = text.words(corpora.onestop().text[0])
    for split in SPLITS:
        pair = same_author("onestop", "opening", split, rows=1).iloc[0]
        both = text.words(f"{pair.prompt} {pair.continuation}")
        assert both == article[: len(both)]


@pytest.mark.needs(*corpora.ELG, *norms.FILES)
def test_a2_prompts_differ_from_c2_continuations():
    levels = dict(list(corpora.elg().groupby("level")))
    table = uctg(levels["A2"].prompt, levels["C2"].continuation).set_index("feature")
    signs = table.loc[["flesch_kincaid_grade", "words_per_sentence", "aoa_kuperman_per_word"]]
    assert list(signs.verdict) == ["different"] * 3
    assert (signs.low > 0.5).all()
    record = uctg_levels().query("level == 'C2'")
    assert list(record.effect) == pytest.approx(list(table.effect), abs=0.02)


@pytest.mark.needs(*norms.FILES)
def test_the_examples_record_follows_from_the_code():
    options = {"protocol": "calibrated", "alpha": 0.05, "seed": 0}
    arguments = steps.EXAMPLE, "prompt", ["plain", "ornate"]
    again = steps.uctg_file.__wrapped__(*arguments, options)
    pd.testing.assert_frame_equal(steps.benchmark_file(*arguments, **options), again)
