"""Whatever is typed as a board code, the terminal and the core read it alike."""

from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper.code import ALPHABET, BASE, LENGTH, code_digits
from minesweeper.native.core import default_core
from tests.board_codes import read_in_c, read_in_python, read_text

SEEDED = settings(max_examples=400, derandomize=True, deadline=None, database=None)


@SEEDED
@given(
    st.text() | st.text(ALPHABET + "oil- \u2013\u00df", min_size=LENGTH - 2, max_size=LENGTH + 4)
)
def test_any_text_is_a_code_or_gets_our_own_error(text):
    if board := read_text(text):
        assert board == read_in_c(default_core(), code_digits(text))


@SEEDED
@given(
    st.lists(st.integers(0, 3) | st.integers(0, BASE - 1), min_size=LENGTH - 1, max_size=LENGTH - 1)
)
def test_both_accept_the_same_digits(body):
    boards = []
    for check in range(BASE):
        boards.append(read_in_python([*body, check]))
        assert boards[-1] == read_in_c(default_core(), [*body, check])
    assert boards.count(None) >= BASE - 1
