import io
import subprocess
import sys
import threading

import pandas as pd
import pytest
from filelock import FileLock

from twistlib import InputError, corpora
from twistlib.errors import MissingData
from twistlib.lister import BatchWriter, LocalWriter, Reply, adopt, build, read_run, read_twisters

pytestmark = pytest.mark.slow

TWISTERS = [
    "Peter put the big pig back in the pen.",
    "Many men need more money now.",
    "=Two dogs took turns to dig today.",
    "Peter put the big pig back in a pan.",
]


def recite(requests, save):
    for request in requests:
        prompt, row, _ = request.id.split("-")
        text = "It is plain." if prompt == "paraphrase" else TWISTERS[int(row)]
        save([Reply(request.id, text)])


def test_a_run_is_saved_and_enlarged_without_asking_again(tmp_path):
    small, asked = build(tmp_path, 2, recite, test="none"), []

    def watched(requests, save):
        asked.extend(int(request.id.split("-")[1]) for request in requests)
        recite(requests, save)

    table = build(tmp_path, 4, watched, test="none", validation=1)
    assert set(asked) == {2, 3}
    assert list(table.bank[:2]) == list(small.bank)
    saved = pd.read_csv(tmp_path / "twisters.csv", index_col="id")
    assert list(saved.twister) == [*TWISTERS[:2], "'" + TWISTERS[2]]  # no spreadsheet formula
    assert sorted(saved.split) == ["train", "train", "validation"]
    assert saved.paraphrase_ipa[0] == "ɪt ɪz pleɪn"
    dropped = pd.read_csv(tmp_path / "dropped.csv")
    assert dropped[["id", "dropped", "like"]].to_numpy().tolist() == [[3, "near-duplicate", 0]]
    assert build(tmp_path, writer=recite, test="none", validation=1).equals(table)


def test_a_batch_run_waits_unless_told_to_finish(tmp_path):
    writer = BatchWriter(tmp_path / "requests.jsonl", model="m")
    assert "split" not in build(tmp_path, 2, writer, test="none")
    assert not (tmp_path / "twisters.csv").exists()
    table = build(tmp_path, 2, writer, test="none", drop_unanswered=True)
    assert list(table.dropped) == ["unanswered"] * 2
    assert pd.read_csv(tmp_path / "twisters.csv").empty


def test_own_topics_may_be_added_to_but_not_changed(tmp_path):
    build(tmp_path, writer=recite, topics=["NA"], test="none")
    table = build(tmp_path, writer=recite, topics=["NA", "007"], test="none")
    assert list(table.topic) == ["NA", "007"]
    with pytest.raises(InputError, match="holds other topics"):
        build(tmp_path, writer=recite, topics=["sea"], test="none")


def test_a_folder_in_other_use_is_refused(tmp_path):
    build(tmp_path / "run", 1, recite, test="none")
    with pytest.raises(InputError, match="use that seed"):
        build(tmp_path / "run", 1, recite, seed=1, test="none")
    with FileLock(tmp_path / "run/.lock"), pytest.raises(InputError, match="another run"):
        build(tmp_path / "run", 1, recite, test="none")
    with pytest.raises(InputError, match="would be overwritten"):
        adopt(tmp_path / "run/twisters.csv", tmp_path / "run", test="none")
    (tmp_path / "twisters.csv").write_text("topic,twister\nsea,Six ships sail.")
    with pytest.raises(InputError, match="was built there"):
        adopt(tmp_path / "twisters.csv", tmp_path / "run", test="none")
    with pytest.raises(InputError, match="of its own"):
        build(tmp_path, 1, recite, test="none")


def own_set(path, *twisters):
    rows = {"topic": [f"topic {n}" for n in range(len(twisters))], "twister": twisters}
    pd.DataFrame(rows).to_csv(path, index=False)
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.csv")}


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_loaded_set_is_never_replaced(tmp_path, has_manifest):
    run, first = tmp_path / "run", own_set(tmp_path / "a.csv", "Six ships sail.", "Toy boat.")
    table = adopt(first, run, test="none")
    if not has_manifest:
        (run / ".twistlib.lister.json").unlink()
    before = contents(run)
    with pytest.raises(InputError, match="already holds another set"):
        adopt(own_set(tmp_path / "b.csv", "Red lorry."), run, test="none")
    with pytest.raises(InputError, match="already holds another set"):
        adopt(first, run, test="none", validation=1)
    with pytest.raises(InputError, match="was loaded there"):
        build(run, 1, recite, test="none")
    assert adopt(first, run, test="none").equals(table)  # the same set again loses nothing
    assert contents(run) == before


