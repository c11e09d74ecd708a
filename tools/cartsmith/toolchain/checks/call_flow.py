"""Which functions of C call which, and in what order a function's instructions can run."""

from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.flow import instructions, local_jump
from cartsmith.toolchain.checks.banks.program import Piece, Place, Program
from cartsmith.toolchain.objects.bank_numbers import FAR_CALLS
from cartsmith.toolchain.objects.object_code import Use

# In place of an offset: the function returns.
EXIT = -1

_CALLS_AND_JUMPS = opcodes.CALLS | opcodes.JUMPS
_RETURNS = bytes.fromhex("C9 D9 C0 C8 D0 D8")
_LOAD_HL = 0x21


def callers_of(program: Program, names: set[str]) -> tuple[list[Place], bool]:
    """The functions that lead to one of those, and whether they are all: none of them is reached
    through a pointer, or from assembly.
    """
    found: list[Place | str] = [*sorted(names)]
    is_complete = True
    for callee in found:  # This list grows as it is walked.
        name, home = (
            (callee, None) if isinstance(callee, str) else (callee.name, callee.piece.module)
        )
        for module in program.modules:
            if module is not home and name not in module.object.references:
                continue
            for piece in module.pieces.values():
                for at, use in piece.uses.items():
                    may_be_it = use.name == name or use.area is not None
                    if not may_be_it or _target(program, piece, use) != callee:
                        continue
                    caller, _ = piece.extent(at)
                    if not (module.is_c and caller.name and _is_call(piece, at - 1)):
                        is_complete = False
                    elif caller not in found:
                        found.append(caller)
    return [each for each in found if isinstance(each, Place)], is_complete


def callee_at(program: Program, function: Place, at: int) -> Place | str | None:
    """What the instruction there calls. One of the toolchain's functions has only a name."""
    piece = function.piece
    use = piece.uses.get(at + 1)
    return _target(program, piece, use) if use and _is_call(piece, at) else None


def successors(function: Place) -> dict[int, list[int]]:
    """For each instruction, those that can run next. It is empty if the code is past reading."""
    piece, offsets = function.piece, instructions(function)
    following: dict[int, list[int]] = {}
    for at in sorted(offsets):
        code = piece.data[at]
        targets = [] if code in opcodes.ENDS else [at + opcodes.LENGTHS[code]]
        if code in opcodes.ANY_JUMPS:
            target = local_jump(piece, at)
            targets.append(EXIT if target is None else target)
        elif code in _RETURNS or code == opcodes.JUMP_TO_HL:
            targets.append(EXIT)
        following[at] = [each if each in offsets else EXIT for each in targets]
    # Only a switch's table leads to what nothing else does, and it may lead to any label.
    reached = [each for targets in following.values() for each in targets]
    cases = offsets - {function.offset, *reached}
    cases |= offsets & {use.offset for use in piece.uses.values() if use.area == piece.number}
    for at in offsets:
        if piece.data[at] == opcodes.JUMP_TO_HL:
            following[at] += sorted(case for case in cases if case > at)
    return following


def _target(program: Program, piece: Piece, use: Use) -> Place | str:
    if (place := program.target(piece, use)) is None:
        return use.name
    # A function may have a second label, from BANKREF.
    function, _ = place.piece.extent(place.offset)
    return function if function.offset == place.offset else place


def _is_call(piece: Piece, at: int) -> bool:
    """A BANKED call loads the function's address, and calls the routine that switches banks."""
    if piece.data[at] == _LOAD_HL and (after := piece.uses.get(at + 4)):
        return after.name in FAR_CALLS
    return at >= 0 and piece.data[at] in _CALLS_AND_JUMPS
