"""Prompts and their continuations, set as quotations."""

from html import escape

import pandas as pd
from IPython.display import HTML

from twistlib.tables.tidy import with_data


def passages(table: pd.DataFrame) -> HTML:
    """Each row that `extend` returns: its `prompt` in bold, then its `text`, or else its `note`."""
    blocks = (
        f'<blockquote style="margin: .5em 0; padding: .5em 1em"><b>{escape(row["prompt"])}</b> '
        f"{escape(row['text']) or '<i>' + escape(row.get('note', '')) + '</i>'}</blockquote>"
        for row in table.to_dict("records")
    )
    return with_data(f'<div class="tex2jax_ignore">{"".join(blocks)}</div>', table, "passages")
