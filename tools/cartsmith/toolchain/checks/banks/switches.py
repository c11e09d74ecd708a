"""Code that puts another bank in its own place, or switches to a bank that is not there."""

import re
from collections.abc import Iterator
from itertools import groupby

from cartsmith.toolchain.check_names import NO_BANK, SELF_SWITCH
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.program import Module, Piece, Place, Program
from cartsmith.toolchain.checks.banks.trace import (
    CALL,
    SAVE,
    SWITCH,
    Event,
    events_around,
    events_of,
)
from cartsmith.toolchain.checks.banks.values import Values
from cartsmith.toolchain.objects.banking import BANK_REGISTER, BANKREF_LABEL, CURRENT_BANK
from cartsmith.toolchain.objects.object_file import address_size

# `ld rr, #0x2000` or `ld (0x2000), a`, or the same with $2100.
_REGISTER_BY_NUMBER = rb"(?s)\x00[\x20\x21](?<=[\x01\x11\x21\xea]..)"
_NEVER_RETURN = ("_reset", "_exit", "_longjmp")
_ASSET_CONSTANTS = ("___bank_", f"b{BANKREF_LABEL}")


def check_switches(program: Program) -> Iterator[Fault]:
    helpers = _helpers_that_stay_switched(program)
    for piece in program.banked:
        module = piece.module
        offsets = _possible_switches(piece) if may_switch(module) else []
        if any(name in module.object.references or helpers[name] is module for name in helpers):
            offsets += [at for at, use in piece.uses.items() if use.name in helpers]
        events = events_around(program, piece, offsets)
        for _, group in groupby(events, key=lambda event: piece.extent(event.at)[1]):
            routine = list(group)
            yield from _own_switch(program, piece, routine)
            for call in routine:
                if call.kind == CALL and isinstance(call.what, Place) and call.what.name in helpers:
                    yield from _switch_by_helper(program, piece, call, call.what)


def check_banks_exist(program: Program, banks: range) -> Iterator[Fault]:
    for piece in (each for each in program.pieces if may_switch(each.module)):
        for event in events_around(program, piece, _possible_switches(piece)):
            if event.kind == SWITCH and isinstance(event.what, int) and event.what not in banks:
                yield Fault(NO_BANK, piece, event.at, event.what, bank=banks[-1])


def may_switch(module: Module) -> bool:
    linked = module.object
    if BANK_REGISTER in linked.references or CURRENT_BANK in linked.references:
        return True
    names = linked.constants  # An asset has a BANK(), no BANKED function, and uses nothing.
    if names and not linked.references and all(name.startswith(_ASSET_CONSTANTS) for name in names):
        return False
    # The number follows its opcode, or starts the next line.
    line_start = rf"\nT.{{{3 * address_size(linked.code) + 6}}}"
    return bool(re.search(rf" 00 2[01](?:(?<=(?:[12]1|EA).{{6}})|(?<={line_start}))", linked.code))


def _possible_switches(piece: Piece) -> list[int]:
    """The offsets of their operands, and of those that save the bank."""
    uses = piece.uses
    numbers = [found.start() for found in re.finditer(_REGISTER_BY_NUMBER, piece.data)]
    return [
        *(at for at, use in uses.items() if use.name in (BANK_REGISTER, CURRENT_BANK)),
        *(at for at in numbers if at not in uses and at - 1 not in uses),
    ]


def _own_switch(program: Program, piece: Piece, routine: list[Event]) -> Iterator[Fault]:
    switches = [event for event in routine if event.kind == SWITCH]
    if switches and switches[-1].what is None and any(event.kind == SAVE for event in routine):
        switches.pop()  # It puts back its own bank.
    for switch in switches:
        bank = switch.what if isinstance(switch.what, Piece | int) else None
        if bank is None or _is_another_bank(piece, bank):
            number = bank.bank if isinstance(bank, Piece) else bank
            # A number that holds nothing may stand for this bank: 0 for 1, or one that wraps round.
            is_sure = number != piece.bank and any(each.bank == number for each in program.banked)
            yield Fault(SELF_SWITCH, piece, switch.at, bank, is_sure=is_sure)


def _helpers_that_stay_switched(program: Program) -> dict[str, Module]:
    """The unbanked functions within reach of banked code that switch, and do not switch back."""
    wanted = set[str]().union(*(piece.module.object.references for piece in program.banked))
    helpers = {}
    for module in program.modules:
        for piece in module.pieces.values():
            labels = piece.area.labels
            names = {label.name for label in labels if module.banked or label.name in wanted}
            if piece.bank or not names or not may_switch(module):
                continue
            for function in {piece.extent(at)[0] for at in _possible_switches(piece)}:
                if function.name in names and _stays_switched(program, function):
                    helpers[function.name] = module
    return helpers


def _stays_switched(program: Program, function: Place) -> bool:
    switches = False
    for event in events_of(program, function, Values()):
        # A function of the library never switches back; any other may.
        if event.kind == SAVE or (event.kind == CALL and not isinstance(event.what, str)):
            return False
        if event.what in _NEVER_RETURN:
            return False
        switches |= event.kind == SWITCH
    return switches


def _switch_by_helper(
    program: Program, piece: Piece, call: Event, helper: Place
) -> Iterator[Fault]:
    events = events_of(program, helper, call.arguments)
    banks = [event.what for event in events if event.kind == SWITCH]
    known = [bank for bank in banks if isinstance(bank, Piece | int)]
    if known and known == banks and all(_is_another_bank(piece, bank) for bank in known):
        yield Fault(SELF_SWITCH, piece, call.at, known[-1], helper.name)


def _is_another_bank(piece: Piece, bank: Piece | int) -> bool:
    if isinstance(bank, Piece):
        return piece.may_hide(bank)
    return bank != piece.bank or piece.is_automatic
