import pytest

from twistlib import InputError
from twistlib.complexity import FAMILIES, catalogue
from twistlib.complexity.families import select


def test_the_catalogue_has_the_rows_of_the_paper_s_nine_tables():
    table = catalogue()
    sizes = table.groupby(["table", "family"]).size().droplevel("table")
    assert list(sizes.items()) == list(zip(FAMILIES, [8, 6, 47, 5, 12, 4, 42, 26, 10], strict=True))
    assert table.index.is_unique and table.lingfeat_code.is_unique
    assert table.notna().all(axis=None)


def test_editing_the_catalogue_changes_only_one_s_own_copy():
    own = catalogue()
    own.loc["ari", "family"] = "mine"
    assert catalogue().family["ari"] == "formula"


def test_names_add_to_families_in_the_order_given():
    chosen = select("tree", ["mtld", "tree_height_per_word", "ari"])
    assert len(chosen) == 6
    assert chosen[-2:] == ["mtld", "ari"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"families": "syntax"}, "choose from shallow, formula"),
        ({"names": "flesch_kincaid"}, "nearest in the catalogue: flesch_kincaid_grade"),
        ({"names": 3}, "names must be a name or a list"),
    ],
)
def test_a_wrong_name_is_answered_with_right_ones(arguments, message):
    with pytest.raises(InputError, match=message):
        select(**arguments)


def test_the_catalogue_and_three_families_load_no_spacy(python):
    code = (
        "import sys; from twistlib.complexity import catalogue, features; catalogue();"
        "features('Fish.', ['shallow', 'formula', 'type_token']);"
        "print({'spacy', 'torch', 'statsmodels'} & set(sys.modules))"
    )
    assert python("-c", code).stdout == "set()\n"
