"""Board codes, in C and in Python."""

import itertools
import random

import pytest

from cartsmith.errors import CartsmithError
from minesweeper.code import LENGTH, code_digits, read_code, write_code
from minesweeper.engine import Setup
from minesweeper.native.binding import Place, SetupStruct
from tests.board_codes import Digits, read_in_c, read_in_python

CODE = write_code(Setup(22, 22, 99, 0xC0FFEE42), (10, 11))


def test_both_write_the_same_code_and_read_it_back(core):
    chance = random.Random(0)
    for _ in range(2000):
        width, height = chance.randint(2, 32), chance.randint(2, 32)
        mines, seed = chance.randrange(1, width * height), chance.getrandbits(32)
        setup = Setup(width, height, mines, seed, no_guess=chance.random() < 0.5)
        first = chance.randrange(height), chance.randrange(width)
        digits = Digits()
        struct = SetupStruct(seed, mines, width, height, Place(*first), setup.no_guess)
        core.c.ms_code_write(struct, digits)
        assert list(digits) == code_digits(write_code(setup, first))
        assert read_in_c(core, digits) == read_in_python(digits) == (setup, first)


def test_any_wrong_character_and_any_swap_is_caught(core):
    digits = code_digits(CODE)
    mistakes = [[*digits[:i], d, *digits[i + 1 :]] for i in range(LENGTH) for d in range(32)]
    for i, j in itertools.combinations(range(LENGTH), 2):
        mistakes.append(swapped := digits.copy())
        swapped[i], swapped[j] = digits[j], digits[i]
    for mistake in mistakes:
        if mistake != digits:
            assert read_in_c(core, mistake) is read_in_python(mistake) is None


def test_a_code_is_read_as_people_type_it():
    code = write_code(Setup(2, 2, 1, 0), (0, 1))
    assert code.startswith("11010-1")
    for typed in [
        code.lower(),
        code.replace("-", ""),
        f"  {code.replace('-', ' ')}\n",
        code.replace("-", "\N{EN DASH}"),
        code.replace("0", "O").replace("1", "l"),
        f"# {code}",
    ]:
        assert read_code(typed) == read_code(code)


@pytest.mark.parametrize(
    ("code", "cause"),
    [(CODE[:-1], "this one has 13"), ("U" + CODE[1:], "never holds 'U'"), ("0" * 14, "its check")],
)
def test_a_bad_code_is_refused_with_its_cause(code, cause):
    with pytest.raises(CartsmithError, match=cause):
        read_code(code)


def test_a_board_wider_than_the_cartridges_has_no_code():
    assert write_code(Setup(33, 16, 99), (0, 0)) is None
