"""Board codes: a setup and its first cell as 14 characters. See docs/minesweeper/formats.md."""

import re

from cartsmith.errors import CartsmithError
from minesweeper.engine import Cell, Setup

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
BASE = len(ALPHABET)
LENGTH = 14
MAX_SIDE = BASE

_GROUP = 5
_SEED_DIGITS = 7
_NO_GUESS_BIT = 1 << 32
_VERSION_SHIFT = 33
_CHECK_POLYNOMIAL = 0b100101
_LOOK_ALIKES = str.maketrans("OIL", "011")
# The cartridge shows a # before a code. Word processors and chat programs turn hyphens into dashes.
_SEPARATORS = re.compile(r"[#\s\-\u2010-\u2015\u2212]")


def _check_digit(digits: list[int]) -> int:
    check = 1
    for digit in digits:
        check = (check ^ digit) << 1
        if check >= BASE:
            check ^= _CHECK_POLYNOMIAL
    return check


def write_code(setup: Setup, first: Cell) -> str | None:
    """The code that deals this board again. A fixed layout has none, nor has a side over 32."""
    if setup.layout is not None or max(setup.width, setup.height) > MAX_SIDE:
        return None
    tail = setup.seed | (_NO_GUESS_BIT if setup.no_guess else 0)
    digits = [setup.width - 1, setup.height - 1, *first, *divmod(setup.mines, BASE)]
    digits += [tail // BASE**place % BASE for place in range(_SEED_DIGITS)]
    text = "".join(ALPHABET[digit] for digit in [*digits, _check_digit(digits)])
    return "-".join(text[start : start + _GROUP] for start in range(0, LENGTH, _GROUP))


def code_digits(code: str) -> list[int]:
    """The digits of a code as typed: any case, hyphens or none, O for 0, I or L for 1."""
    text = _SEPARATORS.sub("", code).upper().translate(_LOOK_ALIKES)
    for character in text:
        if character not in ALPHABET:
            raise CartsmithError(
                f"a board code never holds {character!r}", hint=f"its characters are {ALPHABET}"
            )
    if len(text) != LENGTH:
        raise CartsmithError(f"a board code has {LENGTH} characters, and this one has {len(text)}")
    return [ALPHABET.index(character) for character in text]


def read_code(code: str) -> tuple[Setup, Cell]:
    """The setup and the first cell. A code holds no win rule."""
    *digits, check = code_digits(code)
    if check != _check_digit(digits):
        raise CartsmithError(
            "the board code fails its check", hint="a character is wrong, or two are swapped"
        )
    last_col, last_row, row, col, mines_high, mines_low, *rest = digits
    tail = sum(digit * BASE**place for place, digit in enumerate(rest))
    if tail >> _VERSION_SHIFT:
        raise CartsmithError("the board code is mistyped, or from a later version of the game")
    width, height, mines = last_col + 1, last_row + 1, mines_high * BASE + mines_low
    if not (last_col and last_row and row < height and col < width and 0 < mines < width * height):
        raise CartsmithError("the board code names no possible board", hint="check each character")
    no_guess, seed = divmod(tail, _NO_GUESS_BIT)
    return Setup(width, height, mines, seed, no_guess=bool(no_guess)), (row, col)
