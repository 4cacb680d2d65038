from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from twistlib import InputError
from twistlib.batch.planning import plan

CHAPTERS = Path(__file__).parents[2] / "notebooks"
PARAMETERS = """
profile: str = "cpu"
topic: str = "sea"
topics: list[str] = []
seed: int = 0
learning_rate: float = 0.1
lora: bool = False
model: str = ""
output: str = ""
api_key: str = ""
key_variable: str = ""
"""
KEY = "sk-" + "x1" * 12


@pytest.fixture
def given(write_notebook):
    """The parameters of each run of a grid, which is a file's name and text, or Python."""

    def runs(grid, text=None, parameters=PARAMETERS):
        if text is not None:
            Path(grid).write_text(text, encoding="utf-8")
        notebook = write_notebook("study", parameters, "notebook.start()")
        return [run.given for run in plan(notebook, grid)]

    return runs


@pytest.mark.parametrize(
    ("grid", "text"),
    [
        ("grid.yaml", "topic: [no, 007]\nseed: 1\nlearning_rate: 1e-4\nlora: yes\nmodel:"),
        ("grid.yml", "- &a {topic: 'no', seed: 1, learning_rate: 0.0001, lora: true}\n"
                     "- {<<: *a, topic: '007'}"),
        ("grid.json", '\ufeff{\t"topic": ["no", "007"], "seed": [1, 1.0], "learning_rate": 1e-4, '
                      '"lora": true}'),
        ("grid.csv", "My runs\n\nTopic;Seed;Learning rate;LoRA\r\nno;1;1E-04;TRUE\r\n;;;\r\n"
                     "007;1.0;0.0001;1\r\n"),
        ("grid.tsv", "topic\tseed\tlearning_rate\tlora\tmodel\nno\t1E+00\t1e-4\ttrue\t\n"
                     "007\t1\t1e-4\ttrue\t\n"),
        ({"topic": ("no", "007"), "seed": np.arange(1, 2), "learning_rate": 1e-4, "lora": True},
         None),
    ],
)  # fmt: skip
def test_every_form_of_grid_gives_the_same_runs(given, grid, text):
    same = {"seed": 1, "learning_rate": 0.0001, "lora": True}
    assert repr(given(grid, text)) == repr([{"topic": "no"} | same, {"topic": "007"} | same])


def test_a_sheet_or_a_frame_has_a_row_a_run_and_an_empty_cell_is_the_default(given):
    table = pd.DataFrame({"topic": ["NA", None], "seed": [None, 2], "topics": ['["a, b"]', "c"]})
    table.to_excel("grid.xlsx", index=False, startrow=2)
    expected = [{"topic": "NA", "topics": ["a, b"]}, {"seed": 2, "topics": ["c"]}]
    assert given("grid.xlsx") == given(table) == expected


def test_values_are_combined_in_order(given):
    runs = given({"topic": ["a", "b"], "seed": range(2)})
    assert [tuple(run.values()) for run in runs] == [("a", 0), ("a", 1), ("b", 0), ("b", 1)]


def test_a_list_parameter_varies_by_a_list_of_lists(given):
    assert given({"topics": ["a", "b"]}) == [{"topics": ["a", "b"]}]
    assert given({"topics": [["a"], []]}) == [{"topics": ["a"]}, {"topics": []}]


def test_without_annotations_the_defaults_give_the_types(given):
    parameters = "rate = 1\nname = 'a'\nsizes = [1]\nlimit = None\nother = None"
    text = "rate: 0.5\nname: 12\nsizes: [2, 3]\nlimit: 4\nother: '5'"
    expected = {"rate": 0.5, "name": "12", "sizes": [2, 3], "limit": 4, "other": "5"}
    assert given("grid.yaml", text, parameters) == [expected]


def test_a_literal_type_lists_the_choices(given):
    with pytest.raises(InputError, match="'a', 'b'"):
        given({"way": "c"}, parameters="way: Literal['a', 'b'] = 'a'")


def test_a_notebook_takes_only_the_parameters_that_it_declares(write_notebook, caplog):
    notebooks = write_notebook("a", "x = 0\ny = 0"), write_notebook("b", "x = 0")
    runs = plan(notebooks, {"x": 1, "y": [1, 2]})
    assert [run.given for run in runs] == [{"x": 1, "y": 1}, {"x": 1, "y": 2}, {"x": 1}]
    assert "b runs without y" in caplog.text