def test_an_edited_set_and_a_runs_own_inputs_are_left_alone(tmp_path):
    build(tmp_path, 2, recite, prompt="twins", test="none")
    twisters, requests = tmp_path / "twisters.csv", tmp_path / "requests.jsonl"
    with pytest.raises(InputError, match="would be overwritten"):
        build(tmp_path, 2, recite, test=twisters)
    requests.write_bytes((tmp_path / "answers.jsonl").read_bytes())
    with pytest.raises(InputError, match="would be overwritten"):
        build(tmp_path, 2, BatchWriter(tmp_path / "new.jsonl", requests), test="none")
    twisters.write_text(twisters.read_text("utf-8").replace("Peter", "Petra"), "utf-8")
    with pytest.raises(InputError, match="has been edited since"):
        build(tmp_path, 3, recite, test="none")
    assert "Petra" in twisters.read_text("utf-8")


def test_prompt_c_runs_through_its_own_stages(tmp_path):
    asked = []

    def watched(requests, save):
        asked.extend(requests)
        recite(requests, save)

    topics = ["pig pen", "money", "digging", "pans"]
    build(tmp_path, None, watched, topics=topics[:1], prompt="twins", test="none", split=False)
    table = build(tmp_path, None, watched, topics=topics, test="none", split=False)
    assert [request.id.split("-")[0] for request in asked[:2]] == ["C", "paraphrase"]
    assert f"Topic: pig pen\nSets of near twins: {table.bank[0]}" in asked[0].messages[0]["content"]
    assert list(table.dropped) == ["", "", "", "near-duplicate"]
    assert {"perplexity", "iped", "split"}.isdisjoint(table)
    saved = read_run(tmp_path)
    assert saved[["dropped", "like", "prompt"]].equals(table[["dropped", "like", "prompt"]])
    assert list(saved.focus[:3]) == list(table.focus[:3])
    with pytest.raises(InputError, match="with the prompt twins"):
        build(tmp_path, writer=recite, prompt="paper", test="none")


def test_a_run_needs_no_copy_of_twistlist(tmp_path, monkeypatch, caplog):
    def absent(name):
        raise MissingData(f"{name} could not be downloaded")

    monkeypatch.setattr(corpora, "fetch", absent)
    assert list(build(tmp_path, 2, recite).dropped) == ["", ""]
    assert "not be checked for overlap with TwistList" in caplog.text


@pytest.mark.needs(*corpora.TWISTLIST)
def test_a_loaded_set_loses_the_twistlist_rows_in_it(tmp_path):
    twisters = [corpora.twistlist().twister[5], "Quick quokkas gawk at gaudy kayaks.", ""]
    theirs = pd.DataFrame({"TT ID": 1, "Topic": ["a b", "c d", "e f"], "tongue-twister": twisters})
    theirs.to_csv(path := tmp_path / "theirs.tsv", sep="\t", index=False)
    table = adopt(path, tmp_path / "run", ["Topic", "tongue-twister"])
    assert list(table.dropped) == ["near a test twister", "", "empty"]
    assert list(read_twisters(tmp_path / "run/twisters.csv")) == ["topic", "twister"]
    with pytest.raises(InputError, match="no column is named 'twister'"):
        read_twisters(path)


def test_a_piped_set_needs_no_paraphrases(monkeypatch):
    piped = io.BytesIO(b"topic,twister\nsea,Six ships sail.\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert read_twisters("-").to_dict("list") == {"topic": ["sea"], "twister": ["Six ships sail."]}


def test_the_command_saves_the_reply_under_way_when_it_is_terminated(server, completion, tmp_path):
    build(
        tmp_path, 1, BatchWriter(tmp_path / "requests.jsonl", model="m"), test="none"
    )  # makes the bank
    asked, stopped = threading.Event(), threading.Event()

    def respond(text):
        asked.set()
        stopped.wait(120)
        return 200, completion("Six ships sail.")

    server.respond = respond
    options = ["--output", tmp_path, "--base-url", server.url, "--model", "mock", "--test", "none"]
    with subprocess.Popen([sys.executable, "-m", "twistlib", "lister", *options]) as process:
        assert asked.wait(120)
        process.terminate()
        stopped.set()
    assert process.returncode == 130
    assert (tmp_path / "answers.jsonl").read_text().count("Six ships sail.") == len(server.asked)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe", b"id,topic,sounds,bank,prompt\n0,sea,S SH,se"]
)
def test_damaged_banks_are_named(tmp_path, content):
    (tmp_path / "run.json").write_text('{"seed": 0}')
    (tmp_path / "banks.csv").write_bytes(content)
    with pytest.raises(InputError, match=r"banks\.csv is damaged"):
        build(tmp_path, 1, recite, test="none")


def test_the_replies_of_a_model_do_not_pass_for_those_of_its_retrained_self(tmp_path):
    class Reciter(LocalWriter):
        __call__ = staticmethod(recite)

    (model := tmp_path / "model").mkdir()
    (model / "weights").write_text("1")
    for _ in range(2):
        build(tmp_path / "run", 1, Reciter(str(model)), test="none")
    (model / "weights").write_text("2")
    with pytest.raises(InputError, match="model has changed since it wrote in"):
        build(tmp_path / "run", 1, Reciter(str(model)), test="none")
