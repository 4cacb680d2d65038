"""The prose in a text that may be Markdown, as chat models and people write it."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape

lazy from markdown_it import MarkdownIt
lazy from markdown_it.token import Token

_MAYBE_MARKUP = re.compile(
    r"[#*_`<\[|~\\]|&#?\w+;|^[ \t]*(?:[-+>=•‣◦▪]|(?:\d{1,2}|[a-z])[.)][ \t])", re.MULTILINE
)
# Lists that people type, and that Markdown does not know or lets no paragraph run into.
_ITEM = re.compile(r"^([ \t]*)(?:[•‣◦▪]|\d{1,2}[.)]|[a-z]\)|[-*+] \[[ xX]\])[ \t]+", re.MULTILINE)
_NOT_AN_ITEM = re.compile(r"^([ \t]*\d{3,})([.)])", re.MULTILINE)  # a year that ends a sentence
_BOLD_LINE = re.compile(r"^[ \t]*(\*\*[^*\n]{1,200}\*\*:?)[ \t]*$", re.MULTILINE)
# markdown-it takes quadratic time on one line, so a very long one is wrapped.
_LONG_LINE = re.compile(r"^.{5000,}", re.MULTILINE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--[^<>]*-->")
_BREAKING_TAG = re.compile(r"</?(?:p|div|li|br|h\d|tr)\b[^<>]*>", re.IGNORECASE)


@cache
def _markdown() -> MarkdownIt:
    """An indented paragraph is prose here, and not code."""
    return MarkdownIt().enable(["table", "strikethrough"]).disable("code")


def blocks(text: str, headings: bool = True) -> list[str]:
    """The paragraphs, headings, list items and table rows of a text, as plain text.

    Markup, link targets, images and code blocks are left out.
    """
    if not _MAYBE_MARKUP.search(text):
        return re.split(r"\n[^\S\n]*\n", text)
    source = _NOT_AN_ITEM.sub(r"\1\\\2", _ITEM.sub(r"- ", text))
    source = _BOLD_LINE.sub(lambda line: line[0] if "." in line[1] else f"# {line[1]}", source)
    source = _LONG_LINE.sub(lambda line: re.sub(r".{2000}\S{0,200}", "\\g<0>\n", line[0]), source)
    return list(_plain_blocks(_markdown().parse(source), headings))


def _plain_blocks(tokens: list[Token], headings: bool) -> Iterator[str]:
    cells: list[str] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        kind = before.tag if before else ""
        if token.type == "html_block":
            yield unescape(_TAG.sub("", _BREAKING_TAG.sub("\n\n", token.content)))
        elif token.type == "tr_close":
            yield ", ".join(cells)
            cells = []
        elif token.type == "inline" and kind in ("th", "td"):
            cells.append(_plain(token))
        elif token.type == "inline" and (headings or not kind.startswith("h")):
            yield _plain(token)


def _plain(inline: Token) -> str:
    pieces = []
    for child in inline.children or ():
        if child.type in ("text", "code_inline"):
            pieces.append(child.content)
        elif child.type.endswith("break") or _BREAKING_TAG.match(child.content):
            pieces.append("\n")
    return "".join(pieces)
