"""BANKED functions that are called as plain ones, or that lie in no bank.

The object of a BANKED function `_f` defines its bank as the constant `b_f`. A caller that knows
it to be BANKED refers to both.
"""

import re
from collections.abc import Iterator

from cartsmith.toolchain.bank_checks import MISSING_BANKED, NO_BANK, opcodes
from cartsmith.toolchain.bank_checks.fault import Fault
from cartsmith.toolchain.bank_checks.program import Module, Place, Program
from cartsmith.toolchain.banking import BANKREF_LABEL, FAR_CALLS

# `ld e, #0`, `ld hl, #_f`, `call`: a static function has no `b_f`. A line may end after any byte.
_STATIC_CALL = rb"(?s)\x1e\x00\x21(?=..\xcd)"
_STATIC_CALL_IN_TEXT = r" 1E(?: 00 21| 00\n|\n)"


def check_prototypes(program: Program) -> Iterator[Fault]:
    for module in program.modules:
        references = module.object.references
        names = {
            name
            for name in references
            if f"b{name}" not in references and _is_banked(program, name) and module.is_c
        }
        for piece in module.pieces.values() if names else ():
            for at, use in piece.uses.items():
                if use.name in names and piece.data[at - 1] in opcodes.CALLS | opcodes.JUMPS:
                    yield Fault(MISSING_BANKED, piece, at - 1, program.find(use.name))


def _is_banked(program: Program, name: str) -> bool:
    """RGBDS source gets a `b_f` and a `___bank_f` for every label, asked for or not."""
    module = program.constants.get(f"b{name}")
    if module is None or name not in program.labels:
        return False
    is_own = module.object.source.lower().endswith((".s", ".asm"))
    return module.is_c or (is_own and f"___bank{name}" not in module.object.constants)


def check_in_no_bank(program: Program) -> Iterator[Fault]:
    """Their calls ask for bank 0. MBC5 obeys, where other mappers give bank 1."""
    called = set[str]().union(*(module.object.references for module in program.modules))
    for module in program.modules:
        calls_its_own = module.is_c and not module.object.references.isdisjoint(FAR_CALLS)
        functions = [
            program.find(name[1:])
            for name, bank in module.object.constants.items()
            if bank == 0 and name.startswith("b_") and (name in called or calls_its_own)
        ]
        if calls_its_own and not module.banked:
            functions += _static_functions(program, module)
        for function in filter(None, functions):
            # Beside real banks it lies below $4000, so an empty one comes to no harm.
            is_harmless = (
                program.banked and opcodes.RETURN in function.piece.data[function.offset :][:1]
            )
            if not (is_harmless or function.name.startswith(BANKREF_LABEL)):
                yield Fault(NO_BANK, function.piece, None, function)


def _static_functions(program: Program, module: Module) -> Iterator[Place | None]:
    for piece in (
        module.pieces.values() if re.search(_STATIC_CALL_IN_TEXT, module.object.code) else ()
    ):
        for found in re.finditer(_STATIC_CALL, piece.data):
            bank, function, call = (piece.uses.get(found.end() + by) for by in (-2, 0, 3))
            if not bank and function and call and call.name in FAR_CALLS:
                yield program.target(piece, function)
