import pytest

from twistlib.phonology.wordclasses import word_classes


@pytest.mark.parametrize(
    ("word", "classes", "lemma"),
    [
        ("pearl", "n", "pearl"),  # "to pearl" is too rare
        ("take", "v", "take"),  # and so is "a take"
        ("ships", "sz", "ship"),
        ("children", "s", "child"),
        ("music", "m", "music"),
        ("stolen", "k", "steal"),
        ("shiny", "j", "shiny"),
        ("swiftly", "r", "swiftly"),
    ],
)
def test_a_word_has_its_usual_classes(word, classes, lemma):
    assert word_classes()[word] == (classes, lemma)
