"""BANKED functions that are called as plain ones.

The object of a BANKED function `_f` defines its bank as the constant `b_f`. A caller that knows
it to be BANKED refers to both.
"""

from collections.abc import Iterator

from cartsmith.toolchain.check_names import MISSING_BANKED
from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.program import Piece, Place, Program
from cartsmith.toolchain.checks.banks.switches import may_switch

# A far call leaves two return addresses and a bank on the stack, below the arguments.
FIRST_ARGUMENT = 6
_STACK_GROWTH = {
    **dict.fromkeys(opcodes.PUSHES, 2),
    **dict.fromkeys(opcodes.POPS, -2),
    0x3B: 1,  # dec sp
    0x33: -1,  # inc sp
}


def check_prototypes(program: Program, *, has_mapper: bool) -> Iterator[Fault]:
    for module in program.modules:
        references = module.object.references
        functions = {
            name: function
            for name in references
            if f"b{name}" not in references and _is_banked(program, name) and module.is_c
            if (function := program.find(name))
        }
        for piece in module.pieces.values() if functions else ():
            for at, use in piece.uses.items():
                if use.name in functions and piece.data[at - 1] in opcodes.CALLS | opcodes.JUMPS:
                    function = functions[use.name]
                    is_hidden = has_mapper and _is_hidden(function.piece, piece)
                    is_sure = is_hidden or _reads_an_argument(function)
                    yield Fault(MISSING_BANKED, piece, at - 1, function, is_sure=is_sure)


def _is_banked(program: Program, name: str) -> bool:
    """RGBDS source gets a `b_f` and a `___bank_f` for every label, asked for or not."""
    module = program.constants.get(f"b{name}")
    if module is None or name not in program.labels:
        return False
    is_own = module.object.source.lower().endswith((".s", ".asm"))
    return module.is_c or (is_own and f"___bank{name}" not in module.object.constants)


def _is_hidden(function: Piece, caller: Piece) -> bool:
    """An unbanked caller may have switched to the bank itself."""
    return function.bank not in (0, caller.bank) and bool(
        caller.bank or not may_switch(caller.module)
    )


def _reads_an_argument(function: Place) -> bool:
    """After a plain call it finds something else there. This looks only up to the first jump."""
    data, at, depth = function.piece.data, function.offset, 0
    while at + 1 < len(data) and (code := data[at]) not in opcodes.ENDS:
        operand = opcodes.signed(data[at + 1])
        if code == opcodes.POINT_INTO_STACK and operand - depth >= FIRST_ARGUMENT:
            return True
        depth += -operand if code == opcodes.ADD_TO_SP else _STACK_GROWTH.get(code, 0)
        if code == opcodes.SET_STACK:  # How SDCC makes room for over 127 bytes of variables.
            return False
        at += opcodes.LENGTHS[code]
    return False
