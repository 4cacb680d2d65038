"""The built book in a real browser. `make check-book` runs this file, and `make test` does not.

The book is served on loopback. A request for any other address is blocked, and fails a test.
"""

import re
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os import environ
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright
from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).parents[2]
BOOK = Path(environ.get("BOOK_HTML", ROOT / "_build" / "html"))
PAGES = list(parse_toc_yaml(ROOT / "_toc.yml"))
BROWSERS = "chromium", "chromium-browser", "google-chrome"

DESKTOP, PHONE = {"width": 1366, "height": 850}, {"width": 375, "height": 800}
READABLE = 540  # pixels across a figure, at which its 9-point labels are 9 pixels high
CONTRAST = 4.5  # WCAG's least ratio for text

each_page = pytest.mark.parametrize("name", PAGES)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    """The book's address."""
    if not (BOOK / "index.html").exists():
        pytest.exit(f"there is no book in {BOOK}: run `make book` first", returncode=1)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=BOOK)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def tab(site):
    """A browser's `page`, and the `faults` that it has met."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.exit(f"install a browser: none of {', '.join(BROWSERS)} is on PATH", returncode=1)
    faults = []
    with sync_playwright() as playwright:
        no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=program, args=[no_names, "--no-proxy-server", "--disable-gpu"]
        )
        page = browser.new_page(viewport=DESKTOP)
        page.on("pageerror", lambda error: faults.append(f"thrown: {error}"))
        page.on("console", lambda m: m.type == "error" and faults.append(f"{m.location}: {m.text}"))
        page.on("request", lambda r: r.url.startswith(site) or faults.append(f"outside: {r.url}"))
        yield SimpleNamespace(page=page, faults=faults)
        browser.close()


@pytest.fixture(scope="module")
def seen(site, tab):
    """What the browser found on each page, in one visit: on a desktop, then on a dark phone."""
    survey, found = (Path(__file__).parent / "survey.js").read_text("utf-8"), {}
    for name in [*PAGES, "search", "genindex"]:
        tab.faults.clear()
        tab.page.set_viewport_size(DESKTOP)
        tab.page.emulate_media(color_scheme="light")
        tab.page.goto(f"{site}{name}.html")
        light = tab.page.evaluate(survey)
        tab.page.set_viewport_size(PHONE)
        tab.page.emulate_media(color_scheme="dark")
        expect(tab.page.locator("html")).to_have_attribute("data-theme", "dark")
        dark = tab.page.evaluate(survey)
        found[name] = SimpleNamespace(light=light, dark=dark, faults=list(tab.faults))
    tab.page.set_viewport_size(DESKTOP)
    return found


@each_page
def test_a_page_has_no_error_and_needs_no_other_host(seen, name):
    assert seen[name].faults == []


@each_page
def test_links_lead_to_a_file_and_an_anchor(site, seen, name):
    def works(link):
        address = urlsplit(link)
        path, anchor = unquote(address.path).lstrip("/"), unquote(address.fragment)
        return (BOOK / path).is_file() and (
            not anchor
            or path.startswith("_modules/")
            or anchor in seen[path.removesuffix(".html")].light["anchors"]
        )

    links = [link for link in seen[name].light["links"] if link.startswith(site)]
    assert len(links) >= len(PAGES) - 1  # the sidebar
    assert [link for link in links if not works(link)] == []


@each_page
def test_images_load_and_are_described(seen, name):
    assert [i for i in seen[name].light["images"] if not (i["loaded"] and i["alt"])] == []


@each_page
def test_no_markup_shows_as_text(seen, name):
    assert seen[name].light["markup"] == []


@each_page
def test_a_page_reads_on_a_phone_and_in_both_themes(seen, name):
    light, dark = seen[name].light, seen[name].dark
    assert dark["width"] <= PHONE["width"]
    assert [image for image in dark["images"] if image["width"] < READABLE] == []
    assert min(light["contrast"], dark["contrast"]) >= CONTRAST


def test_the_book_has_figures_and_tables_to_check(seen):
    assert sum(len(page.light["images"]) for page in seen.values()) > len(PAGES)
    assert all(page.light["contrast"] < 21 for name, page in seen.items() if name in PAGES)


@pytest.mark.parametrize(
    ("query", "name"), [("diphthong", "notebooks/phonology"), ("kappa", "notebooks/rating_kit")]
)
def test_search_finds_a_page_from_the_front_door(site, tab, query, name):
    tab.faults.clear()
    tab.page.goto(site)
    tab.page.wait_for_url(f"{site}{PAGES[0]}.html")
    tab.page.locator(".search-button__button:visible").first.click()
    tab.page.locator("input[name=q]:visible").fill(query)
    tab.page.keyboard.press("Enter")
    tab.page.locator(f"#search-results a[href^='{name}.html']").first.click()
    tab.page.wait_for_url(f"{site}{name}.html*")
    expect(tab.page.locator("article").first).to_contain_text(query, ignore_case=True)
    assert tab.faults == []


@pytest.mark.parametrize("query", ["minimal pair", "phonemic edit distance", "iPED", "LoRA"])
def test_search_finds_a_terms_definition_first_and_quotes_prose(site, tab, query):
    tab.page.goto(f"{site}search.html?q={query}")
    first = tab.page.locator("#search-results li").first
    expect(first.locator("a")).to_have_text(re.compile("Glossary|A primer on sounds"))
    expect(first.locator(".context")).to_contain_text(query, ignore_case=True)
    expect(first.locator(".context")).not_to_contain_text(".ipynb")


def test_a_name_in_a_cell_leads_to_its_reference_and_on_to_its_source(site, tab):
    tab.page.goto(f"{site}notebooks/pacd.html")
    tab.page.locator(".cell_input a[href$='#twistlib.generate']").first.click()
    tab.page.locator("[id='twistlib.generate'] .viewcode-link").click()
    expect(tab.page.locator("#generate")).to_contain_text("def generate(")


@pytest.mark.parametrize("name", [name for name in PAGES if name.startswith("notebooks/")])
def test_a_notebook_downloads_as_executed(site, tab, seen, name):
    address = f"{site}_sources/{name}.ipynb"
    assert address in seen[name].light["links"]
    notebook = nbformat.reads(tab.page.request.get(address).text(), 4)
    nbformat.validate(notebook)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert outputs
    assert [output.ename for output in outputs if output.output_type == "error"] == []
    assert sum("image/png" in o.get("data", {}) for o in outputs) == len(seen[name].light["images"])
