"""The ways in which code that looks sure to go wrong can still work."""

from cartsmith.toolchain.check_names import MISSING_BANKED, SELF_SWITCH
from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.flow import instructions
from cartsmith.toolchain.checks.banks.program import Piece, Place, Program
from cartsmith.toolchain.objects.bank_numbers import FAR_CALL
from cartsmith.toolchain.objects.banking import CURRENT_BANK
from cartsmith.toolchain.objects.object_code import WORD, Use

_FROM_FUNCTION_TO_FAR_CALL = 3


class Doubts:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._copied: dict[Piece, set[int]] = {}

    def about(self, fault: Fault) -> bool:
        piece, at, target = fault.piece, fault.at, fault.target
        if at is None or fault.check == MISSING_BANKED:
            return False
        # Banks whose addresses are chosen by hand may hold the same thing at the same place.
        other = target.piece if isinstance(target, Place) else piece
        if other.area.fixed_at is not None:
            return True
        if fault.check != SELF_SWITCH and _asks_for_the_bank(piece, at):
            return True
        if piece not in self._copied:
            self._copied[piece] = self._code_with_a_pointer(piece) if piece.bank else set()
        return at in self._copied[piece]

    def _code_with_a_pointer(self, piece: Piece) -> set[int]:
        """Code whose address other code takes may be copied to RAM, and run with any bank."""
        names = {label.name for label in piece.area.labels}
        starts = {
            self._program.target(user, use)
            for user in self._program.pieces
            if user.module is piece.module or not names.isdisjoint(user.module.object.references)
            for use in user.uses.values()
            if _takes_an_address(user, use)
        }
        return {
            at for start in starts if start and start.piece is piece for at in instructions(start)
        }


def _takes_an_address(piece: Piece, use: Use) -> bool:
    """Other than for a far call, or for the table of a C function's own `switch`."""
    if use.part == WORD and piece.data[use.at - 1] not in opcodes.PAIR_LOADS:
        return False
    call = piece.uses.get(use.at + _FROM_FUNCTION_TO_FAR_CALL)
    function, end = piece.extent(use.at)
    is_inside = use.area == piece.number and function.offset < use.offset < end
    return not (call and call.name == FAR_CALL) and not (is_inside and piece.module.is_c)


def _asks_for_the_bank(piece: Piece, at: int) -> bool:
    """Such a function may take another way where the bank is wrong."""
    function, end = piece.extent(at)
    uses = piece.uses.values()
    return any(use.name == CURRENT_BANK and function.offset <= use.at < end for use in uses)
