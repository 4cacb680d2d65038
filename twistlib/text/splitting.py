"""Cutting plain text into words and sentences."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from itertools import takewhile

# The 179 English stop words of NLTK, which Train & Constrain takes as its function words.
FUNCTION_WORDS = frozenset(
    """
    a about above after again against ain all am an and any are aren aren't as at be because been
    before being below between both but by can couldn couldn't d did didn didn't do does doesn
    doesn't doing don don't down during each few for from further had hadn hadn't has hasn hasn't
    have haven haven't having he her here hers herself him himself his how i if in into is isn
    isn't it it's its itself just ll m ma me mightn mightn't more most mustn mustn't my myself
    needn needn't no nor not now o of off on once only or other our ours ourselves out over own re
    s same shan shan't she she's should should've shouldn shouldn't so some such t than that
    that'll the their theirs them themselves then there these they this those through to too under
    until up ve very was wasn wasn't we were weren weren't what when where which while who whom why
    will with won won't wouldn wouldn't y you you'd you'll you're you've your yours yourself
    yourselves
    """.split()  # noqa: SIM905
)

# Abbreviations whose full stop ends no sentence, with the word that each stands for.
TITLES = {
    "mr": "mister",
    "mrs": "missus",
    "ms": "ms",
    "dr": "doctor",
    "prof": "professor",
    "st": "saint",
    "mt": "mount",
    "capt": "captain",
    "lt": "lieutenant",
    "sgt": "sergeant",
    "vs": "versus",
}

PLAIN_WORD = re.compile(
    r"""
      (?:[A-Za-z]\.){2,}                                        # U.S., a.m.
    | [$£€]?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:%|'?[^\W_]+)?      # 1,000.5  $5  50%  2nd  1990's
    | [^\W_]+(?:['’ʼ‘][^\W_]+)*                                 # shells, she'll
    """,
    re.VERBOSE,
)
ADDRESS = r"""(?<![\w.@-])(?:
      (?:https?://|www\.) [^\s<>]{0,2000} [^\s<>.,;:!?)\]"'”]
    | [\w.+-]{1,64}+ @ [\w-]{1,64}+ (?:\.[a-z\d-]{2,64}+){1,4}
    | (?:[\w-]{1,64}+\.){1,4} (?:com|org|net|edu|gov|io|uk)\b (?:/[\w/-]{0,2000}+)?
)"""
WORD = re.compile(
    ADDRESS
    + r"""
    | \d\d?:\d\d(?!\d) (?i:[ap]m\b|[ap]\.m\.)?                  # 12:01am
    | (?<![\d/])\d{1,3}/\d{1,3}(?![\d/])                        # 1/2, but not a date
    | \d++(?:\.\d++){2,}+                                       # 4.2.1
    | (?<![^\s(])[-−](?=[$£€]?\d)[$£€]?\d+(?:[,.]\d+)*+%?       # -5
    | & | (?<=[\d ])[+=×](?=[\d ])                              # and, plus, equals, times
    | """
    + PLAIN_WORD.pattern,
    re.VERBOSE,
)
GLUE = "\u2007"  # a space at which no sentence ends
_BOUNDARY = re.compile(r"(?<![.!?…])[.!?…]++[\"'”»)\]]*+(?:(?!\u2007)\s++|$)|\n[^\S\n]*+\n\s*+")
_NOT_AN_END = re.compile(
    rf"(?<![\w'])(?:(?i:{'|'.join(TITLES)}|e\.g|i\.e)|Rev|Gen|Gov|Sen|Rep|(?<!\.)[A-HJ-Z])\Z"
)
_MAYBE_AN_END = re.compile(
    r"\b(?:etc|approx|Corp|Inc|Co|Ltd|Bros|Jr|Sr|No|Fig|Jan|Feb|Apr|Aug|Sept?|Oct|Nov|Dec)\Z"
)
_PLAIN = str.maketrans("’ʼ‘", "'''", "\u00ad\u200b\ufeff")


def normalise(text: str) -> str:
    """Compose accents, straighten apostrophes and drop invisible characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))


def one_line(text: str) -> str:
    """A normalised text on one line, with single spaces."""
    return " ".join(normalise(text).split())


def seed_for(text: str, *seeds: int) -> int:
    """A seed that belongs to one text, so that its draws do not depend on the rest of a batch."""
    return zlib.crc32(f"{one_line(text)} {[int(seed) for seed in seeds]}".encode())


def ngrams(found: Sequence[str], order: int) -> list[tuple[str, ...]]:
    """Every run of so many words in a row."""
    return list(zip(*(found[start:] for start in range(order)), strict=False))


def shared_length(rows: Iterable[Sequence[object]]) -> int:
    """How many words or tokens all the rows begin with."""
    columns = zip(*rows, strict=False)
    return sum(1 for _ in takewhile(lambda column: len(set(column)) == 1, columns))


def split_sentences(text: str) -> list[str]:
    """The sentences of a plain text, each holding a word.

    A sentence ends at a blank line, or at `.`, `!`, `?` or `…` before a space. The full stop of a
    title or an initial ends nothing. Before a lower-case letter, neither does an ellipsis, the
    stop of an abbreviation such as "a.m.", or a mark inside quotes (`"Stop!" she said`).

    These rules find more of the Brown corpus's sentences than sentencex or pysbd does.
    """
    text = normalise(text)
    ends = [found.end() for found in _BOUNDARY.finditer(text) if _ends_sentence(text, found)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece.strip() for piece in pieces if PLAIN_WORD.search(piece)]


def _ends_sentence(text: str, boundary: re.Match[str]) -> bool:
    mark = boundary.group().rstrip()
    if boundary.group().count("\n") > 1:
        return True
    before = text[max(0, boundary.start() - 8) : boundary.start()]
    if mark == "." and _NOT_AN_END.search(before):
        return False
    following = text[boundary.end() : boundary.end() + 1]
    if mark == "." and _MAYBE_AN_END.search(before):
        return not (following.islower() or following.isdigit())
    weak = mark not in (".", "!", "?") or before[-2:-1] == "."
    return not (weak and following.islower())
