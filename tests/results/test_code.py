"""An edit changes the result, in a cell or in the library. A comment does not."""

import shutil
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest

import twistlib
from twistlib import InputError, corpora, results
from twistlib.complexity import extraction
from twistlib.results import OutOfDate, step, stored
from twistlib.results.code import code_of
from twistlib.results.storage import write

CELL = """
import pandas as pd
from dataclasses import dataclass
from twistlib.results import step

START = 1
DOUBLING = {"rule": lambda number: number * 2}

@dataclass
class Settings:
    extra: int = 30

def helper(number, power=2):
    return number**power

@step()
def total(size):
    parts = [helper(size), DOUBLING["rule"](size), Settings().extra, START]
    return pd.DataFrame({"total": [sum(parts) + 400]})
"""


def run(cell):
    """The total for size 3, and where it came from."""
    results.used.clear()
    exec(cell, namespace := {"__name__": "__main__"})
    total = namespace["total"](3).total.item()
    return total, next(iter(results.used.values()))["source"]


@pytest.mark.parametrize(
    ("old", "new", "total"),
    [
        ("+ 400", "+ 500", 546),
        ("number**power", "number + power", 442),
        ("power=2", "power=3", 464),
        ("START = 1", "START = 2", 447),
        ("number * 2", "number * 3", 449),
        ("= 30", "= 40", 456),
    ],
)
def test_an_edit_to_a_cell_is_computed_and_undoing_it_is_free(old, new, total, caplog, capsys):
    assert run(CELL) == (446, "computed")
    assert run(CELL.replace(old, new)) == (total, "computed")
    assert "changed since total-" in caplog.text + capsys.readouterr().out
    assert run(CELL) == (446, "stored")


def test_comments_docstrings_and_other_code_are_no_edit():
    run(CELL)
    edited = CELL.replace("total(size):", 'total(size):\n    "Adds."\n\n    # up') + "OTHER = 5"
    assert run("\n\n" + edited) == (446, "stored")


def test_anew_computes_each_time(monkeypatch):
    monkeypatch.setenv("TWISTLIB_ANEW", "total-*")
    assert [run(CELL), run(CELL)] == [(446, "computed")] * 2


def test_a_step_of_hours_stops_after_an_edit_and_says_how_to_go_on(monkeypatch):
    slow = CELL.replace("@step()", "@step(slow=True)")
    edited = slow.replace("400", "500")
    run(slow)
    with pytest.raises(OutOfDate, match=r"^total changed .* TWISTLIB_ANEW.* TWISTLIB_TRUST"):
        run(edited)
    monkeypatch.setenv("TWISTLIB_TRUST", "total-*")
    assert run(edited) == (446, "stored")
    monkeypatch.setenv("TWISTLIB_ANEW", "total-*")
    assert run(edited) == (546, "computed")


def test_parts_made_before_an_edit_are_not_resumed():
    cell = (
        "import pandas as pd\nfrom twistlib.results import in_parts, step\n"
        "@step()\ndef total(size):\n"
        "    parts = in_parts([1, 2], lambda part: pd.DataFrame({'total': [WORK]}), 1)\n"
        "    return parts.sum().to_frame().T"
    )
    with pytest.raises(ZeroDivisionError):
        run(cell.replace("WORK", "100 // (2 - part[0])"))
    assert run(cell.replace("WORK", "part[0]")) == (3, "computed")


def test_a_function_among_the_arguments_counts_as_code():
    apply = stored(lambda rule: pd.DataFrame({"value": [rule(3)]}))
    rules = [lambda n, by=by: n * by for by in (2, 5, 2)] + [lambda n: -n]
    assert [apply(rule).value.item() for rule in rules] == [6, 15, 6, -3]


def test_a_library_function_that_is_replaced_in_memory_counts(monkeypatch):
    score = stored(twistlib.score)
    assert score(["Big dogs bark."]).words.item() == 3
    monkeypatch.setattr("twistlib.metrics.scoring.as_texts", lambda texts: ["Big dogs"])
    assert score(["Big dogs bark."]).words.item() == 2


def test_so_do_a_constant_a_method_and_an_entry_in_a_table_of_functions(monkeypatch):
    seen = [code_of(twistlib.features)]
    monkeypatch.setattr("twistlib.complexity.extraction._SHORT_TEXT", 7)
    seen.append(code_of(twistlib.features))
    monkeypatch.setattr("twistlib.complexity.parsing.Parse.__init__", lambda self: None)
    seen.append(code_of(twistlib.features))
    monkeypatch.setitem(extraction._MEASURES, "pos", lambda parse: {})
    seen.append(code_of(twistlib.features))
    assert not [name for name in seen[0] if "replaced" in name]
    assert [len(code) > len(earlier) for earlier, code in pairwise(seen)] == [True] * 3


