import csv
import json
from unittest.mock import Mock

from twistlib.cli import main
from twistlib.complexity import extraction, shallow


def test_a_file_gives_a_row_for_each_text(tmp_path, capsys):
    path = tmp_path / "stories.csv"
    path.write_text("id,story\n1,The dog slept.\n2,\n3,NA\n", encoding="utf-8")
    chosen = ["--family", "tree", "--feature", "words_per_sentence", "--format", "jsonl"]
    assert main(["features", "--input", str(path), "--column", "story", *chosen]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [row["words_per_sentence"] for row in rows] == [3, None, 1]
    assert len(rows[0]) == 5


def test_the_catalogue_is_listed(capsys):
    assert main(["features", "--list", "--format", "csv"]) == 0
    rows = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert len(rows) == 160
    assert (rows[3]["feature"], rows[3]["formula"]) == ("words_per_sentence", "words / sentences")


def test_a_wrong_family_is_one_line_of_error(capsys):
    assert main(["features", "Fish", "--family", "syntax"]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert "type_token" in err


def test_an_interrupted_run_goes_on_to_the_same_result(tmp_path, capsys, monkeypatch):
    path = tmp_path / "texts.txt"
    path.write_text("".join(f"Ship {number} sails{' on' * number}.\n" for number in range(12)))
    command = ["features", "--input", str(path), "--family", "shallow", "--format", "csv"]
    monkeypatch.setattr(extraction, "_PART", 300)  # three texts
    assert main(command) == 0
    whole, measured = capsys.readouterr().out, []

    def measure(parse):
        measured.append(int(parse.words[1]))
        if measured == list(range(8)):
            raise KeyboardInterrupt
        return shallow.measure(parse)

    # A plain function would count as an edit, after which no earlier part is used.
    monkeypatch.setitem(extraction._MEASURES, "shallow", Mock(side_effect=measure))
    assert main(command) == 130
    capsys.readouterr()
    assert main(command) == 0
    assert capsys.readouterr().out == whole
    assert measured == [*range(8), *range(6, 12)]
