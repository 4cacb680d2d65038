"""Which of a tokenizer's tokens are whole words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any


def spell_tokens(tokenizer: Any, ids: Sequence[int]) -> list[str]:
    """Each token as it reads in running text, with the space before it if it starts a word.

    SentencePiece drops that space at the start of a text, so each is decoded after a word.
    """
    anchor = tokenizer.encode("a", add_special_tokens=False)
    decoded = tokenizer.batch_decode(
        [anchor] + [[*anchor, token] for token in ids], clean_up_tokenization_spaces=False
    )
    return [text.removeprefix(decoded[0]) for text in decoded[1:]]


def as_word(token: str) -> str:
    """The word that a spelt token would add to a text, or "" for a suffix or punctuation."""
    return token[1:] if token[:1] == " " and token[1:].isalpha() else ""


@lru_cache(maxsize=4)
def token_spellings(tokenizer: Any) -> list[str]:
    """`spell_tokens` for the whole vocabulary, by token id."""
    return spell_tokens(tokenizer, range(len(tokenizer)))


@lru_cache(maxsize=4)
def token_words(tokenizer: Any) -> list[str]:
    """`as_word` for the whole vocabulary, by token id."""
    return [as_word(token) for token in token_spellings(tokenizer)]
