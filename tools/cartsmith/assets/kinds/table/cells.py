"""What a cell's text means as a number, a boolean or a word, and what it may have been meant as."""

import re
import unicodedata

from cartsmith.base.text.csvfile import is_formatted_number
from cartsmith.base.text.yamlfile import BOOLEANS, plain_scalar

# A spreadsheet writes a boolean to a CSV file in its user's language.
_TRUE = "wahr vrai verdadero verdadeiro vero waar prawda истина"
_FALSE = "falsch faux falso onwaar fałsz ложь"
ANSWERS = BOOLEANS | dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
# These are booleans only in a column that is known to hold such.
_MARKS = {"1": True, "0": False, "y": True, "n": False, "x": True}

_LOOK_ALIKES = str.maketrans("OoIl", "0011")
_DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
# Also a fraction, a price or a percentage.
_NUMERIC = re.compile(r"[-+($€£¥ ]*[.,]?\d[\d.,' ]*(e[-+]?\d+)?[-)%$€£¥ ]*", re.IGNORECASE)
# With three zeros, it may be a thousand.
_NO_FRACTION = re.compile(r"(?<=\d)[.,](0{1,2}|0{4,})$")
_WORD = re.compile(r"[^\W\d_][\w-]*")


def whole_number(text: str) -> int | None:
    """None for $10 too, which may be dollars or hexadecimal."""
    text = _NO_FRACTION.sub("", _plain(text))
    if "$" in text or is_formatted_number(text, continental=True):
        return None
    number = plain_scalar(text)
    return number if type(number) is int else None


def number_meant(text: str) -> int | None:
    """For a slip such as 1O."""
    return whole_number(text.translate(_LOOK_ALIKES)) if re.search("[0-9]", text) else None


def is_numeric(text: str) -> bool:
    """Whether it was meant as a number of some sort."""
    return number_meant(text) is not None or bool(_NUMERIC.fullmatch(_plain(text)))


def is_ambiguous(text: str) -> bool:
    """For one that `is_numeric`. A spreadsheet shows 1234 as 1.23E+03, and exports that."""
    return is_formatted_number(text, continental=True) or "$" in text or "e" in text.lower()


def boolean(text: str) -> bool | None:
    return ANSWERS.get(text.lower(), _MARKS.get(text.lower()))


def is_word(text: str) -> bool:
    return bool(_WORD.fullmatch(unicodedata.normalize("NFC", text)))


def is_slip(typed: str, meant: str) -> bool:
    """Whether one letter was added, left out, changed, or swapped with the next.

    Words that are short, or differ in the first letter or in a digit, are seldom slips.
    """
    if typed == meant or len(meant) < 4 or typed[:1] != meant[:1]:
        return False
    if re.findall(r"\d", typed) != re.findall(r"\d", meant):
        return False
    while typed[:1] == meant[:1]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[1::-1] + typed[2:]
    return meant in (typed[1:], swapped) or meant[1:] in (typed, typed[1:])


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES)
