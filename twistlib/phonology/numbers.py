"""Numbers as they are said."""

import re
from functools import cache, lru_cache
from typing import Any

lazy import inflect

NUMBER = re.compile(
    r"(?P<currency>[$£€])?(?P<whole>\d+(?:,\d{3})*)(?:\.(?P<fraction>\d+))?"
    r"(?P<ending>%|(?:st|nd|rd|th|'?s)$)?"
)
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_MAX_DIGITS = 15  # longer numbers are read digit by digit


@cache
def _inflect() -> Any:
    return inflect.engine()


def spell_number(number: re.Match[str]) -> str:
    """A match of `NUMBER` in words: "1999" as a year, "2nd" as an ordinal, "$5" with its unit."""
    currency, whole, fraction, ending = number.groups("")
    is_year = len(whole) == 4 and not (currency or fraction) and ending in ("", "s", "'s")
    said = _year(int(whole)) if is_year else _cardinal(whole.replace(",", ""))
    if fraction:
        said += " point " + _digits(fraction)
    if ending in ("st", "nd", "rd", "th"):
        said = _inflect().ordinal(said)
    elif ending:
        said += " percent" if ending == "%" else "'s"
    if currency:
        said += " " + _CURRENCIES[currency] + ("" if said == "one" else "s")
    return f" {said} "


def _digits(digits: str) -> str:
    return " ".join(_cardinal(digit) for digit in digits)


@lru_cache(maxsize=10_000)
def _cardinal(digits: str) -> str:
    if len(digits) > _MAX_DIGITS or (len(digits) > 1 and digits[0] == "0"):
        return _digits(digits)
    return _inflect().number_to_words(int(digits), andword="")


def _year(year: int) -> str:
    century, rest = divmod(year, 100)
    if not 11 <= century <= 20 or 2000 <= year < 2010:
        return _cardinal(str(year))
    ending = "hundred" if rest == 0 else ("oh " if rest < 10 else "") + _cardinal(str(rest))
    return f"{_cardinal(str(century))} {ending}"
