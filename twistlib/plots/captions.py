"""Figure captions in JupyterLab. They are kept in a cell's metadata, which only the book shows."""

from collections.abc import Mapping
from typing import Any

from IPython import get_ipython
from IPython.display import Markdown, display


def caption_of(metadata: Mapping[str, Any]) -> str:
    """The caption in a cell's metadata as Markdown, or "" if there is none."""
    caption = metadata.get("mystnb", {}).get("figure", {}).get("caption")
    return f"**Figure.** {caption}" if caption else ""


def show_captions() -> None:
    """Show each cell's caption under it. JupyterLab sends a cell's metadata; a build sends none."""
    get_ipython().events.register("post_run_cell", _show_caption)


def _show_caption(result: Any) -> None:
    request = get_ipython().get_parent()
    if result.success and (caption := caption_of(request.get("metadata", {}))):
        display(Markdown(caption))
