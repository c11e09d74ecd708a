"""Code that calls, or reads, a switchable bank while another one is in view."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from cartsmith.toolchain.check_names import FAR_ARGUMENT, FAR_READ, PLAIN_CALL
from cartsmith.toolchain.checks.banks import opcodes
from cartsmith.toolchain.checks.banks.banked_functions import FIRST_ARGUMENT
from cartsmith.toolchain.checks.banks.fault import Fault
from cartsmith.toolchain.checks.banks.library import READERS, pointers_given
from cartsmith.toolchain.checks.banks.program import Piece, Place, Program
from cartsmith.toolchain.checks.banks.switches import may_switch
from cartsmith.toolchain.checks.banks.trace import (
    CALL,
    READ,
    SWITCH,
    Event,
    events_around,
    events_of,
)
from cartsmith.toolchain.checks.banks.values import Value, Values
from cartsmith.toolchain.objects.bank_numbers import FAR_CALL, FAR_CALLS
from cartsmith.toolchain.objects.banking import MAIN
from cartsmith.toolchain.objects.object_code import LOW

_DEEPEST_HELPER = 3
_RETURN_ADDRESS = 2

# Whether a piece is out of view, or can be after the next link.
Hides = Callable[[Piece], bool]


def check_far_uses(program: Program) -> Iterator[Fault]:
    for piece in program.banked:
        offsets = _far_addresses(program, piece, piece.may_hide)
        for event in events_around(program, piece, offsets, Values.points_to_a_bank):
            yield from misuses(program, piece, event, piece.may_hide, piece.bank)


def check_unswitched(program: Program) -> list[Fault]:
    """In a game that never switches, main and what it calls plainly see only bank 1."""
    main = program.find(MAIN)
    if not main or main.piece.bank or not any(map(_past_1, program.banked)):
        return []
    if not any(_far_addresses(program, each, _past_1) for each in program.pieces if not each.bank):
        return []
    if any(may_switch(each) or "_longjmp" in each.object.references for each in program.modules):
        return []
    functions, faults = [main], []
    for function in functions:  # This list grows as it is walked.
        for event in events_of(program, function, Values()):
            if event.kind == SWITCH:
                return []
            callee = event.what if event.kind == CALL else None
            if isinstance(callee, Place) and not callee.piece.bank and callee not in functions:
                functions.append(callee)
            # Any other function may go that way only when it is called from that bank.
            faults += [
                fault._replace(is_sure=fault.is_sure and function is main)
                for fault in misuses(program, function.piece, event, _past_1, 1)
            ]
    return faults


def check_far_arguments(program: Program) -> Iterator[Fault]:
    """A BANKED function has its own bank in view, whatever its caller had."""
    for piece in (each for each in program.pieces if FAR_CALL in each.module.object.references):
        offsets = _banked_data(program, piece)
        for event in events_around(program, piece, offsets, Values.points_to_a_bank):
            use = piece.uses.get(event.at - 2) if event.what == FAR_CALL else None
            if use and (function := program.target(piece, use)):
                yield from _far_arguments(program, piece, event, function)


def _far_arguments(program: Program, piece: Piece, call: Event, function: Place) -> Iterator[Fault]:
    home = function.piece
    if not home.bank and home.module.banked:  # It is NONBANKED, and sees the bank of its file.
        return
    pushed = Values({at: each for at, each in call.arguments.held.items() if isinstance(at, int)})
    pushed.move_stack(_RETURN_ADDRESS - FIRST_ARGUMENT)
    hides, bank = (home.may_hide, home.bank) if home.bank else (_past_1, 1)
    for data, is_sure in _reads(program, piece, Event(CALL, call.at, function, pushed), hides):
        is_sure &= data.piece.bank != bank
        yield Fault(FAR_ARGUMENT, piece, call.at, data, function.name, bank, is_sure)


def _past_1(piece: Piece) -> bool:
    return piece.bank > 1


def misuses(
    program: Program, piece: Piece, event: Event, hides: Hides, bank: int
) -> Iterator[Fault]:
    what = event.what
    if event.kind == CALL and isinstance(what, Place) and hides(what.piece):
        yield Fault(PLAIN_CALL, piece, event.at, what, "", bank, what.piece.bank != bank)
        return
    callee = "" if event.kind != CALL else what.name if isinstance(what, Place) else str(what)
    for data, is_sure in _reads(program, piece, event, hides):
        is_sure &= data.piece.bank != bank
        yield Fault(FAR_READ, piece, event.at, data, callee, bank, is_sure)


def _far_addresses(program: Program, piece: Piece, hides: Hides) -> list[int]:
    module, references = piece.module, piece.module.object.references
    names = {
        name
        for name in references & program.labels.keys()
        if hides(program.labels[name][0])
        and not (module.is_c and f"b{name}" in references)  # It is declared BANKED.
    }
    own = {other.number for other in module.banked if hides(other)}
    if not names and not own:
        return []
    uses = [use for use in piece.uses.values() if use.name in names or use.area in own]
    return [use.at for use in uses if use.part != LOW]


def _banked_data(program: Program, piece: Piece) -> list[int]:
    """The offsets of the addresses in switchable banks, in the functions that make a far call."""
    offsets = [
        at
        for at in _far_addresses(program, piece, lambda other: bool(other.bank))
        if piece.data[at - 1] not in opcodes.CALLS | opcodes.JUMPS
    ]
    if not offsets:  # Then the piece's code need not be read at all.
        return []
    callers = {piece.extent(at)[0] for at, use in piece.uses.items() if use.name == FAR_CALL}
    return [at for at in offsets if piece.extent(at)[0] in callers]


def _reads(
    program: Program, piece: Piece, event: Event, hides: Hides, depth: int = _DEEPEST_HELPER
) -> list[tuple[Place, bool]]:
    """The hidden data that an event in `piece` reads, itself or by what it calls; and if surely."""

    def is_hidden(value: Value) -> bool:
        return isinstance(value, Place) and hides(value.piece)

    what = event.what
    if event.kind == READ and isinstance(what, Place):
        return [(what, True)] if is_hidden(what) else []
    if event.kind != CALL or not any(map(is_hidden, event.arguments.held.values())):
        return []
    if isinstance(what, str) and what in READERS:
        pointers = pointers_given(piece, event, READERS[what])
        return [(data, True) for data in pointers if is_hidden(data)]
    if not isinstance(what, Place) or not depth:
        return []
    given = frozenset(each for each in event.arguments.held.items() if is_hidden(each[1]))
    passed = {place for _, place in given}
    return [
        (data, is_sure and _has_no_other_way(events_of(program, what, Values())))
        for inner in _first_events(program, what, given)
        for data, is_sure in _reads(program, what.piece, inner, hides, depth - 1)
        if data in passed
    ]


def _has_no_other_way(helper: Iterable[Event]) -> bool:
    """A helper that also switches, or calls the game, may choose that way for a far pointer."""
    return all(
        event.kind == READ
        or (event.kind == CALL and isinstance(event.what, str) and event.what not in FAR_CALLS)
        for event in helper
    )


@lru_cache(maxsize=16)
def _first_events(
    program: Program, function: Place, pointers: frozenset[tuple[str | int, Value]]
) -> list[Event]:
    """After a call, a save or a switch, the right bank may be in view."""
    events, unread = [], {place for _, place in pointers}
    for event in events_of(program, function, Values(dict(pointers))):
        events.append(event)
        unread.discard(event.what)
        if event.kind != READ or not unread:
            break
    return events
