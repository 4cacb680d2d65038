"""The book's one plot style, and the figures and displays that chapters share."""

from twistlib.plots.style import use_style
lazy from twistlib.plots.twisters import show_twisters

__all__ = ["show_twisters", "use_style"]
