"""What every notebook needs: checked parameters, profiles, tables and prose, and its sources."""

from twistlib.notebook.findings import Claim, claims, finding, publish, published
from twistlib.notebook.parameters import by_profile, show_sources, start
from twistlib.notebook.showing import keep, say, show

__all__ = [
    "Claim",
    "by_profile",
    "claims",
    "finding",
    "keep",
    "publish",
    "published",
    "say",
    "show",
    "show_sources",
    "start",
]
