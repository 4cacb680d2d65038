import io
import os
import sys

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from twistlib import InputError
from twistlib.tables import read_columns, read_text_table, read_texts, stream_texts

TEXTS = ["She sells, sea shells.", "NA", "null", "007", '"Stop!" she said; twice', "a\nb", "=café"]
SAVERS = {
    "csv": lambda table, path: table.to_csv(path),
    "CSV": lambda table, path: table.to_csv(path, sep=";", index=False, encoding="utf-8-sig"),
    "tab": lambda table, path: table.to_csv(path, sep="|", index=False, lineterminator="\r\n"),
    "tsv": lambda table, path: table.to_csv(path, sep="\t", index=False),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "parquet": lambda table, path: table.to_parquet(path),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="texts.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook(write_only=True)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "texts.xlsx")
        return tmp_path / "texts.xlsx"

    return save


@pytest.mark.parametrize("suffix", SAVERS)
def test_every_format_keeps_texts_as_written(suffix, tmp_path):
    path = tmp_path / f"texts.{suffix}"
    SAVERS[suffix](pd.DataFrame({"id": range(8), " Story ": [*TEXTS, None]}), path)
    table = read_columns(path, ["story", "ID"])
    assert table.to_dict("list") == {"story": [*TEXTS, ""], "ID": list("01234567")}
    assert list(stream_texts(path, "story")) == [*TEXTS, ""]
    with pytest.raises(InputError, match=r"no column is named 'text'; its columns are 'id', .*Sto"):
        read_columns(path, ["text"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text(",;|\t\"'\n aé", max_size=8).map("x{}x".format), min_size=1, max_size=5),
    st.sampled_from(",;|\t"),
    st.booleans(),
)
def test_whatever_pandas_writes_is_read_back(tmp_path, texts, separator, index):
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "texts.csv", sep=separator, index=index)
    assert read_texts(tmp_path / "texts.csv") == texts


@pytest.mark.parametrize(
    "content",
    [
        "My twisters\nExported on,Monday\n\nid,text\n1,a b\n2,c\n",
        "Text,\nid,text\n1,a b\n2,c\n",
        "sep=;\nid;text\n1;a b\n2;c",
        "\n\nid,text\n1,a b\n2,c\n,\n   \n\n",
        'id , TEXT \n1, "a b"\n2, c \n',
        "id,text\r1,a b\r2,c\r",
        "id,text\n1,a b,\n2,c,\n",
        "id,text,\n1,a b\n2,c\n",
        "id,id,text\n1,1,a\u00a0b\n2,2,\x1b[32mc\x1b[0m\x00\n",
        "Text,text\n1,a b\n2,c\n",
        "Sentences\na b\nc\n\n",
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(saved, content):
    assert read_texts(saved(content)) == ["a b", "c"]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        (
            "a.csv",
            "text\nRed, yellow; blue\nOne, two, three",
            ["Red, yellow; blue", "One, two, three"],
        ),
        ("a.csv", 'text\n"Red, yellow"\n""\ntext\n', ["Red, yellow", "", "text"]),
        ("a.csv", 'text\n"Stop!" she said\n', ['"Stop!" she said']),
        ("a.tsv", 'id\ttext\n1\t"Stop!" she said, twice\n', ['"Stop!" she said, twice']),
        ("a.txt", '\ufefftext\r\n\r\n"a, b"\r\nNA', ["text", "", '"a, b"', "NA"]),
        ("a.jsonl", '{"id": 1}\n\n{"id": 2, "text": 1.50}\n{"text": null}', ["", "1.50", ""]),
        ("a.jsonl", '{"line": "a"}', ["a"]),
        ("a.csv", "id,text\n1," + "long " * 40_000 + "end", ["long " * 40_000 + "end"]),
    ],
    ids=range(8),
)
def test_separators_and_quotes_inside_texts(saved, name, content, texts):
    assert read_texts(saved(content, name)) == texts


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\n1,Red, yellow\n", "line 2 has 3 cells but the header has 2"),
        ("a.csv", "text,note\na,\nRed, yellow,\n", "line 3 has 3 cells but the rows above have 2"),
        ("a.csv", "id,text\n1,two\nlines\n", "line 3 has 1 cell"),
        ("a.csv", 'id,text\n1,"open\n2,b\n', "line 2 has a stray or unclosed quotation mark"),
        ("a.tsv", 'id\ttext\n1\t"open\n2\tb\n', "line 2 has a stray or unclosed quotation mark"),
        ("a.csv", "text,text\na,b\n", "2 columns are named 'text'"),
        ("a.csv", "Title\nkind;body\nprose;a, b\n", "its columns are 'kind', 'body'"),
        ("a.csv", "kind,body\ntext,a\ntext,b\n", "its columns are 'kind', 'body'"),
        ("a.csv", "sea shells\nred lorry\n", "save texts without a header as .txt"),
        ("a.csv", "text\ncafé\n".encode("cp1252"), "not UTF-8"),
        ("a.csv", "text\na\n".encode("utf-16"), "not UTF-8"),
        ("a.txt", "a\nb\n".encode("utf-16-le"), "not UTF-8"),
        ("a.csv", "", "it is empty"),
        ("a.csv", "id,text\n", "it holds no texts"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "line 2 is not one whole JSON object"),
        ("a.jsonl", '{"text": ["a"]}', "line 1 holds ['a'], which is not a text"),
        ("a.jsonl", '{"text": "a"}\n{"Text": "b"}', "line 2 has the key 'Text'"),
        ("a.jsonl", '[{"text": "a"}, {"text": "b"}]', "line 1 starts a JSON array"),
        ("a.json", '[\n  {"text": "a"}\n]', "line 1 starts a JSON array"),
        ("a.parquet", "text\na\n", "not a Parquet file"),
        ("a.xlsx", "text\na\n", "not an xlsx file"),
        ("a.docx", "text", "save it as .csv"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(saved, name, content, cause):
    with pytest.raises(InputError) as refusal:
        stream_texts(saved(content, name))  # before the first text is asked for
    assert name in str(refusal.value)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text\na\n\nb\n\n"),
        ("a.csv", "id,text\n1,a\n,\n2,b\n"),
        ("a.csv", "id,text\r\n1,a\r\n\r\n2,b\r\n"),
        ("a.csv", "id,text\n1,a\nid,text\n2,b\n"),
        ("a.csv", "id,text\n1,a\n2,#DIV/0!\n3,b\n"),
        ("a.txt", "a\n  \nb\n"),
    ],
)
def test_a_row_without_a_text_keeps_its_place(saved, name, content):
    assert read_texts(saved(content, name)) == ["a", "", "b"]


