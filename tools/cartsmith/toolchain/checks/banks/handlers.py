"""Interrupt handlers that count on a bank. An interrupt comes whichever bank is in view."""

from collections.abc import Iterator

from cartsmith.toolchain.check_names import BANKED_HANDLER, HANDLER_BANK
from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.far_uses import misuses
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.library import (
    INSTALLERS,
    SONG_START,
    SONG_TICK,
    pointers_given,
)
from cartsmith.toolchain.checks.banks.program import Module, Piece, Place, Program
from cartsmith.toolchain.checks.banks.trace import CALL, SAVE, SWITCH, events_around, events_of
from cartsmith.toolchain.checks.banks.values import Values

_VECTORS = range(0x40, 0x68)


def check_handlers(program: Program) -> Iterator[Fault]:
    for module in program.modules:
        installs = not module.object.references.isdisjoint(INSTALLERS)
        for piece in module.pieces.values():
            is_vector = piece.area.fixed_at is not None and piece.area.fixed_at < _VECTORS.stop
            if (installs or is_vector) and _sees_a_bank(program, module):
                yield from _at_vectors(program, piece) if is_vector else _installed(program, piece)


def check_unbanked_handlers(program: Program) -> Iterator[Fault]:
    if len({piece.bank for piece in program.banked}) < 2:  # Then that one is always in view.
        return
    for piece in program.pieces:
        if not piece.module.object.references.isdisjoint(INSTALLERS):
            for at in (at for at, use in piece.uses.items() if use.name in INSTALLERS):
                # Its address is loaded just before the call, and perhaps pushed.
                use = piece.uses.get(at - 3) or piece.uses.get(at - 4)
                if use and piece.data[use.at - 1] in opcodes.PAIR_LOADS:
                    handler = program.target(piece, use)
                    if use.name == SONG_TICK:
                        yield from _banked_songs(program, piece, at - 1)
                    elif handler and not handler.piece.bank:
                        yield from _inside(program, handler)


def _inside(program: Program, handler: Place) -> Iterator[Fault]:
    events = list(events_of(program, handler, Values()))
    if any(event.kind == SAVE for event in events):
        return
    calls = [event for event in events if event.kind == CALL and not isinstance(event.what, str)]
    helpers = [e.at for e in calls if not (isinstance(e.what, Place) and e.what.piece.bank)]
    switches = [event for event in events if event.kind == SWITCH]
    # Any helper in bank 0 may switch for it. A second switch may be the way back.
    if len(switches) == 1 and isinstance(bank := switches[0].what, Piece | int) and not helpers:
        yield Fault(HANDLER_BANK, handler.piece, switches[0].at, bank)
    first_switch = min([*helpers, *(event.at for event in switches), len(handler.piece.data)])
    for event in (event for event in events if event.at <= first_switch):
        for fault in misuses(program, handler.piece, event, lambda other: bool(other.bank), 0):
            yield fault._replace(check=HANDLER_BANK, is_sure=False)
        if isinstance(event.what, Place) and event.what.name == SONG_TICK:
            yield from _banked_songs(program, handler.piece, event.at)


def _banked_songs(program: Program, player: Piece, at: int) -> Iterator[Fault]:
    for piece in (each for each in program.pieces if SONG_START in each.module.object.references):
        offsets = [offset for offset, use in piece.uses.items() if use.name == SONG_START]
        for event in events_around(program, piece, offsets):
            if isinstance(event.what, Place) and event.what.name == SONG_START:
                for song in pointers_given(piece, event, "P"):
                    yield Fault(HANDLER_BANK, player, at, song, SONG_TICK)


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