def test_a_default_argument_is_the_same_call_given_or_not():
    def powers(base, count=2):
        return pd.DataFrame({"power": [base**n for n in range(count)]})

    for options in {}, {"count": 2}, {"count": 3}:
        stored(powers)(3, **options)
    assert len(results.used) == 2


def test_code_reaches_what_a_verb_uses_and_no_more():
    reached = code_of(twistlib.features)
    assert {"twistlib.complexity.pos", "twistlib.text.reading"} <= reached.keys()
    assert not [name for name in reached if ".decoding" in name or ".plots" in name]


SCORE = (
    "import twistlib; from twistlib import results\n"
    "table = results.stored(twistlib.score)(['Big dogs bark.'])\n"
    "print(round(table.ari.item()), *(one['source'] for one in results.used.values()))"
)


@pytest.mark.slow
def test_an_edit_to_the_librarys_source_changes_the_result(python, tmp_path):
    shutil.copytree(Path(twistlib.__file__).parent, tmp_path / "twistlib")
    module = tmp_path / "twistlib/metrics/readability.py"
    source = module.read_text()

    def after(edited, script=SCORE):
        module.write_text(edited)
        return python("-B", "-c", script)

    assert after(source).stdout == "-3 computed\n"
    assert after("# A comment.\n" + source.replace('"""', '""" ', 1)).stdout == "-3 stored\n"
    edited = after(source.replace("21.43", "11.43"))
    assert edited.stdout == "7 computed\n"
    assert "twistlib.metrics.readability changed since" in edited.stderr
    assert "gone" in after("raise SystemExit('gone')").stderr
    meanwhile = f"\nopen({str(module)!r}, 'a').write('X = 1')\n"
    assert "restart the kernel" in after(source, SCORE + meanwhile + SCORE).stderr


def test_a_result_of_format_1_opens_whole_and_is_never_overwritten(monkeypatch):
    @step()
    def echo(value=1, model=""):
        return pd.DataFrame({"call": [2]})

    old = results.results_folder() / "echo-b581bfce08ef23e0.parquet"
    recipe = {"step": "echo", "parameters": {"value": 1, "model": ""}, **echo.inputs}
    write(old, pd.DataFrame({"call": [1]}), recipe | {"seconds": 1})
    with monkeypatch.context() as patch:
        patch.setenv("TWISTLIB_TRUST", "*")
        assert echo().call.item() == 1
    assert echo().call.item() == 2
    assert results.read(old)[0].call.item() == 1


def test_a_drift_test_needs_its_record():
    with pytest.raises(InputError, match="there is no record score-"):
        stored(twistlib.score).recorded(["Never recorded."])


@pytest.mark.needs(*corpora.TWISTLIST)
def test_an_excerpt_is_stored_by_row_number_and_found_without_its_file(monkeypatch, tmp_path):
    twisters = corpora.excerpt("twistlist", "twister", rows=[7, 2, 5])
    table = stored(twistlib.score, part_size=2)(twisters)
    assert table.text.tolist() == [f"[twistlist row {row}]" for row in (7, 2, 5)]
    assert table.words.equals(twistlib.score(twisters.read()).words.set_axis([7, 2, 5]))
    monkeypatch.delenv("TWISTLIB_DATA", raising=False)
    monkeypatch.setenv("TWISTLIB_CACHE", str(tmp_path / "empty"))
    assert stored(twistlib.score)(twisters).equals(table)


@pytest.mark.needs(*corpora.UCTG)
def test_a_dict_of_excerpts_is_read_too():
    prompts, stories = (corpora.excerpt("uctg_texts", name, 12) for name in ("prompt", "Human"))
    table = stored(twistlib.uctg)(prompts, {"people": stories}, names="mtld")
    assert table.equals(twistlib.uctg(prompts.read(), {"people": stories.read()}, names="mtld"))


def test_a_table_with_missing_features_is_not_used_again(tmp_path):
    @stored
    def measure(norms: str):
        table = pd.DataFrame({"age": [5.0 if Path(norms).exists() else None]})
        table.attrs["missing"] = {} if Path(norms).exists() else {"age": "download the norms"}
        return table

    assert measure(str(tmp_path / "norms")).attrs["missing"] == {"age": "download the norms"}
    (tmp_path / "norms").touch()
    assert measure(str(tmp_path / "norms")).age.tolist() == [5.0]
