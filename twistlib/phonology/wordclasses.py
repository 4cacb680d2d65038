"""What part each word can play in a sentence, without a parser.

Three packaged lists are combined: the inflections of the SPECIALIST lexicon (in lemminflect), each
word's commonest tag in Brill's lexicon (in TextBlob), and wordfreq's frequencies. Rare readings
("to pearl", "a take") are left out, since a reader would not take the word that way.
"""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

lazy from wordfreq import get_frequency_dict

from twistlib.wordlists import packaged_file, packaged_text

# A class is one letter, so that a sentence is a string and a grammar is a regular expression.
SINGULAR, MASS, PLURAL, NAME = "n", "m", "s", "N"
ADJECTIVE, ADVERB = "j", "r"
BASE, PRESENT, PAST, GERUND, PARTICIPLE = "v", "z", "e", "g", "k"

_MIN_VERB_SHARE = 0.15  # of a lemma's uses that end in -ed or -ing
_LIGHT_VERB = 7e-5  # a verb more frequent than this is seldom read as a noun
_MAX_MASS_PLURALS = 0.06  # plural uses for each singular one


class Entry(NamedTuple):
    """A word's classes, one letter each, and its lemma."""

    classes: str
    lemma: str


@cache
def frequencies() -> dict[str, float]:
    """Each lower-case word's share of running English text."""
    return get_frequency_dict("en", "large")


@cache
def commonest_tags() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag."""
    lines = packaged_text("textblob", "textblob/en/en-lexicon.txt").splitlines()
    return dict(line.split()[:2] for line in lines if not line.startswith(";"))


@cache
def word_classes() -> dict[str, Entry]:
    """The entry of each lower-case noun, verb, adjective and adverb."""
    table = packaged_file("lemminflect", "lemminflect/resources/infl_lu.csv.gz")
    classes: dict[str, set[str]] = defaultdict(set)
    lemmas: dict[str, str] = {}
    for line in gzip.decompress(table.read_bytes()).decode().splitlines():
        lemma, kind, *forms = line.split(",")
        if lemma.islower():
            for word, letter in _readings(lemma, kind, [form.split("/") for form in forms]):
                classes[word].add(letter)
                lemmas[word] = min(lemmas.get(word, lemma), lemma, key=len)
    return {word: Entry("".join(sorted(found)), lemmas[word]) for word, found in classes.items()}


def _readings(lemma: str, kind: str, forms: list[list[str]]) -> Iterator[tuple[str, str]]:
    """The usual readings among one lemma's forms; each form is a list of spellings."""
    tag, frequency = commonest_tags().get, frequencies().get
    if kind == "noun":
        plural = forms[0][0]
        # "bear" and "sail" are listed as verbs, but unlike "take" they are good nouns too.
        also_noun = tag(lemma) == "VB" and plural != lemma and frequency(lemma, 0) < _LIGHT_VERB
        if plural != lemma and (also_noun or tag(plural, tag(lemma, "NN") + "S") == "NNS"):
            yield plural, PLURAL
        if also_noun or tag(lemma, "NN") == "NN":
            rare_plural = frequency(plural, 0) < _MAX_MASS_PLURALS * frequency(lemma, 0)
            mass = lemma in forms[0] and (plural == lemma or rare_plural)
            yield lemma, MASS if mass else SINGULAR
        elif tag(lemma) == "NNS":
            yield lemma, PLURAL
    elif kind == "verb" and len(forms) == 4:
        past, participle, gerund, present = (form[0] for form in forms)
        inflected = frequency(gerund, 0) + (past != lemma) * frequency(past, 0)
        plain = frequency(lemma, 0) + frequency(present, 0)
        if tag(lemma, "").startswith("VB") or inflected > _MIN_VERB_SHARE * (inflected + plain):
            yield from ((lemma, BASE), (present, PRESENT), (gerund, GERUND))
            yield from ((past, PAST), (participle or past, PARTICIPLE)) if past != lemma else ()
    elif kind == "adj" and tag(lemma, "JJ") == "JJ":
        yield from ((word, ADJECTIVE) for word in (lemma, *(form[0] for form in forms)) if word)
    elif kind == "adv" and lemma.endswith("ly") and tag(lemma, "RB") == "RB":
        yield lemma, ADVERB
