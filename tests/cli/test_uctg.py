import io
import json

import pandas as pd
import pytest

from twistlib import uctg
from twistlib.cli import main
from twistlib.datasets import PROJECT_DATA

EXAMPLE = PROJECT_DATA / "examples/uctg-example.csv"

WRITERS = {
    "csv": lambda table, path: table.to_csv(path, index=False),
    "tsv": lambda table, path: table.to_csv(path, index=False, sep="\t"),
    "jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
    "parquet": lambda table, path: table.to_parquet(path),
    "xlsx": lambda table, path: table.to_excel(path, index=False),
}


def run(file, *options):
    return main(["uctg", "--input", str(file), "--family", "formula", *map(str, options)])


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_gives_the_functions_result(kind, tmp_path, capsys):
    table = pd.read_csv(EXAMPLE)
    table.loc[:2, "plain"] = ["NA", "null", None]
    WRITERS[kind](table, path := tmp_path / f"texts.{kind}")
    assert run(path, "--continuation", "plain", "ornate", "--words", 20, "--format", "csv") == 0
    output, notes = capsys.readouterr()
    expected = uctg(table.prompt, table[["plain", "ornate"]], families="formula", words=20)
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(output)), expected, check_dtype=False)
    assert (expected.n[0], expected["empty"][0]) == (23, 1)
    assert "'plain': 1 of 24 rows are left out" in notes


def test_a_table_summarises_by_family(capsys):
    run(EXAMPLE, "--continuation", "ornate")
    header, row = map(str.split, capsys.readouterr().out.splitlines())
    assert header[:4] == ["system", "family", "features", "different"]
    assert row[:4] == ["ornate", "formula", "6", "6"]


def test_by_system_under_the_papers_protocol(capsys):
    run(
        EXAMPLE,
        "--continuation",
        "ornate",
        "--protocol",
        "paper",
        "--by",
        "system",
        "--format",
        "jsonl",
    )
    assert json.loads(capsys.readouterr().out)["different"] == 6


def test_the_report_keeps_a_systems_name_as_text(tmp_path):
    name = r"=1+$\bad{$"
    pd.read_csv(EXAMPLE).rename(columns={"ornate": name}).to_csv(path := tmp_path / "in.csv")
    assert run(path, "--continuation", name, "--output", folder := tmp_path / "new/report") == 0
    for table, rows in (("summary", 1), ("results", 6)):
        assert list(pd.read_csv(folder / f"{table}.csv").system) == [f"'{name}"] * rows
        assert (folder / f"{table}.tex").read_text().count(r"=1+\$\textbackslash{}bad\{\$") == rows
    for plot in ("verdicts", "effects"):
        assert (folder / f"{plot}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--continuation", "plane"], ["plane", "prompt", "plain", "ornate"]),
        (["--continuation", "plain", "--margin", "-1"], ["margin"]),
        (["--continuation", "plain", "--output", EXAMPLE / "report"], ["report"]),
    ],
)
def test_bad_input_gets_one_line(options, named, capsys):
    assert run(EXAMPLE, *options) == 1
    output, error = capsys.readouterr()
    assert (output, error.count("\n")) == ("", 1)
    assert all(word in error for word in named)


@pytest.mark.parametrize("name", ["results.csv", "summary.csv"])
@pytest.mark.parametrize("is_input", [True, False])
def test_a_report_replaces_no_file_of_the_users(name, is_input, tmp_path, capsys):
    (path := tmp_path / name).write_bytes(EXAMPLE.read_bytes())
    assert run(path if is_input else EXAMPLE, "--continuation", "plain", "--output", tmp_path) == 1
    assert str(path) in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == EXAMPLE.read_bytes()


def test_a_report_without_a_manifest_is_replaced(tmp_path):
    assert run(EXAMPLE, "--continuation", "plain", "--output", tmp_path) == 0
    (tmp_path / ".twistlib.uctg.json").unlink()
    assert run(EXAMPLE, "--continuation", "ornate", "--output", tmp_path) == 0
    assert set(pd.read_csv(tmp_path / "results.csv").system) == {"ornate"}
