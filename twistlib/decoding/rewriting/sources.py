"""The limits on a text to rewrite. What is past one is refused before any work, and never cut."""

from twistlib.decoding.topics import encode_prompts
from twistlib.errors import InputError
from twistlib.phonology import initial_sound
from twistlib.text import one_line, sentences, words
lazy from twistlib.models import LanguageModel, plain_ids

MAX_SENTENCE_WORDS = 100
MAX_ANSWER_TOKENS = 100  # of a trained model, as in the paper


def checked_sentences(text: str, number: int) -> list[str]:
    """The sentences of a text, each checked to be one that can be rewritten."""
    found = [one_line(sentence) for sentence in sentences(text)]
    for said in map(words, found):
        if len(said) > MAX_SENTENCE_WORDS:
            raise InputError(
                f"text {number} has a sentence of {len(said)} words; "
                f"the limit is {MAX_SENTENCE_WORDS}"
            )
        for word in said:
            if not initial_sound(word):
                raise InputError(f"text {number} holds {word!r}, which is not English")
    return found


def checked_prompt(lm: LanguageModel, template: str, sentence: str, number: int) -> list[int]:
    """A sentence's prompt, which must leave room in the model's context to say it again."""
    room = 2 * max(MAX_SENTENCE_WORDS, _tokens(lm, sentence))
    try:
        return encode_prompts(lm, template, [sentence], room)[0]
    except InputError as error:
        raise InputError(f"cannot rewrite text {number}: {error}") from error


def check_answerable(lm: LanguageModel, texts: list[str]) -> None:
    """Refuse a text that is longer than a trained model's answer can be."""
    for number, text in enumerate(texts, 1):
        if (tokens := _tokens(lm, text)) > MAX_ANSWER_TOKENS:
            raise InputError(
                f"text {number} has {tokens:,} tokens; the limit for a trained model is "
                f"{MAX_ANSWER_TOKENS}, so give it a sentence or two at a time"
            )


def _tokens(lm: LanguageModel, text: str) -> int:
    return len(plain_ids(lm.tokenizer, one_line(text)))
