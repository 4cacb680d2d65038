import random

import pandas as pd
import pytest

from twistlib import InputError, datasets, uctg
from twistlib.complexity.uniformity import similarity
from twistlib.phonology import norms

SHORT = ["cat", "dog", "sun", "ran", "big", "tree", "over", "little", "garden", "seven", "it's"]
LONG = ["university", "complicated", "it's", "photography", "the", "independent"]


def texts(count, vocabulary=SHORT, seed=0):
    rng = random.Random(seed)

    def sentence():
        return " ".join(rng.choices(vocabulary, k=rng.randint(4, 14))).capitalize() + "."

    return [" ".join(sentence() for _ in range(6)) for _ in range(count)]


def verdicts(prompts, continuations, *args, **options):
    return uctg(prompts, continuations, *args, names=["flesch_kincaid_grade"], **options)


def test_it_tells_a_like_system_from_an_unlike_one():
    table = verdicts(texts(400), {"like": texts(400, seed=1), "unlike": texts(400, LONG)})
    assert list(table.system + " " + table.verdict) == ["like uniform", "unlike different"]
    assert table.low[0] < 0 < table.high[0] < 1 < table.low[1] < table.effect[1] < table.high[1]


def test_length_alone_misleads_only_the_papers_protocol():
    longer = [" ".join(parts) for parts in zip(texts(200, seed=1), texts(200, seed=2), strict=True)]
    options = {"names": "type_token_ratio"}
    assert uctg(texts(200), longer, "paper", **options).verdict[0] == "different"
    assert uctg(texts(200), longer, **options).verdict[0] != "different"
    assert uctg(longer, texts(200), **options).verdict[0] != "different"


def test_the_paper_corrects_for_the_systems_unless_told_otherwise():
    systems = {"a": texts(30, LONG), "b": texts(30, LONG, 1)}
    for comparisons, factor in ((None, 2), (4, 4)):
        table = verdicts(texts(30), systems, "paper", comparisons=comparisons)
        assert list(table.p_adjusted / table.p) == [factor] * 2


def test_every_container_pairs_by_position():
    prompts, mine = texts(20), texts(20, seed=1)
    expected = verdicts(prompts, {"mine": mine})
    series = pd.Series(mine, index=[7] * 20, name="mine")
    for given in (series, series.to_frame(), {"mine": iter(mine)}):
        table = verdicts(pd.Series(prompts, index=range(20, 0, -1)), given)
        pd.testing.assert_frame_equal(table, expected)


def test_the_seed_changes_the_windows_and_the_order_of_rows_does_not():
    prompts, mine = texts(20), texts(20, seed=1)
    effect = verdicts(prompts, mine).effect[0]
    assert verdicts(prompts[::-1], mine[::-1]).effect[0] == pytest.approx(effect)
    assert verdicts(prompts, mine, seed=1).effect[0] != effect


@pytest.mark.parametrize("protocol", ["calibrated", "paper"])
def test_empty_cells_are_counted_and_change_nothing(protocol, caplog):
    prompts, mine = texts(20), texts(20, seed=1)
    gaps = {"mine": [*mine, None, " ... ", "Text."], "none": [""] * 23}
    table = verdicts([*prompts, "Text.", "Text.", float("nan")], gaps, protocol)
    assert list(table["empty"]) == [3, 23]
    assert list(table.n) == [20, 0]
    assert table.effect[0] == verdicts(prompts, mine, protocol).effect[0]
    assert table.verdict[1] == "inconclusive"
    assert "'mine': 3 of 23 rows are left out" in caplog.text


def test_one_prompt_repeated_decides_nothing(caplog):
    table = verdicts(texts(1) * 100, texts(100, LONG))
    assert (table.verdict[0], table.n[0], table.prompts[0]) == ("inconclusive", 100, 1)
    assert "needs 10 distinct prompts" in caplog.text


def test_tiny_windows_cannot_show_uniformity(caplog):
    assert verdicts(texts(60), texts(60)).verdict[0] == "uniform"
    assert verdicts(texts(60), texts(60), words=5).verdict[0] == "inconclusive"
    assert "too short" in caplog.text


def test_an_own_feature_sees_each_distinct_text_once():
    seen = []

    def letters(parse):
        seen.append(parse.text)
        return len(parse.text)

    systems = {"a": texts(12, LONG), "b": texts(12, LONG)}
    table = uctg(texts(12), systems, families=[], extra={"letters": letters})
    assert list(table.family + " " + table.verdict) == ["own different"] * 2
    assert len(seen) == len(set(seen)) == 24


def test_missing_norms_are_named_and_the_rest_is_tested(monkeypatch, tmp_path):
    (tmp_path / "file").touch()  # no folder can be made under it, so nothing is downloaded
    monkeypatch.setenv("TWISTLIB_CACHE", str(tmp_path / "file"))
    monkeypatch.delenv("TWISTLIB_DATA", raising=False)
    monkeypatch.setattr(norms, "_failed_downloads", {})
    table = uctg(texts(20), texts(20, LONG), names=["ari", "aoa_kuperman_per_word"])
    assert list(table.verdict) == ["different", "inconclusive"]
    assert datasets.sources().url[norms.KUPERMAN] in table.attrs["missing"]["aoa_kuperman_per_word"]


@pytest.mark.parametrize(
    ("continuations", "options", "message"),
    [
        (["One."], {}, "'continuation' has 1 texts for 2 prompts"),
        ({}, {}, "no continuations"),
        ({1: ["A.", "B."], "1": ["A.", "B."]}, {}, "same name"),
        ({"mine": ["A.", 3]}, {}, "'mine' text 2 is not a string"),
        (["A.", "B."], {"protocol": "welch"}, "choose from calibrated, paper"),
        (["A.", "B."], {"alpha": 5}, "alpha must be"),
        (["A.", "B."], {"margin": float("nan")}, "margin must be"),
        (["A.", "B."], {"words": 0}, "words must be"),
        (["A.", "B."], {"comparisons": 4}, "no meaning under the calibrated"),
        (["A.", "B."], {"protocol": "paper", "margin": 1}, "no meaning under the paper"),
        (["A.", "B."], {"families": "verbs"}, "unknown family"),
    ],
)
def test_bad_input(continuations, options, message):
    with pytest.raises(InputError, match=message):
        uctg(["One.", "Two."], continuations, **options)


@pytest.mark.filterwarnings("error")
def test_similarity_is_pearsons_r_over_the_filled_rows():
    def lengths(*counts):
        return [" ".join(["Go"] * count) for count in counts]

    systems = {"close": lengths(1, 3, 2, 0), "flat": lengths(2, 2, 2, 2)}
    table = similarity(lengths(1, 2, 3, 9), systems, names="words_per_sentence")
    assert list(table.r) == pytest.approx([0.5, float("nan")], nan_ok=True)
    assert list(table.n) == [3, 4]
