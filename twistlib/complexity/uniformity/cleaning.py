"""Cleaning two sets of texts alike, so that their formatting cannot pass for their style."""

import re
from collections.abc import Sequence

from twistlib.text import normalise
from twistlib.text.markup import blocks

_QUOTES = re.compile(r"`` ?| ?''|[“”]")
_SPACES = re.compile(r"[^\S\n]+")
# The spaces that a Treebank tokeniser adds: "ca n't", "it 's", "gon na", "( yes ) ."
_ADDED_SPACE = re.compile(
    r" (?=[.,;:!?%)\]](?!\d)|(?:n't|'(?:s|m|d|ll|re|ve))\b)|(?<=[(\[]) "
    r"|(?<=\b(?:gon|wan)) (?=na\b)|(?<=\bgot) (?=ta\b)|(?<=\bcan) (?=not\b)",
    re.IGNORECASE,
)
_NOT_KEPT = re.compile(r"[^A-Za-z\s!,.?]")
_BARE_CLITIC = re.compile(r"(?<=[A-Za-z]) (?=(?:nt|s|m|d|ll|re|ve)\b)")
_RUN_OF_STOPS = re.compile(r"(?<=[.!?])\.+")
# A short paragraph in which a chat model speaks to its user, and not to the text's reader.
_GREETING = re.compile(
    r"(?:sure|certainly|of course|absolutely|okay|great|gladly|happy to|here(?:'s| is| are)|below)"
    r"\b.{0,200}:|.{0,120}\b(?:continuation|continue|next part|reading level)\b.{0,120}:"
    r"|(?:sure|certainly|of course|absolutely)\b.{0,30}\bhere(?:'s| is) (?:a|the|my)\b.{0,160}",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:let me know|please let me know|(?:i )?hope (?:this|that|you (?:like|enjoy))|feel free to"
    r"|would you like (?:me|to (?:hear|read|see))|(?:do you )?want me to|(?:shall|should) i "
    r"(?:continue|go on|keep)|if you(?:'d| would) like,? i)\b.{0,200}",
    re.IGNORECASE,
)


def clean_alike(
    prompts: Sequence[str], continuations: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Clean two sets of texts in the same way, so that formatting cannot pass for style.

    Markup, headings, and a chat model's greeting and sign-off are taken off, and spacing and
    quotes are made ordinary. If a whole side holds nothing but letters and `!,.?`, as the paper's
    continuations do, the other side is stripped to those too.

    Args:
        prompts: One set of texts.
        continuations: The other set.

    Returns:
        The cleaned prompts and the cleaned continuations, as two lists.

    Example:
        >>> clean_alike(["I ca n't go ."], ["We cant stay."])
        (['I cant go.'], ['We cant stay.'])
    """
    prompts, continuations = list(map(body, prompts)), list(map(body, continuations))
    stripped = any(not any(map(_NOT_KEPT.search, side)) for side in (prompts, continuations))
    clean = strip if stripped else tidy
    return list(map(clean, prompts)), list(map(clean, continuations))


def body(text: str) -> str:
    """A text's prose, without its headings, or a chat model's greeting and sign-off."""
    found = [block for block in blocks(normalise(text), headings=False) if block.strip()]
    if len(found) > 1 and _GREETING.fullmatch(found[0].strip()):
        del found[0]
    if len(found) > 1 and _SIGN_OFF.fullmatch(found[-1].strip()):
        del found[-1]
    return "\n\n".join(found)


def tidy(text: str) -> str:
    """Straighten quotes, and undo the spacing of a tokeniser."""
    text = _QUOTES.sub('"', _SPACES.sub(" ", normalise(text)))
    return _ADDED_SPACE.sub("", text).strip()


def strip(text: str) -> str:
    """Keep only letters and `!,.?`: "don't", "do n't" and "do nt" all become "dont"."""
    text = tidy(_NOT_KEPT.sub("", tidy(text)))
    return _RUN_OF_STOPS.sub("", _BARE_CLITIC.sub("", text))
