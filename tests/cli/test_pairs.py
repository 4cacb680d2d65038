import io

import pandas as pd

from twistlib.cli import main


def test_writing_prompts_becomes_a_table_that_uctg_reads(tmp_path, capsys):
    prompts = ["[ WP ] " + "go " * length + "." for length in (29, 30, 31)]
    (tmp_path / "valid.wp_source").write_text("\n".join(prompts))
    (tmp_path / "valid.wp_target").write_text(("We ran . <newline> " * 50 + "\n") * 3)
    options = ["--input", str(tmp_path / "valid.wp_source"), "--min-words", "100"]
    assert main(["pairs", *options, "--max-words", "100", "--format", "csv"]) == 0
    output, notes = capsys.readouterr()
    table = pd.read_csv(io.StringIO(output))
    assert list(table.prompt.str.count("go")) == [30, 31]
    assert table.continuation[0] == "\n".join(["We ran."] * 50)
    assert "kept 2 of 3 rows" in notes

    (tmp_path / "pairs.csv").write_text(output)
    assert main(["uctg", "--input", str(tmp_path / "pairs.csv"), "--family", "formula"]) == 0


def test_keeping_nothing_leaves_the_header(tmp_path, capsys):
    (tmp_path / "pairs.csv").write_text("prompt,continuation\nToo short.,So is this.\n")
    assert main(["pairs", "--input", str(tmp_path / "pairs.csv"), "--format", "csv"]) == 0
    assert capsys.readouterr().out.split() == ["prompt,continuation"]
