import pytest

from twistlib.phonology import pronounce
from twistlib.text import words


@pytest.mark.parametrize(
    ("number", "said"),
    [
        ("0", "zero"),
        ("66", "sixty six"),
        ("1,250", "one thousand two hundred fifty"),
        ("1999", "nineteen ninety nine"),
        ("1905", "nineteen oh five"),
        ("2004", "two thousand four"),
        ("1990s", "nineteen nineties"),
        ("21st", "twenty first"),
        ("3.14", "three point one four"),
        ("50%", "fifty percent"),
        ("$1", "one dollar"),
        ("£5", "five pounds"),
        ("007", "zero zero seven"),
        ("B52", "b fifty two"),
        ("½", "half"),
        ("$3.50", "three dollars fifty"),
        ("$0.99", "ninety nine cents"),
        ("£2.00", "two pounds"),
        ("$5m", "five million dollars"),
        ("12:01am", "twelve oh one a.m."),
        ("9:00", "nine o'clock"),
        ("7pm", "seven p.m."),
        ("1/2", "one half"),
        ("2/3", "two thirds"),
        ("24/7", "twenty four seven"),
        ("-5", "minus five"),
        ("4.2.1", "four point two point one"),
        ("&", "and"),
        ("https://www.example.com/cats", "example dot com"),
        pytest.param("7" * 5000, "seven " * 5000, id="5000 digits"),
    ],
)
def test_a_number_sounds_like_its_words(number, said):
    expected = [phoneme for word in words(said) for phoneme in pronounce(word).phonemes]
    assert list(pronounce(number).phonemes) == expected
    assert not pronounce(number).guessed
