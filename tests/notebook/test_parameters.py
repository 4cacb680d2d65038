import json

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from twistlib import InputError, notebook
from twistlib.notebook.parameters import PROFILES, convert
from twistlib.results import step

PARAMETERS = """
profile: str = "cpu"
topic: str = "sea"
topics: list[str] = []
use_lora: bool = True
rows: int = 0
"""


@pytest.fixture
def papermill(python, tmp_path):
    """Run a small notebook from another folder. It saves its parameters in the current one."""
    cells = [
        new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}),
        new_code_cell("import json, pathlib\nfrom twistlib import notebook\nnotebook.start()"),
        new_code_cell(
            "pathlib.Path('seen').write_text(json.dumps([topic, topics, use_lora, rows]))"
        ),
        new_code_cell("notebook.finding('The topic is the sea.', topic == 'sea')"),
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (tmp_path / "elsewhere").mkdir()
    nbformat.write(new_notebook(cells=cells, metadata=metadata), tmp_path / "elsewhere/in.ipynb")
    return lambda *options: python("-m", "papermill", "elsewhere/in.ipynb", "out.ipynb", *options)


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    for module in "twistlib.notebook.parameters", "twistlib.notebook.showing":
        monkeypatch.setattr(f"{module}.display", lambda output: outputs.append(output.data))
    return outputs


@pytest.mark.slow
def test_parameters_arrive_with_their_declared_types(papermill, tmp_path):
    options = ["-p", "use_lora", "false", "-p", "topics", '["sea","sun"]', "-r", "topic", "nan"]
    assert papermill(*options, "-r", "rows", "3", "--inject-paths").returncode == 0
    assert json.loads((tmp_path / "seen").read_text()) == ["nan", ["sea", "sun"], False, 3]


@pytest.mark.slow
def test_findings_are_for_the_default_run_alone(papermill, tmp_path):
    def shown_with(topic):
        assert papermill("-p", "topic", topic).returncode == 0
        cells = nbformat.read(tmp_path / "out.ipynb", 4).cells
        return " ".join(
            out.data.get("text/markdown", "") for cell in cells for out in cell.outputs
        ).strip()

    assert shown_with("sea") == "The topic is the sea."
    other = shown_with("sun")
    assert "has its own `topic`" in other and "The topic is" not in other


def test_a_finding_that_fails_or_a_stale_summary_warns_which_fails_the_build(shown):
    with pytest.warns(UserWarning, match="no longer holds: Two is odd"):
        notebook.finding("Two is odd.", 2 % 2)
    assert not shown
    with pytest.warns(UserWarning, match=r"unheard-of\.csv is out of date"):
        notebook.publish("unheard-of", pd.DataFrame({"a": [1]}))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("topik", "sun", "unknown parameter 'topik'; choose from profile, topic"),
        ("topic", "nan", "parameter topic must be str, not nan; pass text with -r"),
        ("profile", "smok", "unknown profile 'smok'"),
    ],
)
@pytest.mark.slow
def test_a_wrong_parameter_stops_the_run_and_is_named(papermill, tmp_path, name, value, message):
    run = papermill("-p", name, value)
    assert run.returncode
    assert message in run.stderr
    assert not (tmp_path / "seen").exists()


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("sea,sun", list[str]),
        ("[1]", list[str]),
        ("maybe", bool),
        (7, str),
        (None, str),
        (2.5, int),
        (True, int),
        (True, float),
    ],
)
def test_a_value_of_another_type_is_refused(value, kind):
    with pytest.raises(InputError, match="parameter size must be"):
        convert("size", value, kind)


def test_a_whole_number_becomes_a_float_so_that_its_key_is_the_same():
    assert repr(convert("temperature", 1, float)) == "1.0"


def test_a_profile_picks_its_value():
    picked = [notebook.by_profile(name, smoke=1, cpu=2, paper=3) for name in PROFILES]
    assert picked == [1, 2, 3]


def test_a_table_is_shown_whole_and_its_text_stays_text(shown):
    long = "<i>" + "shell " * 100
    table = pd.DataFrame({"<i>": [long], "x": [float("nan")]}, pd.Index(["<i>"], name="<i>"))
    notebook.show(table, caption="<i>")
    assert "<i>" not in shown[0]
    assert "shell " * 100 in shown[0]
    assert ">–<" in shown[0]


def test_a_page_says_which_results_it_computed(shown):
    notebook.show_sources()
    step()(lambda: pd.DataFrame({"a": [1]}))()
    notebook.show_sources()
    assert "Everything on this page was computed" in shown[0]
    assert "1 computed in this run" in shown[1]


def test_one_word_is_a_list_of_one():
    assert convert("topics", "sea", list[str]) == ["sea"]
