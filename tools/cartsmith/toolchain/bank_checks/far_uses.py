"""Code in a switchable bank that calls, or reads, another such bank."""

from collections.abc import Iterator
from functools import lru_cache

from cartsmith.toolchain.bank_checks import FAR_READ, PLAIN_CALL
from cartsmith.toolchain.bank_checks.fault import Fault
from cartsmith.toolchain.bank_checks.library import READERS, pointers_given
from cartsmith.toolchain.bank_checks.program import Piece, Place, Program
from cartsmith.toolchain.bank_checks.trace import CALL, READ, Event, events_around, events_of
from cartsmith.toolchain.bank_checks.values import Value, Values
from cartsmith.toolchain.object_code import LOW

_DEEPEST_HELPER = 3


def check_far_uses(program: Program) -> Iterator[Fault]:
    for piece in program.banked:
        offsets = _far_addresses(program, piece)
        for event in events_around(program, piece, offsets, Values.points_to_a_bank):
            what = event.what
            if event.kind == CALL and isinstance(what, Place) and piece.may_hide(what.piece):
                yield Fault(PLAIN_CALL, piece, event.at, what)
                continue
            callee = what.name if isinstance(what, Place) else str(what)
            for data in _reads(program, piece, piece, event, _DEEPEST_HELPER):
                yield Fault(FAR_READ, piece, event.at, data, callee if event.kind == CALL else "")


def _far_addresses(program: Program, piece: Piece) -> list[int]:
    module, references = piece.module, piece.module.object.references
    names = {
        name
        for name in references & program.labels.keys()
        if piece.may_hide(program.labels[name][0])
        and not (module.is_c and f"b{name}" in references)  # It is declared BANKED.
    }
    own = {other.number for other in module.banked if piece.may_hide(other)}
    if not names and not own:
        return []
    uses = [use for use in piece.uses.values() if use.name in names or use.area in own]
    return [use.at for use in uses if use.part != LOW]


def _reads(program: Program, caller: Piece, piece: Piece, event: Event, depth: int) -> list[Place]:
    """The data hidden from `caller` that an event in `piece` reads, itself or by what it calls."""

    def is_hidden(value: Value) -> bool:
        return isinstance(value, Place) and caller.may_hide(value.piece)

    what = event.what
    if event.kind == READ and isinstance(what, Place):
        return [what] if is_hidden(what) else []
    if event.kind != CALL or not any(map(is_hidden, event.arguments.held.values())):
        return []
    if isinstance(what, str) and what in READERS:
        return list(filter(is_hidden, pointers_given(piece, event, READERS[what])))
    if not isinstance(what, Place) or not depth:
        return []
    pointers = frozenset(each for each in event.arguments.held.items() if is_hidden(each[1]))
    return [
        data
        for inner in _first_events(program, what, pointers)
        for data in _reads(program, caller, what.piece, inner, depth - 1)
    ]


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
