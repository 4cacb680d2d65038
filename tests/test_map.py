"""The map names every part of both papers, and the citation file credits both."""

import re
import tomllib
from pathlib import Path

import nbformat
import pytest
import yaml
from myst_parser.mdit_to_docutils.base import default_slugify

ROOT = Path(__file__).parents[1]
MAP = (ROOT / "book" / "map.md").read_text("utf-8")

# For each paper: how many subsections each section has, and how many there are of each item.
PAPERS = {
    "Train & Constrain": (
        [1, 3, 3, 5, 4, 2, 3, 2, 3, 0],
        {"Table": 17, "Figure": 3, "Algorithm": 1},
    ),
    "Uniform Complexity for Text Generation": ([0, 0, 2, 9, 0, 3, 0], {"Table": 10, "Figure": 1}),
}


@pytest.mark.parametrize("title", PAPERS)
def test_the_map_names_each_part_of_a_paper_once(title):
    sections, items = PAPERS[title]
    parts = [f"{kind} {number}" for kind, last in items.items() for number in range(1, last + 1)]
    for number, last in enumerate(sections, 1):
        parts += [str(number), *(f"{number}.{part}" for part in range(1, last + 1))]
    text = MAP.split(f"\n## {title}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| ([^|]*\d) \| .+ \| (.+) \|$", text, re.MULTILINE)
    assert sorted(part for first, _ in rows for part in first.split(", ")) == sorted(parts)
    assert [first for first, target in rows if "](" not in target] in ([], ["3, 3.1, 3.2, 3.3"])


def headings(path):
    text = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        cells = nbformat.reads(text, 4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return [default_slugify(title) for title in re.findall(r"^#{1,3} (.+)", text, re.MULTILINE)]


def test_the_maps_targets_exist():
    chapters = "".join(path.read_text("utf-8") for path in (ROOT / "notebooks").glob("*.ipynb"))

    def exists(file, anchor):
        if not file:
            return f'"name": "{anchor}"' in chapters
        path = ROOT / "book" / file
        return path.is_file() and (not anchor or anchor in headings(path))

    links = re.findall(r"\]\(([^#)]*)#?([^)]*)\)", MAP)
    assert len(links) > 80
    assert [link for link in links if not exists(*link)] == []
    assert not exists("../notebooks/pacd.ipynb", "no-such-heading")


def test_the_citation_file_credits_both_papers_as_the_bibliography_does():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (citation["version"], citation["authors"]) == (project["version"], project["authors"])
    entries = re.sub("[{}\\\\]", "", (ROOT / "book/references.bib").read_text("utf-8")).split("@")
    assert len(citation["references"]) == 2
    for paper in citation["references"]:
        (entry,) = (entry for entry in entries if paper["title"] in entry)
        names = (
            f"{author['family-names']}, {author['given-names']}" for author in paper["authors"]
        )
        assert f"= {' and '.join(names)},\n" in entry
        assert paper["url"] in entry
