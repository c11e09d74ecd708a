"""A mistake that a check has found."""

from typing import NamedTuple

from cartsmith.toolchain.checks.banks.program import Piece, Place


class Fault(NamedTuple):
    """The code at offset `at` of `piece` misuses `target`: a function, data, or a bank.

    `through` names the function that does so for it. `at` is None if no instruction is to blame.
    `bank` is the one in view, where that is not the piece's own. `is_sure` says that it goes wrong
    whenever that code is run from its place in the ROM.
    """

    check: str
    piece: Piece
    at: int | None
    target: Place | Piece | int | None
    through: str = ""
    bank: int = 0
    is_sure: bool = False
