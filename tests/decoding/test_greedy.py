import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from twistlib import generate
from twistlib.decoding import Rules
from twistlib.decoding.pacd.listing import algorithm_1, judge
from twistlib.decoding.pacd.rules import topic_sounds
from twistlib.decoding.topics import PAPER_PROMPT, encode_prompts
from twistlib.experiments.twisters import everyday
from twistlib.phonology import INITIAL_CONSONANTS, initial_sound
from twistlib.wordlists import is_offensive

pytestmark = pytest.mark.slow

TWO_WORDS = {"dictionary": ["fish", "fly"], "function_words": [], "max_length": 10, "top_k": 60_000}


def by_the_listing(lm, topic, **parameters):
    (prompt,) = encode_prompts(lm, PAPER_PROMPT, [topic], 30)
    trace = algorithm_1(lm, prompt, topic_sounds(topic), Rules(**parameters))
    return " ".join(each.token.strip() for each in trace if not each.refusal)


def test_rural_brewery_begins_as_in_table_16(gpt2):
    words = generate("rural brewery", "pacd", gpt2, ("B", "P")).text[0].split()
    printed = "But before you do begin building your own brewery please bear in place"
    assert words[:13] == printed.split()
    assert len(words) == 30


def test_same_words_as_the_listing_on_50_topics(gpt2):
    topics = everyday("topics", 50)
    fast = generate(topics, "pacd", gpt2, max_length=5)
    assert list(fast.text) == [by_the_listing(gpt2, topic, max_length=5) for topic in topics]


def test_same_words_as_the_listing_on_smollm2(small):
    topics = ["fun", "sad songs by the sea"]
    fast = generate(topics, "pacd", small, max_length=8)
    assert list(fast.text) == [by_the_listing(small, topic, max_length=8) for topic in topics]


@pytest.mark.parametrize("kind", ["llama", "mistral", "bloom", "mamba"])
def test_any_architecture_with_sentencepiece(random_model, kind):
    lm, topics = random_model(kind), ["fun", "sad songs by the sea", "big red bus"]
    fast = generate(topics, "pacd", lm, max_length=6)
    assert list(fast.text) == [by_the_listing(lm, topic, max_length=6) for topic in topics]
    assert {len(text.split()) for text in fast.text} == {6}


@settings(max_examples=8)
@given(
    function_window=st.sampled_from([0, 1, 400]),
    min_word_length=st.integers(1, 7),
    max_repetition=st.integers(1, 2),
    top_k=st.sampled_from([30, 300]),
)
def test_every_parameter_acts_as_in_the_listing(random_model, **parameters):
    lm, topics = random_model("llama"), ["pets", "city streets at night"]
    fast = generate(topics, "pacd", lm, max_length=6, **parameters)
    assert list(fast.text) == [by_the_listing(lm, t, max_length=6, **parameters) for t in topics]


@pytest.mark.parametrize(
    ("word", "rank", "refusal"),
    [
        ("the", 1, ""),
        ("the", 2, "wrong sound"),
        ("before", 9, ""),  # a function word outside the window may pass as any other
        ("bus", 9, ""),  # three letters are enough: line 11 as the prose has it
        ("be", 9, "too short"),
        ("pre", 9, "not a word"),
        ("phone", 9, "wrong sound"),  # line 13 as printed would let any word through
        ("beer", 9, "already used"),
        ("Beer", 9, ""),
        ("bitch", 1, "offensive"),
    ],
)
def test_the_listing_judges_a_word(word, rank, refusal):
    assert judge(word, rank, ["beer"], ("B", "P"), Rules()) == refusal


@pytest.mark.parametrize("temperature", [0.0, 1.0])
def test_a_batch_gives_the_same_texts_and_each_row_its_own_sounds(gpt2, temperature):
    topics = ["fun", "sad songs by the sea", "apple pie"]
    options = {"max_length": 8, "temperature": temperature}
    together = generate(topics, "pacd", gpt2, **options)
    assert list(together.text) == [generate(t, "pacd", gpt2, **options).text[0] for t in topics]
    assert list(together.sounds[:2]) == ["F V", "S Z"]


def test_a_vowel_gets_a_consonant_by_the_seed():
    firsts = {topic_sounds("apple pie", seed)[0] for seed in range(40)}
    assert len(firsts) > 5 and firsts <= set(INITIAL_CONSONANTS)
    assert topic_sounds("apple pie", 3) == topic_sounds("apple pie", 3)


def test_it_stops_and_says_why_when_the_words_run_out(gpt2):
    row = generate("fun", "pacd", gpt2, **TWO_WORDS).iloc[0]
    assert sorted(row.text.split()) == ["fish", "fly"]
    assert row.stop == "no word allowed"


def test_a_sampled_row_ends_while_another_goes_on(gpt2):
    words = ["fish", "fly", "sea", "sun", "sand", "sail", "salt"]
    options = TWO_WORDS | {"dictionary": words, "max_length": 4, "temperature": 1.0}
    table = generate(["fun", "sad songs"], "pacd", gpt2, **options)
    assert [len(text.split()) for text in table.text] == [2, 4]
    assert list(table.stop) == ["no word allowed", "max_length"]


def test_n_gives_different_twisters_and_the_first_is_greedy(gpt2):
    table = generate("fun", "pacd", gpt2, n=3, max_length=6, function_window=0)
    assert table.text.nunique() == 3
    assert table.text[0] == generate("fun", "pacd", gpt2, max_length=6, function_window=0).text[0]
    assert {initial_sound(word) for word in " ".join(table.text).split()} <= {"F", "V"}


@pytest.mark.parametrize(
    ("sounds", "dictionary", "clean"),
    [("P B", ["porn", "bitch", "park"], "park"), ("B JH", ["blow", "job"], "blow")],
)
def test_offensive_words_and_pairs_are_blocked_unless_allowed(gpt2, sounds, dictionary, clean):
    options = TWO_WORDS | {"dictionary": dictionary, "prompt": "{topic}", "sounds": sounds}
    assert generate("The wind will", "pacd", gpt2, **options).text[0] == clean
    allowed = generate("The wind will", "pacd", gpt2, allow_offensive=True, screen=False, **options)
    assert is_offensive(allowed.text[0])


def test_free_decoding_is_transformers_greedy_decoding(gpt2):
    topics = ["fun", "sad songs by the sea"]
    for topic, text in zip(topics, generate(topics, "free", gpt2, max_tokens=8).text, strict=True):
        ids = torch.tensor([gpt2.tokenizer.encode(PAPER_PROMPT.format(topic=topic))])
        expected = gpt2.model.generate(ids, max_new_tokens=8, do_sample=False)[0, ids.shape[1] :]
        assert text == gpt2.tokenizer.decode(expected).strip()


def test_no_repeat_breaks_a_loop(gpt2):
    def repeats(**options):
        ids = gpt2.tokenizer.encode(generate("fun", "free", gpt2, max_tokens=60, **options).text[0])
        runs = list(zip(ids, ids[1:], ids[2:], ids[3:], strict=False))
        return len(runs) - len(set(runs))

    assert repeats() > 0 == repeats(no_repeat=3)


def test_a_model_in_training_is_decoded_without_dropout_and_left_so(gpt2):
    expected = generate("fun", "pacd", gpt2, max_length=6).text[0]
    gpt2.model.train()
    try:
        assert generate("fun", "pacd", gpt2.model, max_length=6).text[0] == expected
        assert gpt2.model.training
    finally:
        gpt2.model.eval()
