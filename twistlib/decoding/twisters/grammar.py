"""The sentences that a twister may be: a regular expression over word classes.

Open classes come from `wordclasses`: n singular, m mass, s plural, N name, j adjective, r adverb,
and the verb forms v (sail), z (sails), e (sailed), g (sailing) and k (stolen). The grammar only
rules out what is no sentence; among sentences, the language model chooses.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce

import regex

DETERMINER, ARTICLE, NUMERAL = "d", "a", "q"

# These are never offered unasked, but have a place if a user or a source brings them.
PRONOUNS = {"I": "T", "you": "T", "it": "H", "me": "N", "us": "N", "him": "N", "them": "N"}

# Closed classes, and the only words that have them.
_CLOSED = {
    DETERMINER: "the their his her my our your",
    ARTICLE: "a an this",
    NUMERAL: "these those some many several few both two three four five six seven nine ten twelve "
    "thirteen fifteen sixteen twenty thirty forty fifty sixty",
    "p": "about above across after against along among around at before behind below beneath "
    "beside between beyond by despite down during for from in inside into like near on over past "
    "through throughout to toward towards under up with within without",
    "f": "of",
    "t": "to",
    "c": "and",
    "w": "while before by",
    "u": "because before but since though when while",
    "x": "can could may might must shall should will would",
    "H": "he she",
    "T": "we they",
    "i": "is was",
    "A": "are were",
    "r": "never seldom sometimes soon still often",
    "R": "daily today tonight together there below nearby downstairs downtown home north south",
    "N": "Ben Betty Bob Charlie Chester Cindy Danny Daisy Fiona Fred Gary Grace Harry Holly Jack "
    "Jenny Kate Kevin Larry Lucy Mary Max Nancy Nick Paul Penny Rob Ruby Sally Sam Sharon Sheila "
    "Theo Thelma Tim Tina Vera Victor Walter Wendy Zack Zoe",
}
CLOSED_WORDS = {
    word: "".join(letter for letter, listed in _CLOSED.items() if word in listed.split())
    for word in " ".join(_CLOSED.values()).split()
}
CLASSES = "".join(dict.fromkeys("nmsNjrvzegk" + "".join(_CLOSED)))

_MODIFIERS = "j?[jgk]?[nm]?"  # shiny silver
_ONE = f"(?:[da]{_MODIFIERS}[nm]|{_MODIFIERS}m|j?N)"  # the shiny ship
_MANY = f"(?:d?q?{_MODIFIERS}s)"  # six shiny ships
_THING = f"(?:{_ONE}|{_MANY})"
_OBJECT = f"(?:{_THING}(?:[cf]{_THING})?)"
_PLACE = f"(?:p{_OBJECT})"  # beside the sea
_CIRCUMSTANCES = f"[rR]?{_PLACE}{{0,2}}R?"  # slowly beside the sea today
_REST = f"(?:j|{_OBJECT})?{_CIRCUMSTANCES}"  # all that may follow a verb


def _clause(subject: str, present: str, copula: str) -> str:
    # A past tense needs an object: "Bread baked by the baker" is no sentence.
    predicate = f"(?:(?:r?{present}|xr?v|{copula}r?[gk]){_REST}|r?e{_OBJECT}{_CIRCUMSTANCES})"
    more = f"(?:c{predicate}|(?:tv|wg){_REST})"  # and sells shells; to sell; while selling
    return f"(?:{subject})(?:[gk]?{_PLACE})?{predicate}{more}?"


_CLAUSE = f"(?:{_clause(f'{_ONE}|H', 'z', 'i')}|{_clause(f'{_MANY}|T|NcN', 'v', 'A')})"
_SENTENCE = regex.compile(f"{_CLAUSE}(?:u{_CLAUSE}){{0,3}}")


@lru_cache(maxsize=200_000)
def may_follow(classes: str) -> str:
    """The classes that can come next in a sentence that begins with these."""
    return "".join(c for c in CLASSES if _SENTENCE.fullmatch(classes + c, partial=True))


@lru_cache(maxsize=200_000)
def can_end(classes: str, within: int = 0) -> bool:
    """Whether these classes make a sentence, or can with at most `within` more words."""
    if _SENTENCE.fullmatch(classes):
        return True
    return within > 0 and any(can_end(classes + c, within - 1) for c in may_follow(classes))


def extend(starts: list[str], letters: str) -> list[str]:
    """The ways to go on from these readings with one word, given by its classes."""
    return [start + c for start in starts for c in letters if c in may_follow(start)]


def readings(classes: Iterable[str]) -> list[str]:
    """The ways to read words, given by their classes, as the start of a sentence."""
    return reduce(extend, classes, [""])
