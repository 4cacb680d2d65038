"""The generation records still follow from the code, and the training texts are what they claim."""

import pandas as pd
import pytest

from twistlib import corpora, text, uctg
from twistlib.errors import InputError
from twistlib.experiments import generation
from twistlib.experiments import generation_results as results
from twistlib.experiments import generation_tuning as tuning
from twistlib.phonology import norms

CHEAP = ["flesch_kincaid_grade", "type_token_ratio"]  # measured without a parse


@pytest.fixture
def written():
    return generation.continuations(generation.systems("cpu"))[0]


@pytest.mark.needs(*corpora.UCTG)
def test_the_prompts_are_distinct_and_in_ordinary_spacing():
    prompts, released = generation.prompts().prompt, corpora.uctg_texts().prompt
    assert prompts.nunique() == len(prompts) == 295
    assert list(prompts.index) == list(released.index[~released.duplicated()])
    assert prompts.map(str.isascii).all()
    assert not prompts.str.contains(r" [,!?;]| n't| 's\b|``|''").any()


def test_every_system_wrote_150_words(written):
    assert written.shape == (295, 4)
    lengths = written.map(text.words).map(len).stack()
    assert lengths.max() == lengths.quantile(0.01) == 150  # a few ran out of room


@pytest.mark.needs(*corpora.UCTG)
@pytest.mark.parametrize(
    "system", [s for s in generation.systems("cpu") if not s.tuning and not s.why_not]
)
def test_a_model_still_begins_as_recorded(written, system):
    again = generation.generation_texts.__wrapped__(system.model, rows=2, words=6).text
    assert all(map(str.startswith, written[system.name], again, strict=True))


@pytest.mark.needs(*corpora.UCTG)
def test_the_measurements_match_their_records(written):
    texts = results.cleaned(written)
    assert not texts.stack().str.contains(r"[^A-Za-z !,.?]").any()
    for protocol, options in {"paper": {}, "calibrated": {"words": results.WINDOW}}.items():
        again = uctg(texts.prompt, texts["SmolLM2-360M"], protocol, names=CHEAP, **options)
        record = results.generation_verdicts(written, protocol).set_index(["system", "feature"])
        assert list(record.effect["SmolLM2-360M"][CHEAP]) == pytest.approx(list(again.effect))
    again = results.generation_profile.__wrapped__(written.head(3))
    pd.testing.assert_frame_equal(again, results.generation_profile(written).loc[again.index])


def test_the_resampled_size_is_the_protocols_median_effect(written):
    effects = results.generation_verdicts(written, "calibrated").set_index("system").effect
    sizes = results.size_intervals(results.generation_sizes(written))
    assert dict(sizes.value) == pytest.approx(dict(effects.abs().groupby("system").median()), 1e-5)
    assert sizes.eval("low < value < high").all()


@pytest.mark.needs(*corpora.UCTG, *norms.FILES)
def test_a_system_that_copies_its_prompt_has_no_effect_in_any_draw():
    asked = generation.prompts().prompt.head(12)
    copies = pd.DataFrame({"copy": asked, "other": list(asked[::-1])})[asked.str.endswith(".")]
    sizes = results.generation_sizes.__wrapped__(copies, commas=False)
    assert sizes["copy"].max() == 0 < sizes.other.median()


def test_a_difference_of_sizes_is_paired():
    sizes = pd.DataFrame({"a": range(101), "b": range(2, 103)})
    assert list(results.size_intervals(sizes, "a").loc["b"]) == [2, 2, 2]
    assert list(results.mean_intervals(sizes, "b").loc["a"]) == [-2, -2, -2]


@pytest.mark.needs(*tuning.GRADED)
def test_the_sample_covers_every_text_and_matches_its_record():
    sample = tuning.graded_sample(150)
    pd.testing.assert_frame_equal(tuning.graded_sample.__wrapped__(150), sample)
    whole = tuning.graded_passages().text.map(text.words).map(len)
    assert len(sample) == 378 + 300
    assert (sample.words >= whole.clip(upper=150)).all()
    assert sample.query("split == 'train'").level.nunique() == 7
    articles = sample.split.head(378).groupby(corpora.onestop().title.to_numpy())
    assert (articles.nunique() == 1).all()


@pytest.mark.needs(*corpora.ELG)
def test_the_papers_variants_train_on_a_users_copies(tmp_path):
    (tmp_path / "train.wp_source").write_text("[ WP ] Go on .\n" * 3)
    (tmp_path / "train.wp_target").write_text("We did n't . <newline> No .\n" * 3)
    (tmp_path / "article.txt").write_text("Whales sing.")
    assert all(system.why_not for system in generation.systems("paper")[-2:])
    variants = generation.systems("paper", "", str(tmp_path), str(tmp_path))[-2:]
    assert [(s.model, s.why_not) for s in variants] == [(generation.MEDIUM, "")] * 2
    stories, news = (tuning._recipe(**system.tuning)["pairs"] for system in variants)
    assert list(stories.text) == ["Go on. We didn't.\nNo."] * 3
    assert sorted(stories.split) == ["train", "train", "validation"]
    assert (len(news), news.text[0]) == (301, "Whales sing.")


def test_a_users_pairs_replace_the_released_ones(tmp_path):
    table = pd.DataFrame({"prompt": ["Hi.", "go " * 30, "go " * 30], "continuation": "on " * 150})
    table.to_csv(tmp_path / "pairs.csv")
    given = generation.given_texts(tmp_path / "pairs.csv")
    assert (list(given), list(given.index)) == (["prompt", "Human"], [1])
    table.head(1).to_csv(tmp_path / "pairs.csv")
    with pytest.raises(InputError, match="within the paper's word limits"):
        generation.given_texts(tmp_path / "pairs.csv")


@pytest.mark.needs(*corpora.UCTG)
def test_only_the_authors_weights_may_be_out_of_reach(tmp_path, monkeypatch):
    absent = [generation.System("UF", str(tmp_path))]
    with pytest.raises(InputError, match="cannot load"):
        generation.continuations(absent, rows=1)
    monkeypatch.setattr(generation, "AUTHORS_UF", str(tmp_path))
    assert "cannot load" in generation.continuations(absent, rows=1)[1]["UF"]
