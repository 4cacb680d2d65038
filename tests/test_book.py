"""The book as a whole: each chapter has the right form and runs, and the build is strict."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import papermill
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).parents[1]
CHAPTERS = sorted((ROOT / "notebooks").glob("*.ipynb"))

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=[path.stem for path in CHAPTERS])


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def test_every_page_is_in_the_table_of_contents():
    listed = {Path(name).with_suffix("") for name in parse_toc_yaml(ROOT / "_toc.yml")}
    pages = [*CHAPTERS, *(ROOT / "book").rglob("*.md")]
    assert {page.relative_to(ROOT).with_suffix("") for page in pages} - listed == set()


@each_chapter
def test_a_chapter_is_committed_without_outputs(path):
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(path))


@each_chapter
def test_a_chapter_has_no_role_or_directive_that_jupyterlab_would_show_raw(path):
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    roles = re.findall(r"\{(?:cite|doc|ref|numref|glue|eval)[\w:]*\}`.*?`|(?:```|:::)\{\w.*", text)
    assert roles + re.findall(r"\[\]\(.*?\)", text) == [], "write a plain Markdown link, with text"


@each_chapter
def test_a_chapter_declares_and_checks_its_parameters(path):
    first, second, *rest = code_cells(path)
    assert "parameters" in first.metadata.tags
    assert not any("parameters" in cell.metadata.get("tags", []) for cell in [second, *rest])
    statements = ast.parse(first.source).body
    assert all(isinstance(statement, ast.AnnAssign) for statement in statements)
    declared = [statement.target.id for statement in statements]
    assert list(papermill.inspect_notebook(path)) == declared
    assert "profile" in declared
    assert "notebook.start()" in second.source
    assert "show_sources()" in rest[-1].source


@each_chapter
@pytest.mark.slow
def test_a_chapter_runs_from_nothing(path, python, tmp_path):
    run = python(
        "-m", "papermill", path, "out.ipynb", "-p", "profile", "smoke", TWISTLIB_RECORDS=""
    )
    if run.returncode and not os.environ.get("TWISTLIB_DATA"):
        said = run.stderr + (tmp_path / "out.ipynb").read_text("utf-8")
        if absent := re.search(r"(\S+) could not be downloaded", said):
            pytest.skip(f"needs {absent[1]}: set TWISTLIB_DATA to a folder with a copy")
    assert run.returncode == 0, run.stderr[-3000:]


@pytest.fixture
def make(tmp_path):
    """Run a target on a book of one chapter, with the real Makefile, settings and environment."""
    root = tmp_path / "small book"
    for folder in "book/_static", "book/_ext":
        shutil.copytree(ROOT / folder, root / folder)
    for name in "Makefile", "_config.yml", "book/references.bib":
        shutil.copy(ROOT / name, root / name)
    (root / "_toc.yml").write_text("format: jb-book\nroot: notebooks/shells\n")
    (root / "notebooks").mkdir()
    (root / ".conda").symlink_to(sys.prefix)

    def run(target, code, **metadata):
        cells = [new_markdown_cell("# Shells"), new_code_cell(code, metadata=metadata)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        chapter = root / "notebooks" / "shells.ipynb"
        if not chapter.exists() or code_cells(chapter)[0].source != code:
            nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), chapter)
        return subprocess.run(
            ["make", "--old-file=.conda/.ready", "CONDA=false", target],  # no update of .conda
            cwd=root,
            env=os.environ | {"MAKEFLAGS": ""},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    run.root = root
    return run


def built_page(make, repository, **metadata):
    """The chapter's HTML, with `repository.url` set so."""
    settings = yaml.safe_load((make.root / "_config.yml").read_text("utf-8"))
    settings["repository"]["url"] = repository
    (make.root / "_config.yml").write_text(yaml.safe_dump(settings), "utf-8")
    build = make("book", "print(111 * 111)", **metadata)
    assert build.returncode == 0, build.stdout
    return (make.root / "_build/html/notebooks/shells.html").read_text("utf-8")


@pytest.mark.slow
def test_the_build_executes_a_chapter_and_offers_it_with_its_outputs(make):
    page = built_page(make, "", tags=["hide-input"], mystnb={"figure": {"caption": "A square."}})
    assert "12321" in page
    assert re.findall(r'(?:href|src)="https?://[^"]*', page) == []  # so no dead button
    (cell,) = code_cells(make.root / "_build/html/_sources/notebooks/shells.ipynb")
    assert cell.metadata.jupyter.source_hidden
    printed, caption = cell.outputs
    assert (printed.text, caption.data["text/markdown"]) == ("12321\n", "**Figure.** A square.")


@pytest.mark.slow
def test_the_buttons_follow_the_repositorys_address(make):
    page = built_page(make, "https://github.com/OWNER/NAME")
    assert (
        "https://mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/notebooks/shells.ipynb" in page
    )
    assert 'href="https://github.com/OWNER/NAME"' in page


@pytest.mark.slow
def test_a_failing_chapter_fails_the_build_twice_and_is_named(make):
    for _ in range(2):
        build = make("book", "1 / 0")
        assert build.returncode
        assert "shells.ipynb: WARNING: Executing notebook failed" in build.stdout
        assert "ZeroDivisionError" in build.stdout


@pytest.mark.slow
def test_a_warning_in_a_chapter_fails_the_build(make):
    build = make("book", "import warnings; warnings.warn('careful')")
    assert build.returncode
    assert any("shells.ipynb" in line and "stderr" in line for line in build.stdout.splitlines())


@pytest.mark.slow
def test_reproducing_ignores_the_records_and_reports_the_difference(make):
    code = (
        "import pandas as pd\nfrom twistlib.results import step\n"
        "@step()\ndef answer():\n    return pd.DataFrame({'n': [NUMBER]})\nanswer()"
    )
    assert make("record", code.replace("NUMBER", "1")).returncode == 0
    assert "in row 0: 1 became 2" in make("reproduce", code.replace("NUMBER", "2")).stdout
