"""Handlers that never run, or that end all interrupts once they have."""

import re
from collections.abc import Iterator

from cartsmith.base.errors import Problem
from cartsmith.toolchain.check_names import INTERRUPT_OFF, PLAIN_HANDLER
from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.flow import instructions, local_jump
from cartsmith.toolchain.checks.banks.program import Piece, Place
from cartsmith.toolchain.checks.linked_game import LinkedGame, in_c

# An `ISR_VECTOR` is a `jp` at one of these, and an `ISR_NESTED_VECTOR` has an `ei` before it.
_VECTORS = range(0x48, 0x68, 8)
_PUSH_AF, _EI, _RETI = 0xF5, 0xFB, 0xD9

_FLAGS = {
    "_add_LCD": "LCD_IFLAG",
    "_add_TIM": "TIM_IFLAG",
    "_add_low_priority_TIM": "TIM_IFLAG",
    "_add_JOY": "JOY_IFLAG",
}
# GBDK's drawing mode enables the LCD's interrupt itself.
_ENABLERS = ("_set_interrupts", "_IE_REG", "_rIE", ".IE")
_DRAWING_MODE = ".gmode"
# ldh (IE), a, and the address of IE as an operand.
_WRITE_TO_IE = re.compile(rb"\xe0(?=\xff)|[\xea\x21\x11\x01](?=\xff\xff)")


def check_vectors(game: LinkedGame) -> Iterator[Problem]:
    for module in game.program.modules:
        for piece in module.pieces.values():
            vector = piece.area.fixed_at or 0
            if vector in _VECTORS and module.is_c and (use := piece.uses.get(vector + 1)):
                handler = game.program.target(piece, use)
                if handler and handler.piece.module.is_c and _is_plain(handler):
                    cause = (
                        f"{in_c(handler.name)} is at an interrupt's vector, but is a plain "
                        "function: it saves no registers, and leaves interrupts off"
                    )
                    hint = "write `CRITICAL INTERRUPT` after its parameters"
                    owner = handler.piece.module.object
                    yield game.warning(PLAIN_HANDLER, cause, hint, owner, handler.name)


def _is_plain(function: Place) -> bool:
    piece, offsets = function.piece, instructions(function)
    codes = {piece.data[at] for at in offsets}
    # A NAKED one may leave the rest to the code that it jumps to.
    leaves = opcodes.JUMP_TO_HL in codes or any(
        piece.data[at] in opcodes.ANY_JUMPS and local_jump(piece, at) not in offsets
        for at in offsets
    )
    saves = piece.data[function.offset] == _PUSH_AF
    return opcodes.RETURN in codes and not (leaves or saves or codes & {_EI, _RETI})


def check_enabled(game: LinkedGame) -> Iterator[Problem]:
    """Only VBlank's interrupt is on when main() starts."""
    added = sorted(game.references & _FLAGS.keys())
    if not added or game.references.intersection(_ENABLERS) or _DRAWING_MODE in game.addresses:
        return
    if any(map(_writes_ie, game.program.pieces)):
        return
    for name in added:
        cause = f"{in_c(name)} adds a handler, but nothing enables its interrupt"
        hint = f"call `set_interrupts(VBL_IFLAG | {_FLAGS[name]})`"
        user = next(each for each in game.objects if name in each.references)
        yield game.warning(INTERRUPT_OFF, cause, hint, user, name)


def _writes_ie(piece: Piece) -> bool:
    places = (found.start() for found in _WRITE_TO_IE.finditer(piece.data))
    return any(at in instructions(piece.extent(at)[0]) for at in places)
