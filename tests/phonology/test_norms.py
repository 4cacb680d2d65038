import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from twistlib import datasets, features
from twistlib.errors import MissingData
from twistlib.phonology import norms


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """No copy of the norms, and a server of our own that has none either: what it was asked."""
    asked = []

    class NotFound(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), NotFound) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        table = datasets.sources()
        table = table.assign(url=f"http://127.0.0.1:{server.server_port}/" + table.index)
        monkeypatch.setattr(datasets, "sources", lambda: table)
        monkeypatch.setattr(norms, "_failed_downloads", {})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("TWISTLIB_CACHE", str(tmp_path))
        monkeypatch.delenv("TWISTLIB_DATA", raising=False)
        yield asked
        server.shutdown()


@pytest.mark.needs(norms.KUPERMAN)
def test_a_form_has_its_own_age_or_else_its_lemma_s():
    ages = norms.age_of_acquisition()
    assert [ages[word] for word in ("dog", "mice", "i", "null")] == [2.80, 4.94, 2.79, 11.53]
    assert "none" in ages
    assert all(1 < age <= 25 for age in ages.values())


def test_a_download_is_tried_once(requests):
    for _ in range(2):
        with pytest.raises(MissingData, match=r"AoAKuperman\.csv.*TWISTLIB_DATA"):
            norms.age_of_acquisition()
    assert requests == ["/norms/AoAKuperman.csv"]


def test_without_norms_the_other_families_run_and_the_result_says_so(requests, caplog):
    table = features(["The dog slept.", "Fish swim."])
    missing = table.attrs["missing"]
    assert len(missing) == 26
    assert table[list(missing)].isna().all(axis=None)
    assert list(table.words_per_sentence) == [3, 2]
    assert table.nouns_per_word[0] == 1 / 3
    assert "/norms/SUBTLEXus.csv" in missing["subtlex_films_per_word"]
    assert "aoa_* (10) are NaN" in caplog.text and "subtlex_* (16) are NaN" in caplog.text


def test_other_families_never_ask_for_the_norms(requests):
    assert features("The dog slept.", "pos").attrs == {}
    assert requests == []