@pytest.mark.parametrize(
    ("grid", "text", "message"),
    [
        ("grid.yaml", "topik: a\nseed: [1, 2.5]", "unknown parameter 'topik'.*seed must be int"),
        ("grid.csv", "topik,seed\na,1", "unknown parameter 'topik'"),
        ("grid.csv", "topik,sead\na,1", "'topik'.*'sead'"),
        ("grid.csv", "topic,seed\na,1\nb,2,3", "line 3 has 3 cells"),
        ("grid.csv", "topic,seed\n", "holds no"),
        ("grid.csv", "", "it is empty"),
        ("grid.yaml", "profile: [smoke, papre]", "unknown profile 'papre'"),
        ("grid.csv", "topic;seed\na;1.000", "write 1.000 without a point"),
        ("grid.yaml", "lora: maybe", "lora must be bool"),
        ("grid.yaml", "seed: []", "seed has no values"),
        ("grid.yaml", "seed: 1\nseed: 2", "'seed' is given twice"),
        ("grid.json", '{"seed": 1, "seed": 2}', "'seed' is given twice"),
        ("grid.json", '{"seed": true}', "seed must be int"),
        ("grid.json", '{"seed": [1,]}', "line 1"),
        ("grid.yaml", "seed: 1\ntopic: [a", "line 2"),
        ("grid.yaml", "", "a grid gives each parameter its values"),
        ("grid.yaml", "model: ./absent", "no such file or folder: ./absent"),
        ("grid.yaml", "seed: [1, 2]\noutput: out", "2 runs would write to the output out"),
        ("grid.xlsx", "seed", "cannot read grid.xlsx"),
        ("grid.ini", "seed = 1", "save it as .yaml"),
        ("absent.yaml", None, "no such file"),
        (dict.fromkeys(["seed", "learning_rate"], range(10**4)), None, "100,000,000 runs"),
    ],
)
def test_a_wrong_grid_is_refused_with_its_cause(given, grid, text, message):
    with pytest.raises(InputError, match=message):
        given(grid, text)


@pytest.mark.parametrize(
    "text",
    [
        "api_key: swordfish9",
        "topic: swordfish-of-the-environment",
        "key_variable: gsk_swordfish",
        "model: https://me:swordfish@127.0.0.1/v1",
        f"seed: {KEY}swordfish",
        f"{KEY}swordfish: 1",
        "api_key: [swordfish",
    ],
)
def test_a_key_is_refused_without_being_repeated(given, monkeypatch, text):
    monkeypatch.setenv("SOME_TOKEN", "swordfish-of-the-environment")
    with pytest.raises(InputError) as refusal:
        given("grid.yaml", text)
    assert "swordfish" not in str(refusal.value)


@pytest.mark.parametrize(
    ("chapter", "grid", "message"),
    [
        ("pacd", {"sounds": "B Q"}, "'Q'"),
        ("pacd", {"model": "gpt2, distilgpt2"}, "write several as"),
        ("pacd_results", {"rows": -1}, "rows must be a whole number of at least 0"),
        ("uctg_own_file", {"protocol": "papre"}, "unknown protocol"),
        ("uctg_own_file", {"family": "syntax"}, "unknown family"),
        ("uctg_own_file", {"feature": "smug"}, "unknown feature"),
        ("uctg_own_file", {"alpha": 5}, "between 0 and 1"),
        ("uctg_own_file", {"input": "absent.csv"}, "no such file"),
        ("uctg_own_file", {"input": "pairs.csv"}, "no column is named 'continuation'"),
        ("rating_kit", {"form": "x"}, "unknown form"),
        ("training", {"task": "x"}, "unknown task"),
        ("lister_build", {"writer": "x"}, "unknown writer"),
    ],
)
def test_a_chapter_s_own_choices_are_checked(chapter, grid, message):
    Path("pairs.csv").write_text("prompt,story\na,b\n")
    with pytest.raises(InputError, match=message):
        plan(CHAPTERS / f"{chapter}.ipynb", grid)


def test_every_chapter_can_be_planned():
    chapters = sorted(CHAPTERS.glob("*.ipynb"))
    runs = plan(chapters, {"profile": ["smoke", "paper"]})
    assert len(runs) == 2 * len(chapters)


@pytest.mark.parametrize("text", [None, "", "[]", '{"cells": 1}'])
def test_a_missing_or_damaged_notebook_is_named(text):
    if text is not None:
        Path("bad.ipynb").write_text(text)
    with pytest.raises(InputError, match=r"bad\.ipynb"):
        plan("bad.ipynb", None)