def test_a_sheets_blank_rows_and_errors_are_empty_and_reported(workbook, caplog):
    path = workbook(data=[["text"], ["#N/A"], [], ["#NAME?"], ["#1 fan"]])
    assert read_texts(path) == ["", "", "", "#1 fan"]
    assert "such as #N/A is read as an empty cell in 2 of the 4 rows" in caplog.text


@pytest.mark.parametrize("first", ["text, like speech, has rhythm.", "id,text", '{"text": "a"}'])
def test_a_txt_file_is_a_text_a_line_whatever_its_first(saved, first):
    assert read_texts(saved(f"{first}\n1,Red\n", "a.txt")) == [first, "1,Red"]


def test_a_txt_file_is_a_table_when_a_column_is_named(saved):
    assert read_texts(saved("id,text\n1,Red\n", "a.txt"), "text") == ["Red"]


def test_piped_prose_is_no_header(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"text, like speech\na, b\n")))
    assert read_texts("-") == ["text, like speech", "a, b"]


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        read_texts(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a directory"):
        read_texts(tmp_path)


def test_the_default_column_comes_before_text(saved):
    path = saved("text,topic\nShe sells,sea\n")
    assert read_texts(path) == ["She sells"]
    assert read_texts(path, default="topic") == ["sea"]


def test_rows_left_out_or_empty_are_reported_once(saved, caplog):
    path = saved("Title\nid,text\n1,a\n2,\n")
    assert list(stream_texts(path)) == ["a", ""]
    assert caplog.messages == [
        "left out 1 row above the header",
        f"no text in 1 of the 2 rows of {path}",
    ]


def test_the_sheet_with_the_columns_is_found(workbook):
    path = workbook(notes=[["Read me"]], data=[["Title"], [], [None, "id", "text"], [None, 1, 7]])
    assert read_columns(path, ["text", "id"]).to_numpy().tolist() == [["7", "1"]]


def test_a_second_sheet_with_the_columns_is_reported(workbook, caplog):
    assert read_texts(workbook(one=[["text"], ["a"]], two=[["text"], ["b"]])) == ["a"]
    assert "reading only 'one'" in caplog.text


@pytest.mark.parametrize(
    ("content", "column"),
    [
        (b"a, b\n", None),
        (b'id,line\n1,"a, b"\n', "line"),
        (b'id,text\n1,"a, b"\n', None),
        (b'{"text": "a, b"}\n', None),
    ],
)
def test_standard_input_holds_lines_or_a_table(monkeypatch, content, column):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert list(stream_texts("-", column)) == ["a, b"]


def test_a_pipe_is_read_once():
    reader, writer = os.pipe()
    os.write(writer, b"a\nb\n")
    os.close(writer)
    assert list(stream_texts(f"/dev/fd/{reader}")) == ["a", "b"]
    os.close(reader)


@pytest.mark.parametrize("suffix", SAVERS)
def test_an_optional_column_is_read_where_there_is_one(tmp_path, suffix):
    table = pd.DataFrame({"Split": ["test", ""], "text": ["Fish", "Chips"]})
    SAVERS[suffix](table, path := tmp_path / f"texts.{suffix}")
    both = {"text": ["Fish", "Chips"], "split": ["test", ""]}
    assert read_columns(path, "text", optional="split").to_dict("list") == both
    assert read_text_table(path, None, optional="split").to_dict("list") == both
    assert read_columns(path, "text", optional="rank").to_dict("list") == {"text": both["text"]}


def test_a_list_has_no_optional_column_and_a_table_may_not_have_two(saved):
    lines = read_text_table(saved("split\nFish, chips\n", "texts.txt"), None, optional="split")
    assert lines.to_dict("list") == {"text": ["split", "Fish, chips"]}
    with pytest.raises(InputError, match="2 columns are named 'split'"):
        read_columns(saved("text,split,split\nFish,test,train\n"), "text", optional="split")
