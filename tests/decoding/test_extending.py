import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from twistlib import InputError, extend, features, score
from twistlib.decoding.uniform.endings import Length
from twistlib.lister import Reply
from twistlib.models import load
from twistlib.text import sentences, words

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EASY = "The cat sat. It was a hot day. A dog ran by. The cat did not move."
HARD = (
    "Although the committee had repeatedly postponed its investigation, the evidence eventually "
    "convinced several influential members that immediate intervention was unavoidable."
)


@pytest.fixture(scope="module")
def lm():
    return load("distilbert/distilgpt2")


@pytest.mark.slow
def test_a_tiny_nucleus_is_greedy_decoding_without_an_end(lm):
    ids = lm.tokenizer("The dog ran to", return_tensors="pt").input_ids
    greedy = lm.model.generate(ids, min_new_tokens=30, max_new_tokens=30, pad_token_id=0)
    expected = lm.tokenizer.decode(greedy[0, ids.shape[1] :]).strip()
    (text,) = extend("The dog ran to", "nucleus", lm, words=8, top_p=1e-6, screen=False).text
    assert len(words(text)) == 8 and expected.startswith(text)


@pytest.mark.parametrize("method", ["nucleus", "uniform"])
@pytest.mark.slow
def test_a_text_depends_on_its_prompt_and_the_seed_alone(lm, method):
    options = {"method": method, "model": lm, "words": 12, "screen": False}
    options |= {"candidates": 3} if method == "uniform" else {}
    together = extend([HARD, None, EASY, "...", HARD], **options)
    assert list(together) == ["prompt", "text"]
    assert [len(words(text)) for text in together.text] == [12, 0, 12, 0, 12]
    alone = extend([EASY, HARD], batch_size=1, **options).text
    assert list(alone) == [together.text[2], together.text[0]]
    assert extend(EASY, seed=1, **options).text[0] != alone[0]


@pytest.mark.slow
def test_uniform_decoding_follows_each_prompt(lm):
    texts = extend([EASY, HARD], model=lm, words=45, screen=False).text
    easy, hard = score(texts).flesch_reading_ease
    assert easy > 95 and hard < 35  # the prompts score 117 and -40


@pytest.mark.slow
def test_a_grade_takes_the_place_of_the_prompts(lm):
    (text,) = extend(EASY, model=lm, words=40, grade=9, screen=False).text
    assert score(text).flesch_kincaid_grade[0] == pytest.approx(9, abs=1)


@pytest.mark.slow
def test_any_feature_can_be_steered(lm):
    prompt = "A small, old, grey cat with big green eyes and long white whiskers sat."
    (text,) = extend(prompt, model=lm, words=30, features="adjectives_per_word", screen=False).text
    assert features(text, names="adjectives_per_word").iloc[0, 0] > 0.2  # prose has 0.07


@pytest.mark.parametrize("kind", ["llama", "mistral", "bloom", "mamba"])
@pytest.mark.slow
def test_any_causal_model_is_steered_as_if_it_had_no_cache(random_model, kind, monkeypatch):
    options = {
        "model": random_model(kind),
        "words": 14,
        "candidates": 3,
        "grade": 5,
        "top_p": 0.3,
        "screen": False,
    }
    cached = extend([EASY, "A short one."], **options).text
    monkeypatch.setattr("twistlib.models.readers.Cache", type("NoCache", (), {}))
    assert list(extend([EASY, "A short one."], **options).text) == list(cached)
    assert [len(words(text)) for text in cached] == [14, 14]


@pytest.mark.parametrize(
    ("text", "most", "expected"),
    [
        ("One two thr", 3, None),
        ("One two three fo", 3, "One two three"),
        ('One two three." Fo', 3, 'One two three."'),
        ("One two. Three four fi", 6, None),
        ("One two. Three four. Fi", 6, "One two. Three four."),
        ("One two Dr. Four five six se", 6, "One two Dr. Four five six"),
    ],
)
def test_where_a_text_ends(text, most, expected):
    assert Length(3, most).finished(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One two. Three good. Fi", "One two. Three good."),
        ("One two three. Four good. Si", "One two three. Four good."),  # goes on until on its level
        ("One two three. Fo", None),
        ("One two good? Fo", None),
        ('He said, "Be good. Fi', None),
        ("One two three. Four five six seven", "One two three."),  # no room to do better
        ("One two. Three four five six seven", "One two."),
        ("One two three four five six seven", "One two three four five six"),
    ],
)
def test_a_chat_models_text_ends_at_a_full_stop_on_its_level(text, expected):
    assert Length(3, 6).finished_well(text, lambda part: 0 if "good" in part else 2) == expected


