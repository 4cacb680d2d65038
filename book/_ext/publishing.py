"""A Sphinx extension: the repository's buttons, the front door, links, and downloads."""

from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config

from twistlib.plots.captions import caption_of

FOLDED = {"hide-input", "remove-input"}


def add_buttons(app: Sphinx, config: Config) -> None:
    """Link to the repository and to Binder, if `repository.url` is set in _config.yml."""
    options = config.html_theme_options
    if options["repository_url"]:
        options["use_repository_button"] = options["use_issues_button"] = True
        options["launch_buttons"] = {
            "binderhub_url": "https://mybinder.org",
            "notebook_interface": "jupyterlab",
        }


def write_downloads(app: Sphinx, error: Exception | None) -> None:
    """Offer each notebook as its page reads: executed, with captions, and with the code folded."""
    for download in Path(app.outdir, "_sources").rglob("*.ipynb"):
        name = download.relative_to(Path(app.outdir, "_sources"))
        notebook = nbformat.read(Path(app.env.mystnb_config.output_folder, name), 4)
        for cell in notebook.cells:
            if FOLDED & set(cell.metadata.get("tags", [])):
                cell.metadata["jupyter"] = {"source_hidden": True}
            if (caption := caption_of(cell.metadata)) and cell.outputs:
                cell.outputs.append(
                    nbformat.v4.new_output("display_data", {"text/markdown": caption})
                )
        nbformat.write(notebook, download)


def write_front_door(app: Sphinx) -> None:
    """Redirect to the first page. Without an icon, a browser would ask for a missing one."""
    icon = f'<link rel="icon" href="_static/{Path(app.config.html_favicon).name}">'
    redirect = f'<meta http-equiv="refresh" content="0; url={app.config.root_doc}.html">'
    Path(app.outdir, "index.html").write_text(f"<!DOCTYPE html>\n{icon}\n{redirect}\n", "utf-8")


def link_only_twistlib(app: Sphinx, env: Any) -> None:
    """Other names have no entry here, and following them would import all of transformers."""
    for blocks in env.sphinx_codeautolink_transforms.values():
        for block in blocks:
            block.names = [name for name in block.names if name.import_components[0] == "twistlib"]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", add_buttons)
    app.connect("builder-inited", write_front_door)
    app.connect("env-updated", link_only_twistlib, priority=400)  # before the links are made
    app.connect("build-finished", write_downloads)
    return {"parallel_read_safe": True}
