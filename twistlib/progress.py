"""Progress bars: on standard error, only at a terminal or in JupyterLab, only for slow work."""

import os
import sys
from collections.abc import Iterable

from tqdm import tqdm


def progress[T](items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """Pass the items through, with a bar once they have taken two seconds."""
    watched = sys.stderr.isatty() or "JPY_SESSION_NAME" in os.environ
    return tqdm(items, desc=label, total=total, delay=2, leave=False, disable=not watched)
