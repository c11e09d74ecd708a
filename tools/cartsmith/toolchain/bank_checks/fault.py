"""A mistake that a check has found."""

from typing import NamedTuple

from cartsmith.toolchain.bank_checks.program import Piece, Place


class Fault(NamedTuple):
    """The code at offset `at` of `piece` misuses `target`: a function, data, or a bank.

    `through` names the function that does so for it. `at` is None if no instruction is to blame.
    """

    check: str
    piece: Piece
    at: int | None
    target: Place | Piece | int | None
    through: str = ""
