"""A board code as the core and as Python read it: the setup and the first cell, or None."""

import ctypes

from cartsmith.errors import CartsmithError
from minesweeper.code import ALPHABET, LENGTH, code_digits, read_code, write_code
from minesweeper.engine import Setup
from minesweeper.native.binding import SetupStruct

Digits = ctypes.c_uint8 * LENGTH


def read_in_c(core, digits):
    found = SetupStruct()
    if not core.c.ms_code_read(found, Digits(*digits)):
        return None
    setup = Setup(found.width, found.height, found.mines, found.seed, no_guess=found.no_guess)
    return setup, (found.first.row, found.first.col)


def read_in_python(digits):
    return read_text("".join(ALPHABET[digit] for digit in digits))


def read_text(code):
    try:
        board = read_code(code)
    except CartsmithError:
        return None
    assert code_digits(write_code(*board)) == code_digits(code)
    return board
