import gzip

import pandas as pd

from twistlib.lister import Reply, ask, write_twisters


def scripted(asked, **faults):
    """A writer that answers with the request's prompt and row, or with a given fault."""

    def writer(requests, save):
        for request in requests:
            asked.append(request)
            name = "_".join(request.id.split("-")[:2])
            save([Reply(request.id, f"Text {name}", "scripted", faults.get(name, "stop"))])

    return writer


def test_only_prompt_a_is_improved_and_the_final_text_is_paraphrased(banks):
    asked = []
    table = write_twisters(banks, scripted(asked))
    assert list(table.draft) == ["Text A_0", "Text B_1", "Text A_2"]
    assert list(table.twister) == ["Text improve_0", "Text B_1", "Text improve_2"]
    assert list(table.dropped) == [""] * 3
    said = [request.messages[-1]["content"] for request in asked]
    assert len(said) == 8
    assert said[0] == (
        "Generate a sensible and grammatical tongue-twister using words from the following list: "
        "pirate, boat, plunder. The output should be a single sentence and be grammatical and "
        "coherent"
    )
    assert said[3].endswith("is grammatical: Text A_0")
    assert said[-1] == 'INPUT = "Text improve_2", OUTPUT = '
    assert asked[-1].messages[0]["role"] == "system"


def test_a_failed_row_names_its_round_and_costs_no_more(banks):
    asked = []
    table = write_twisters(banks, scripted(asked, A_0="content_filter", improve_2="length"))
    assert list(table.dropped) == ["write: refused", "", "improve: cut off"]
    assert len(asked) == 5


def test_a_second_run_asks_only_for_what_has_changed(banks, tmp_path, caplog):
    journal, asked = tmp_path / "answers.jsonl", []
    first = write_twisters(banks, scripted([]), journal)
    assert write_twisters(banks, scripted(asked), journal).equals(first)
    assert not asked
    banks.loc[1, "bank"] = "other, words"
    assert list(write_twisters(banks, journal=journal).dropped) == ["", "unanswered", ""]
    assert "2 replies fit no request" in caplog.text


def test_compressed_replies_are_not_asked_for_again(banks, tmp_path):
    journal, asked = tmp_path / "answers.jsonl", []
    first = write_twisters(banks[:2], scripted([]), journal)
    (tmp_path / "answers.jsonl.gz").write_bytes(gzip.compress(journal.read_bytes()))
    journal.unlink()
    assert write_twisters(banks, scripted(asked), journal)[:2].equals(first)
    assert {request.id.split("-")[1] for request in asked} == {"2"}


def test_prompt_c_names_the_contrast_and_the_audience():
    row = {"topic": "rain", "sounds": "R L", "bank": "rain lane", "audience": "children"}
    asked = []
    table = write_twisters(pd.DataFrame([row | {"prompt": "C"}]), scripted(asked))
    assert table[["twister", "paraphrase"]].iloc[0].tolist() == ["Text C_0", "Text paraphrase_0"]
    for part in "Topic: rain", "rain lane", "R and L", "seven-year-old":
        assert part in asked[0].messages[0]["content"]


def test_one_prompt_for_each_text():
    asked = []
    table = ask("topic", pd.Series(["sea {0}"], [7]), scripted(asked))
    assert table.text.to_dict() == {7: "Text topic_7"}
    assert asked[0].messages[0]["content"] == 'Generate a tongue-twister on the topic of "sea {0}"'
