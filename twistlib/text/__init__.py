"""The one definition of text, word and sentence. Syllables are counted in `phonology`."""

from twistlib.text.inputs import MAX_TEXT_LENGTH, MAX_TOPIC_LENGTH, Texts, as_text, as_texts, chunks
from twistlib.text.reading import content_words, prose, sentences, words
from twistlib.text.splitting import (
    FUNCTION_WORDS,
    PLAIN_WORD,
    TITLES,
    WORD,
    ngrams,
    normalise,
    one_line,
    seed_for,
    shared_length,
    split_sentences,
)

__all__ = [
    "FUNCTION_WORDS",
    "MAX_TEXT_LENGTH",
    "MAX_TOPIC_LENGTH",
    "PLAIN_WORD",
    "TITLES",
    "WORD",
    "Texts",
    "as_text",
    "as_texts",
    "chunks",
    "content_words",
    "ngrams",
    "normalise",
    "one_line",
    "prose",
    "seed_for",
    "sentences",
    "shared_length",
    "split_sentences",
    "words",
]
