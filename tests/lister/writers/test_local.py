import pytest

from twistlib import InputError
from twistlib.lister import LocalWriter
from twistlib.lister.prompts import Request
from twistlib.models import load

pytestmark = pytest.mark.slow

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHORT = Request("short", [{"role": "user", "content": "What is the capital of France?"}])
LONG = Request("long", [{"role": "user", "content": "Tell me a long story about a big brown dog."}])


def replies(*requests, **settings):
    saved = []
    LocalWriter(**{"model": MODEL, "max_tokens": 10} | settings)(requests, saved.extend)
    return {reply.id: reply for reply in saved}


def test_a_batch_gives_each_its_own_reply_and_marks_the_cut_off():
    both = replies(LONG, SHORT, temperature=0)
    assert "Paris" in both["short"].text
    assert (both["short"].fault, both["long"].fault) == ("", "cut off")
    assert both["short"] == replies(SHORT, temperature=0)["short"]
    assert both["short"].model == MODEL


def test_sampling_follows_the_seed_whatever_the_batch():
    assert replies(LONG, SHORT)["long"] == replies(LONG)["long"] != replies(LONG, seed=1)["long"]


def test_a_model_that_takes_no_instructions_is_refused():
    with pytest.raises(InputError, match="gpt2 has no chat template"):
        replies(SHORT, model="openai-community/gpt2")


def test_each_request_has_its_own_room_and_none_is_cut(monkeypatch):
    network, tokenizer = load(MODEL)
    size = len(tokenizer.apply_chat_template(LONG.messages, add_generation_prompt=True).input_ids)
    monkeypatch.setattr(network.config, "max_position_embeddings", size + 2)
    both = replies(LONG, SHORT)
    assert both == replies(LONG) | replies(SHORT) and both["long"].fault == "cut off"
    monkeypatch.setattr(network.config, "max_position_embeddings", size)
    with pytest.raises(InputError, match="the request long is longer than"):
        replies(SHORT, LONG)


def test_a_template_without_a_system_role_gets_its_words_in_the_users_message(monkeypatch):
    tokenizer = load(MODEL).tokenizer
    refusal = "{% if messages[0].role == 'system' %}{{ raise_exception('No system') }}{% endif %}"
    monkeypatch.setattr(tokenizer, "chat_template", refusal + tokenizer.chat_template)
    apart = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello."}]
    joined = [{"role": "user", "content": "Be brief.\n\nHello."}]
    assert replies(Request("a", apart)) == replies(Request("a", joined))
    monkeypatch.setattr(tokenizer, "chat_template", "{{ raise_exception('No chat') }}")
    with pytest.raises(InputError, match="refuses a request: No chat"):
        replies(Request("a", apart))
