"""Interrupt handlers in a switchable bank. An interrupt comes whichever bank is in view."""

from collections.abc import Iterator

from cartsmith.toolchain.bank_checks import BANKED_HANDLER, opcodes
from cartsmith.toolchain.bank_checks.fault import Fault
from cartsmith.toolchain.bank_checks.library import INSTALLERS, pointers_given
from cartsmith.toolchain.bank_checks.program import Module, Piece, Program
from cartsmith.toolchain.bank_checks.trace import CALL, events_around

_VECTORS = range(0x40, 0x68)


def check_handlers(program: Program) -> Iterator[Fault]:
    for module in program.modules:
        installs = not module.object.references.isdisjoint(INSTALLERS)
        for piece in module.pieces.values():
            is_vector = piece.area.fixed_at is not None and piece.area.fixed_at < _VECTORS.stop
            if (installs or is_vector) and _sees_a_bank(program, module):
                yield from _at_vectors(program, piece) if is_vector else _installed(program, piece)


def _sees_a_bank(program: Program, module: Module) -> bool:
    names = module.object.references & program.labels.keys()
    return bool(module.banked) or any(program.labels[name][0].bank for name in names)


def _installed(program: Program, piece: Piece) -> Iterator[Fault]:
    offsets = [at for at, use in piece.uses.items() if use.name in INSTALLERS]
    for event in events_around(program, piece, offsets):
        if event.kind == CALL and isinstance(name := event.what, str) and name in INSTALLERS:
            for handler in pointers_given(piece, event, "P"):
                yield Fault(BANKED_HANDLER, piece, event.at, handler, name)


def _at_vectors(program: Program, piece: Piece) -> Iterator[Fault]:
    for at, use in piece.uses.items():
        if at in _VECTORS and piece.data[at - 1] in opcodes.JUMPS | opcodes.CALLS:
            handler = program.target(piece, use)
            if handler and handler.piece.bank:
                yield Fault(BANKED_HANDLER, piece, None, handler)
