"""Whatever is typed as a board code, the terminal and the core read it alike."""

import ctypes

from hypothesis import given, settings
from hypothesis import strategies as st

from cartsmith.errors import CartsmithError
from minesweeper.binding import SetupStruct
from minesweeper.code import ALPHABET, BASE, LENGTH, code_digits, read_code, write_code
from minesweeper.core import default_core

SEEDED = settings(max_examples=400, derandomize=True, deadline=None, database=None)


def read_in_python(code):
    try:
        setup, first = read_code(code)
    except CartsmithError:
        return None
    assert code_digits(write_code(setup, first)) == code_digits(code)
    return setup.width, setup.height, setup.mines, setup.seed, setup.no_guess, first


def read_in_core(digits):
    setup = SetupStruct()
    if not default_core().c.ms_code_read(setup, (ctypes.c_uint8 * LENGTH)(*digits)):
        return None
    first = setup.first.row, setup.first.col
    return setup.width, setup.height, setup.mines, setup.seed, setup.no_guess, first


@SEEDED
@given(
    st.text() | st.text(ALPHABET + "oil- \u2013\u00df", min_size=LENGTH - 2, max_size=LENGTH + 4)
)
def test_any_text_is_a_code_or_gets_our_own_error(text):
    if board := read_in_python(text):
        assert board == read_in_core(code_digits(text))


@SEEDED
@given(
    st.lists(st.integers(0, 3) | st.integers(0, BASE - 1), min_size=LENGTH - 1, max_size=LENGTH - 1)
)
def test_both_accept_the_same_digits(body):
    boards = []
    for check in range(BASE):
        boards.append(read_in_python("".join(ALPHABET[digit] for digit in [*body, check])))
        assert boards[-1] == read_in_core([*body, check])
    assert boards.count(None) >= BASE - 1
