"""Numbers, times and sums of money as they are said."""

import re
from functools import lru_cache

lazy from num2words import num2words

NUMBER = re.compile(
    r"""
      (?P<hour>\d\d?) (?: :(?P<minute>\d\d) | (?=[ap]\.?m\.?$) ) (?:(?P<half>[ap])\.?m\.?$)?
    | (?P<above>\d+)/(?P<below>\d+)
    | (?P<dotted>\d+(?:\.\d+){2,})
    | (?P<minus>^[-−])? (?P<currency>[$£€])? (?P<whole>\d+(?:,\d{3})*) (?:\.(?P<fraction>\d+))?
      (?P<ending>%|(?:st|nd|rd|th|'?s|(?(currency)(?:k|m|bn)|bn))$)?
    """,
    re.VERBOSE,
)
_UNITS = {"$": ("dollar", "cents"), "£": ("pound", "pence"), "€": ("euro", "cents")}
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_PARTS = {2: ("half", "halves"), 4: ("quarter", "quarters")}
_MAX_DIGITS = 15  # longer numbers are read digit by digit


def spell_number(number: re.Match[str]) -> str:
    """A match of `NUMBER` in words: "1999" as a year, "2nd" as an ordinal, "$5" with its unit."""
    if number["hour"]:
        said = _time(*number.group("hour", "minute", "half"))
    elif number["above"]:
        said = _fraction(number["above"], number["below"])
    elif number["dotted"]:
        said = " point ".join(map(_cardinal, number["dotted"].split(".")))
    else:
        parts = (number[name] or "" for name in ("currency", "whole", "fraction", "ending"))
        said = ("minus " if number["minus"] else "") + _amount(*parts)
    return f" {said} "


def _time(hour: str, minute: str | None, half: str | None) -> str:
    if minute in (None, "00"):
        minutes = "" if half else "o'clock"
    else:
        minutes = f"oh {_cardinal(minute[1])}" if minute[0] == "0" else _cardinal(minute)
    return f"{_cardinal(str(int(hour)))} {minutes} {f'{half}.m.' if half else ''}"


def _fraction(above: str, below: str) -> str:
    """ "3/4" is three quarters, but "24/7" is two numbers."""
    if len(above + below) > 5 or not 0 < int(above) < int(below) or below == "11":
        return f"{_cardinal(above)} {_cardinal(below)}"
    part = num2words(below, to="ordinal").removeprefix("one ")
    one, several = _PARTS.get(int(below), (part, f"{part}s"))
    return f"{_cardinal(above)} {one if above == '1' else several}"


def _amount(currency: str, whole: str, fraction: str, ending: str) -> str:
    digits = whole.replace(",", "")
    if currency and len(fraction) == 2 and not ending:
        return _price(currency, digits, fraction)
    said = _cardinal(digits)
    if len(whole) == 4 and not (currency or fraction) and ending in ("", "s", "'s"):
        said = _spelt(digits, "year") if 1100 <= int(digits) < 2100 else said
    if fraction:
        said += " point " + _digits(fraction)
    if ending in ("st", "nd", "rd", "th"):
        said = _spelt(digits, "ordinal") if len(digits) <= _MAX_DIGITS else said
    elif ending in ("s", "'s"):
        said += "'s"
    elif ending:
        said += " " + _SCALES.get(ending, "percent")
    return f"{said} {_UNITS[currency][0]}{'' if said == 'one' else 's'}" if currency else said


def _price(currency: str, whole: str, cents: str) -> str:
    """ "$3.50" is three dollars fifty, and "$0.99" is ninety-nine cents."""
    small = _cardinal(str(int(cents))) if int(cents) else ""
    if small and not whole.strip("0"):
        return f"{small} {_UNITS[currency][1]}"
    return f"{_amount(currency, whole, '', '')} {small}"


def _spelt(digits: str, form: str) -> str:
    """American usage has no "and" in a number."""
    return num2words(int(digits), to=form).replace(" and ", " ")


def _digits(digits: str) -> str:
    return " ".join(map(_cardinal, digits))


@lru_cache(maxsize=10_000)
def _cardinal(digits: str) -> str:
    if len(digits) > _MAX_DIGITS or (len(digits) > 1 and digits[0] == "0"):
        return _digits(digits)
    return _spelt(digits, "cardinal")
