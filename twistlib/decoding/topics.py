"""Topics, and the prompts made from them."""

from twistlib.errors import InputError
from twistlib.models.tasks import PROMPTS
from twistlib.models.tuned import encode
from twistlib.phonology import initial_sound
from twistlib.text import Texts, as_texts, one_line, words
lazy from twistlib.models import LanguageModel, context_length

PAPER_PROMPT = PROMPTS["topic"]


def as_topics(topics: Texts, allow_empty: bool = False) -> list[str]:
    """The topics as a list, each checked to be short and to hold a word that can be said."""
    checked = as_texts(topics, "topic")
    for number, topic in enumerate(checked, 1):
        if allow_empty and not topic:
            continue
        if not topic.strip():
            raise InputError(f"topic {number} is empty")
        if not any(map(initial_sound, words(topic))):
            raise InputError(f"topic {number} holds no English word: {topic!r}")
    return checked


def encode_prompts(
    lm: LanguageModel, template: str, topics: list[str], room: int
) -> list[list[int]]:
    """The token ids of each topic's prompt, which must leave `room` in the model's context."""
    if lm.model.config.is_encoder_decoder:
        raise InputError(
            "constrained decoding needs a causal model. An encoder-decoder works with "
            "method='free', or in rewrite once it is trained for style transfer"
        )
    if "{topic}" not in template:
        raise InputError("the prompt must contain {topic}")
    prompts = [template.replace("{topic}", one_line(topic)) for topic in topics]
    encoded = [encode(lm, prompt) for prompt in prompts]
    longest, limit = max(map(len, encoded), default=0), context_length(lm.model)
    if longest + room > limit:
        raise InputError(
            f"a prompt of {longest} tokens and {room} more for the text exceed "
            f"the model's context of {limit}"
        )
    return encoded
