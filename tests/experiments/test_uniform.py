import pytest

from twistlib import corpora, extend, score
from twistlib.datasets import PROJECT_DATA
from twistlib.experiments.generation import uctg_distinct
from twistlib.experiments.uniform import TUNED_ON, held_out
from twistlib.results import stored

GPT2 = "openai-community/gpt2"


@pytest.mark.needs(*corpora.UCTG, *corpora.ELG)
def test_no_tuning_prompt_is_reported_on_and_every_level_is():
    tuning = uctg_distinct().sample(frac=1, random_state=0).prompt[:TUNED_ON]
    reported = held_out("uctg", "prompt", 1_000).read()
    assert len(reported) == 255 and not set(reported) & set(tuning)
    assert held_out("elg", "level", 40).read().value_counts().tolist() == [8] * 5


@pytest.mark.slow
@pytest.mark.drift
@pytest.mark.needs(*corpora.ELG)
@pytest.mark.parametrize("method", ["nucleus", "uniform"])
def test_gpt2s_records_follow_the_code(method):
    prompts = held_out("elg", "prompt", 40)
    recorded = stored(extend).recorded(prompts, method, GPT2, screen=False).text.iloc[0]
    opening = extend(prompts.read().iloc[0], method, GPT2, words=30, screen=False).text[0]
    assert opening[:90] == recorded[:90]  # a shorter text ends in its own way


@pytest.mark.slow
@pytest.mark.drift
def test_the_default_models_record_follows_the_code():
    """Rounding in bfloat16 varies with the processor, so the level is compared, not the words."""
    first = (PROJECT_DATA / "prompts/childrens-openings.txt").read_text().splitlines()[:1]
    recorded = stored(extend).recorded(first, words=30, grade=1).text[0]
    now = extend(first, words=30, grade=1).text[0]
    assert now.rstrip('"').endswith(".")
    assert list(score([recorded, now]).flesch_kincaid_grade) == pytest.approx([1, 1], abs=1)
