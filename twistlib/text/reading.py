"""A text as a person reads it: without markup, and with slips and shorthand put right."""

import re
from functools import lru_cache

from twistlib.text.markup import blocks
from twistlib.text.splitting import (
    ADDRESS,
    FUNCTION_WORDS,
    GLUE,
    PLAIN_WORD,
    WORD,
    normalise,
    split_sentences,
)

# Whatever could make the words of a text other than its plain ones.
_UNUSUAL = re.compile(r"[\d&@+=×#*_`<\[|~\\]|[.!?][\w\"”]|\)| [IVX]+\b")

_NO_SPACE = re.compile(
    rf"""({ADDRESS}) | (?<=[a-z\d][a-z\d%])([.!?]["”]?) (?=[A-Z](?:[a-z]|'[a-z]|[ ][a-z]))""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"""(?<![\w.'])(?:
          (?P<dotted>(?:[A-Za-z]\.){2,5}|Ph\.D\.)             # U.S.
        | (?P<name>(?:St|Mt|Dr|[A-HJ-Z])\.)                   # Main St., vitamin C.
        | (?i:al|apt|assn|ave|blvd|ca|cf|ch|dept|ed|eds|est|fig|ft|govt|hr|hrs|lb|lbs|max|min|mins
            |oz|p|pp|rd|sec|sq|tbsp|tel|tsp|univ|vol|mon|tue|tues|thu|thurs|fri|jun|jul)\.
        | (?:no|Mar)\.(?=[ ]\d)
    )[ ](?=(?P<next>\w+(?:'\w+)?)(?P<stop>\.)?)""",
    re.VERBOSE,
)
_OPENERS = FUNCTION_WORDS | {"however", "many", "people", "yet", "later", "today", "everyone"}
_TIME_GOES_ON = re.compile(r"\w+day|[A-Z]{2,4}|Eastern|Central|Mountain|Pacific")

_ROMAN = re.compile(r"\b(\w{1,20}) (?=[IVX])(X{0,3})(IX|IV|V?I{0,3})\b(?![-'.]\w)")
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_NUMBERED = re.compile(
    "act|appendix|book|chapter|class|grade|level|part|phase|scene|section|stage|type|volume|war"
)
_RULERS = frozenset(
    """
    Alexander Alfonso Amenhotep Benedict Catherine Charles Christian Cleopatra Clement Constantine
    Darius Edward Elizabeth Felipe Ferdinand Francis Frederick George Gregory Gustav Henry Innocent
    Isabella Ivan James John Joseph Leo Leopold Louis Mary Mehmed Napoleon Nicholas Otto Paul Peter
    Philip Pius Ptolemy Rameses Ramesses Ramses Richard Thutmose Urban Wilhelm William
    """.split()  # noqa: SIM905
)
_AFTER_THE_FIRST = re.compile(r" ?(?:[.,;:)]|$|of |was (?:born|crowned|king|queen)|ruled|reigned)")


@lru_cache(maxsize=16)  # a text is asked for its words, and then for its sentences
def prose(text: str) -> str:
    """A text as it is read, in plain text with a blank line after each block.

    Markdown and HTML are taken off, with link targets and code blocks. A missing space after a
    sentence is put back, and a Roman numeral after a name is written as it is said.

    Example:
        >>> prose("**Henry VIII** wed.He wed again.")
        'Henry the 8th wed. He wed again.'
    """
    plain = "\n\n".join(blocks(normalise(text)))
    plain = _NO_SPACE.sub(lambda found: found[1] or f"{found[2]} ", plain)
    return _ABBREVIATION.sub(_settle_stop, _ROMAN.sub(_say_numeral, plain))


def _settle_stop(found: re.Match[str]) -> str:
    """Mark whether an abbreviation's full stop also ends its sentence."""
    written, following = found[0][:-1], found["next"]
    opens = following[0].isupper() and following.lower() in _OPENERS and not found["stop"]
    if written.lower() in ("e.g.", "i.e."):
        ends = False
    elif written.lower() in ("a.m.", "p.m."):
        ends = following[0].isupper() and not _TIME_GOES_ON.fullmatch(following)
    elif found["dotted"] or found["name"]:
        ends = opens and following != "Will"
    else:
        ends = following[0].isupper()
    return written + ("\n\n" if ends else GLUE)


def _say_numeral(found: re.Match[str]) -> str:
    name, number = found[1], 10 * len(found[2]) + _UNITS.index(found[3])
    numeral, counted = found[2] + found[3], _NUMBERED.fullmatch(name.lower())
    if numeral == "I" and name != "War":  # mostly the pronoun
        after = _AFTER_THE_FIRST.match(found.string, found.end())
        if not (after and name[0].isupper()):
            return found[0]
    if name in _RULERS and not (len(numeral) == 1 and re.match(r"\. [A-Z]", _rest(found))):
        ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number < 14 else number % 10, "th")
        return f"{name} the {number}{ending}"
    plainly = len(numeral) > 1 and numeral not in ("IV", "XX", "XXX")  # a drip, a chromosome
    return f"{name} {number}" if counted or plainly else found[0]


def _rest(found: re.Match[str]) -> str:
    return found.string[found.end() : found.end() + 3]


def words(text: str) -> list[str]:
    """The words of a text, read as `prose`.

    A contraction, a number, a time, a price or a web address is one word. A hyphen parts two.

    Example:
        >>> words("She'll pay $3.50 for [sea-shells](https://example.com).")
        ["She'll", 'pay', '$3.50', 'for', 'sea', 'shells']
    """
    if _UNUSUAL.search(text):
        return WORD.findall(prose(text))
    return PLAIN_WORD.findall(normalise(text))  # the same words, far sooner


def content_words(text: str) -> list[str]:
    """The words that are not function words, such as "the" and "of", in lower case."""
    return [word for word in map(str.lower, words(text)) if word not in FUNCTION_WORDS]


def sentences(text: str) -> list[str]:
    """The sentences of a text, read as `prose`. A heading or a list item is a sentence.

    Example:
        >>> sentences("Dr. Fox likes the U.S. Army.So do I.")
        ['Dr. Fox likes the U.S. Army.', 'So do I.']
    """
    return [sentence.replace(GLUE, " ") for sentence in split_sentences(prose(text))]