@pytest.mark.slow
def test_a_chat_model_continues_markdown_in_plain_whole_sentences():
    prompt = "# The fox\n\nThe **little fox** woke up early. She went to look for [food](a.html)."
    (text,) = extend(prompt, model=CHAT_MODEL, words=20, screen=False).text
    assert len(words(text)) >= 20 and text.rstrip('"').endswith(".") and not set(text) & set("\n#*")
    asked, reached = score([prompt, text]).flesch_reading_ease
    assert reached == pytest.approx(asked, abs=5)


def scripted(*texts):
    """A writer that gives these replies in turn, and then the last for ever."""
    left = list(texts)

    def writer(requests, save):
        save([Reply(each.id, left.pop(0) if len(left) > 1 else left[0]) for each in requests])

    return writer


@pytest.mark.slow
def test_an_unfit_text_is_drawn_again_and_else_left_empty():
    violent, calm = "The robber shot the guard dead.", "The cat went back to sleep."
    options = {"method": "nucleus", "words": 5}
    assert extend(EASY, model=scripted(violent, calm), **options).text[0] == calm
    table = extend(["...", EASY, HARD], model=scripted(violent), **options)
    assert list(table.text) == ["", "", violent]  # strict only at a child's level
    assert table.note[0] == "the prompt has no words" and "violence" in table.note[1]
    assert table.note[2] == ""
    assert extend(HARD, model=scripted(violent), words=5, grade=4).text[0] == ""


@given(st.lists(st.sampled_from(["a", "Bob", "she'll", "go.", "Stop!", "3.5", "-", "\n\n"])))
def test_a_finished_text_is_an_opening_within_the_limits(pieces):
    text = " ".join(pieces).strip()
    if (finished := Length(4, 7).finished(text)) is None:
        assert len(words(text)) <= 7
    else:
        assert text.startswith(finished) and 4 <= len(words(finished)) <= 7
        assert len(words(finished)) == 7 or sentences(finished)[-1] in sentences(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "beam"}, "choose from uniform, nucleus"),
        ({"words": 0}, "words must be"),
        ({"words": 5_000}, "the limit is 2,000"),
        ({"max_words": 10}, "max_words must be a whole number of at least 150"),
        ({"top_p": 0}, "top_p must be"),
        ({"top_p": np.nan}, "top_p must be"),
        ({"grade": "hard"}, "a number from 0 to 18"),
        ({"features": ["nouns"]}, "unknown feature 'nouns'"),
        ({"features": 3}, "must be a name or a list"),
        ({"features": []}, "no feature"),
        ({"candidates": 1_000}, "the limit is 64"),
        ({"method": "nucleus", "grade": 5}, "go with the uniform method"),
        ({"prompts": ["Fine.", "word " * 5_000]}, "prompt 2 has 25,000 characters"),
    ],
)
def test_bad_input_is_refused_before_a_model_is_loaded(options, message):
    with pytest.raises(InputError, match=message):
        extend(**{"prompts": EASY, "model": "no/such-model"} | options)


@pytest.mark.slow
def test_a_prompt_that_leaves_no_room_is_never_cut(lm):
    with pytest.raises(InputError, match=r"prompt 2 has 900 tokens.*context is 1,024"):
        extend([EASY, "word " * 900], model=lm)


@pytest.mark.slow
def test_a_model_that_writes_no_words_stops_and_says_so(random_model, caplog):
    lm = random_model("llama")
    bias = torch.zeros(32128).index_fill(0, torch.tensor(lm.tokenizer.encode("!")[:-1]), 100)
    lm.model.lm_head.register_forward_hook(lambda _, inputs, logits: logits + bias)
    assert not words(extend(EASY, model=lm, words=3, grade=2, screen=False).text[0])
    assert "1 texts have under 3 words" in caplog.text
