"""Tells code from data, which an object does not record.

Bytes are code if they can be run from their label to a return or a jump, with no illegal opcode,
and with every address that the linker fills in as an operand.
"""

from collections.abc import Iterator

from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.program import Piece, Place


def local_jump(piece: Piece, at: int) -> int | None:
    """Where the instruction at that offset jumps to, if it is a jump within the piece."""
    code, use = piece.data[at], piece.uses.get(at + 1)
    if code in opcodes.RELATIVE_JUMPS and use is None:
        return at + 2 + opcodes.signed(piece.data[at + 1])
    if code in opcodes.JUMPS and use and use.area == piece.number:
        return use.offset
    return None


def _table_of_jumps(piece: Piece, at: int, limit: int) -> Iterator[int]:
    while at < limit and at not in piece.uses and piece.data[at] in opcodes.PLAIN_JUMPS:
        yield at
        at += opcodes.LENGTHS[piece.data[at]]


def instructions(function: Place) -> set[int]:
    """Their offsets. Data has none."""
    piece, start, name = function
    _, end = piece.extent(start)
    is_c, uses = piece.module.is_c, piece.uses
    limit = end if is_c else len(piece.data)  # Assembly may run on through a label.
    inside = [use for use in uses.values() if start <= use.at < end]
    cases = [use for use in inside if use.area == piece.number and start < use.offset < end]
    reached: set[int] = set()
    is_sound, waiting = True, [start]
    while waiting:
        at = waiting.pop()
        if at in reached:
            continue
        code = piece.data[at] if at < limit else 0
        following = at + opcodes.LENGTHS[code]
        if following > limit or code in opcodes.ILLEGAL or at in uses:
            is_sound = False
            continue
        reached.add(at)
        if code not in opcodes.ENDS:
            waiting.append(following)
        target = local_jump(piece, at) if code in opcodes.ANY_JUMPS else None
        if target is not None and start <= target < limit:
            waiting.append(target)
        # A switch has a table of jumps or of addresses. SDCC may call through a pointer by `ret`.
        if code == opcodes.JUMP_TO_HL or (is_c and code == opcodes.RETURN):
            waiting += [use.offset for use in cases if use.offset not in uses]
            waiting += _table_of_jumps(piece, following, limit)
    if is_c:
        is_sound &= all(use.at - 1 in reached or use in cases for use in inside)
    # Only a function can be BANKED, whatever its inline assembly looks like.
    is_function = is_c and f"b{name}" in piece.module.object.constants
    return reached if is_sound or is_function else set()
