"""Twisters as HTML, with their sounds highlighted."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd
from IPython.display import HTML

from twistlib.phonology import INITIAL_CONSONANTS, IPA, initial_sound, parse_sounds
from twistlib.plots.style import BLUE, ORANGE
from twistlib.tables.tidy import with_data
from twistlib.text import WORD, content_words, normalise

# Translucent, so that they suit light and dark pages; the line tells them apart without colour.
_MARKS = [
    f"background:{colour}33;border-bottom:2px {line} {colour};color:inherit;padding:0 .1em"
    for colour, line in ((BLUE, "solid"), (ORANGE, "dashed"))
]

# JupyterLab drops the style sheets of a downloaded notebook, and sets its cells to the right.
LEFT = '<div style="text-align:left">{}</div>'


def highlight(text: str, sounds: str | Iterable[str] | None = None) -> str:
    """HTML for a text, marking words that begin with either sound, by default its commonest two."""
    pair = parse_sounds(sounds) if sounds else _commonest_sounds(text)
    styles = dict(zip(pair, _MARKS, strict=False))
    pieces = re.split(f"({WORD.pattern})", normalise(text), flags=re.VERBOSE)
    for place, piece in enumerate(pieces):
        is_word = place % 2 == 1  # re.split puts what it matched between the other pieces
        style = styles.get(initial_sound(piece)) if is_word else None
        pieces[place] = f'<mark style="{style}">{escape(piece)}</mark>' if style else escape(piece)
    return "".join(pieces)


def _commonest_sounds(text: str) -> tuple[str, ...]:
    initials = Counter(map(initial_sound, content_words(text))).most_common()
    return tuple(sound for sound, n in initials if n > 1 and sound in INITIAL_CONSONANTS)[:2]


def show_twisters(table: pd.DataFrame, text: str | Sequence[str] = "text") -> HTML:
    """Show a table of twisters, and mark the words that begin with each row's two sounds.

    Args:
        table: Such as `generate` or `rewrite` returns. Without a `sounds` column, each text's
            commonest two are marked. A `note` column is shown only if some row has a note.
        text: The column or columns that hold the twisters.

    Returns:
        HTML, which a notebook displays.

    Example:
        >>> page = show_twisters(pd.DataFrame({"text": ["She sells shells."], "sounds": ["S SH"]}))
    """
    if "note" in table and table.note.fillna("").eq("").all():
        table = table.drop(columns="note")
    columns = [text] if isinstance(text, str) else text
    pairs = list(table["sounds"].fillna("")) if "sounds" in table else [""] * len(table)
    shown = table.map(_cell)
    for column in columns:
        shown[column] = [
            LEFT.format(text) for text in map(highlight, table[column], pairs, strict=True)
        ]
    if "sounds" in table:
        shown["sounds"] = [" ".join(f"/{IPA[s]}/" for s in parse_sounds(pair)) for pair in pairs]
    style = shown.style.hide().format_index(escape="html", axis="columns")
    style = style.set_table_styles([{"selector": "th, td", "props": "text-align: left"}])
    style = style.set_table_attributes('class="dataframe tex2jax_ignore mathjax_ignore"')
    return with_data(style.to_html(), table, "twisters")


def _cell(value: object) -> str:
    if pd.isna(value):
        return "–"
    return f"{value:.2f}" if isinstance(value, float) else escape(str(value))
