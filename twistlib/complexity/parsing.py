"""A text with its words, its sentences and one spaCy parse that follows them."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from itertools import accumulate, islice

import numpy as np
from threadpoolctl import ThreadpoolController
lazy from spacy.language import Language
lazy from spacy.tokens import Doc, Token

from twistlib.complexity.phrases import Phrases, find_phrases
from twistlib.complexity.pipeline import MODEL, pipeline
from twistlib.errors import MissingData
from twistlib.text import PLAIN_WORD, WORD, chunks, sentences, split_sentences

MAX_TREE = 5_000  # characters; a longer sentence is parsed in pieces, which bounds the memory

_PASSAGE = 2_000  # characters, after which a long text is parsed in pieces, between sentences
_BATCH = 1_600  # tokens parsed together: more would leave the processor's cache, and be slower
_MAX_VOCABULARY = 50_000  # spaCy remembers every word it has seen, so it is then loaded afresh
_CUT = re.compile(rf"\S.{{0,{MAX_TREE}}}\S*")  # ends at a space
_THREADS = ThreadpoolController()


class Parse:
    """What a feature is computed from.

    Words and sentences are those of `twistlib.text`. spaCy reads the same sentences, with single
    spaces, but cuts them more finely: "she'll" is one word and two tokens, a comma only a token.
    """

    doc: Doc

    def __init__(self, text: str, as_written: bool = False) -> None:
        self.text = text
        self.as_written = as_written  # take the text as plain, with nothing put right

    @cached_property
    def sentences(self) -> list[str]:
        """The sentences, with each run of white space made one space."""
        split = split_sentences if self.as_written else sentences
        return [" ".join(sentence.split()) for sentence in split(self.text)]

    @property
    def _word(self) -> re.Pattern[str]:
        return PLAIN_WORD if self.as_written else WORD

    @cached_property
    def words(self) -> list[str]:
        """The words, as written."""
        return self._word.findall(" ".join(self.sentences))

    @cached_property
    def tokens(self) -> list[Token]:
        """For each word, the token that it begins in: "she" for "she'll", "5" for "$5"."""
        tokens = list(self.doc)
        starts = [token.idx for token in tokens]
        places = map(_start_after_sign, self._word.finditer(" ".join(self.sentences)))
        return [tokens[bisect_right(starts, place) - 1] for place in places]

    @cached_property
    def tags(self) -> list[str]:
        """The universal part of speech of each word."""
        return [token.pos_ for token in self.tokens]

    @cached_property
    def lemmas(self) -> list[str]:
        """The lemma of each word, in lower case."""
        pairs = zip(self.words, self.tokens, strict=True)
        return [(word if len(token) > len(word) else token.lemma_).lower() for word, token in pairs]

    @cached_property
    def sentence_numbers(self) -> list[int]:
        """For each token of `doc`, the number of its sentence, from 0."""
        return np.searchsorted(_ends(self.sentences), self.doc.to_array("IDX"), "right").tolist()

    @cached_property
    def phrases(self) -> Phrases:
        """The phrase structure that the dependencies imply."""
        return find_phrases(self.doc)


def _start_after_sign(word: re.Match[str]) -> int:
    """Where a word starts, not counting a sign such as the "$" of "$5"."""
    has_sign = len(word[0]) > 1 and not word[0][0].isalnum()
    return word.start() + 1 if has_sign else word.start()


def check_model() -> None:
    """Refuse to start without spaCy's English model, and say how to install it."""
    if find_spec(MODEL) is None:
        raise MissingData(
            f"spaCy's English model is missing; run: python -m spacy download {MODEL}"
        )


def add_docs(parses: Sequence[Parse], skip: Collection[str] = ()) -> None:
    """Give each parse its `doc`, leaving out the spaCy components in `skip`."""
    if len(pipeline().vocab) > _MAX_VOCABULARY:
        pipeline.cache_clear()
    nlp = pipeline()
    passages = [list(chunks(_parsable(parse.sentences), _PASSAGE)) for parse in parses]
    tokenised = (_tokenise(nlp, passage) for text in passages for passage in text)
    docs = (doc for batch in chunks(tokenised, _BATCH) for doc in nlp.pipe(batch, disable=skip))
    with _THREADS.limit(limits=1, user_api="blas"):  # the matrices are too small to share out
        for parse, text in zip(parses, passages, strict=True):
            pieces = list(islice(docs, len(text)))
            parse.doc = pieces[0] if len(pieces) == 1 else Doc.from_docs(pieces)


def _parsable(sentences: list[str]) -> Iterator[str]:
    """The sentences, any endless one in pieces, and with "?" for what is not valid Unicode."""
    for sentence in sentences:
        valid = sentence.encode(errors="replace").decode()
        yield from _CUT.findall(valid) if len(valid) > MAX_TREE else [valid]


def _tokenise(nlp: Language, passage: list[str]) -> Doc:
    """Tokens with our sentence boundaries fixed, so that the parser builds one tree a sentence."""
    doc = nlp.tokenizer(" ".join(passage))
    starts = np.isin(doc.to_array("IDX"), [0, *_ends(passage)])
    flags = np.where(starts, 1, -1).astype(np.uint64)
    return doc.from_array("SENT_START", flags)  # type: ignore[arg-type]


def _ends(passage: list[str]) -> list[int]:
    return list(accumulate(len(sentence) + 1 for sentence in passage))
