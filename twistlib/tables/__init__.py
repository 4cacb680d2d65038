"""Users' tables: reading texts from a file, and writing results."""

from twistlib.tables.reading import read_columns, read_text_table, read_texts, stream_texts
from twistlib.tables.writing import for_spreadsheets, write_table

__all__ = [
    "for_spreadsheets",
    "read_columns",
    "read_text_table",
    "read_texts",
    "stream_texts",
    "write_table",
]
