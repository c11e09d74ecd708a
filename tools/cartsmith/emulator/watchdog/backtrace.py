"""Turns the machine's open calls into routines, with their files and lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from cartsmith.base.errors import display_path
from cartsmith.emulator.memory import ROM_BANK_SIZE, VRAM_START
from cartsmith.emulator.watchdog.machine.binding import Incident, OpenCall, Way
from cartsmith.rom.debug_info import DebugInfo

# Routines that only pass a call on: the toolchains' start-up, interrupt and banking code.
_GO_BETWEEN = re.compile(
    r"\..*|__sdcc_.*|__assert|rt_.*|banked_(call|ret)|gsinit|wait_int_handler|"
)
INTERRUPTS = {0x40: "VBlank", 0x48: "STAT", 0x50: "timer", 0x58: "serial", 0x60: "joypad"}
_MOST_FRAMES = 12


@dataclass(frozen=True)
class Frame:
    """An open routine. A library's has no file, and nor has any in a ROM from another build."""

    routine: str
    place: int
    is_games_own: bool
    file: Path | None = None
    line: int | None = None
    text: str = ""
    interrupt: str | None = None
    """The interrupt that started it, if one did."""
    other_names: tuple[str, ...] = ()

    def __str__(self) -> str:
        return (
            f"{self.routine}, {display_path(self.file)}:{self.line}" if self.file else self.routine
        )


def open_routines(incident: Incident, debug: DebugInfo) -> list[Frame]:
    """The innermost first, without lines. A library's calls within itself are left out."""
    calls: list[OpenCall] = incident.calls[: incident.depth][::-1]
    places = [incident.place, *(call.caller for call in calls)]
    levels = [_frame(*level, debug) for level in zip(places, [*calls, None], strict=True)]
    if incident.pc >= VRAM_START and not levels[0].is_games_own:
        holder = debug.variable_at(incident.pc)
        name = debug.name_of(holder) if holder else f"${incident.pc:04X}"
        levels[0] = replace(levels[0], routine=name)
    frames: list[Frame] = []
    start = 0  # Of the frames since the last interrupt.
    for level, call in zip(levels, [*calls, None], strict=True):
        inner = frames[-1] if len(frames) > start else None
        loops = inner and inner.routine == level.routine and _is_jump(calls, level)
        is_compiled_here = level.is_games_own and debug.layout.code
        if not loops and (is_compiled_here or not _GO_BETWEEN.fullmatch(level.routine)):
            if inner and not inner.is_games_own and not level.is_games_own:
                frames.pop()
            frames.append(level)
        if call and call.way == Way.BY_HOST:
            break
        if call and call.way == Way.BY_INTERRUPT:
            handler = frames.pop() if len(frames) > start else level
            name = INTERRUPTS.get(call.callee, "cancelled")
            frames.append(replace(handler, routine=handler.routine or "a handler", interrupt=name))
            start = len(frames)
    frames = frames or [replace(levels[0], routine=levels[0].routine or f"${incident.pc:04X}")]
    return [replace(each, routine=each.routine or "unlabelled code") for each in frames]


def with_lines(frames: Sequence[Frame], debug: DebugInfo) -> list[Frame]:
    located = [
        replace(frame, file=line.file, line=line.number, text=line.text)
        if (line := frame.is_games_own and debug.line_at(frame.place))
        else frame
        for frame in frames
    ]
    # GBDK gives some routines several names. The caller's line tells which one was meant.
    for at, (frame, caller) in enumerate(pairwise(located)):
        if meant := [name for name in frame.other_names if re.search(rf"\b{name}\b", caller.text)]:
            located[at] = replace(frame, routine=meant[0])
    return located


def format_frames(frames: Sequence[Frame]) -> Iterator[str]:
    lead = "in"
    for at, frame in enumerate(frames):
        if at == _MOST_FRAMES // 2 and len(frames) > _MOST_FRAMES:
            yield f"... and {len(frames) - _MOST_FRAMES} more"
        if at < _MOST_FRAMES // 2 or at >= len(frames) - _MOST_FRAMES // 2:
            yield f"{lead} {frame}"
        lead = f"from the {frame.interrupt} interrupt, during" if frame.interrupt else "called from"


def describe_address(
    address: int, debug: DebugInfo, place: int | None = None, bank: int = 1
) -> str:
    """As `$C0B5 (list+4)`. An address in ROM needs its `place`, and one in RAM its `bank`."""
    if address >= VRAM_START or place is None:
        symbol = debug.variable_at(address, bank)
    else:
        symbol = next(iter(debug.labels_at(place)), None)
    name = f" ({debug.name_of(symbol)}+{address - symbol.address})" if symbol else ""
    return f"${address:04X}{name}"


def address_of(place: int) -> int:
    return place if place < ROM_BANK_SIZE else ROM_BANK_SIZE + place % ROM_BANK_SIZE


def _frame(place: int, entry: OpenCall | None, debug: DebugInfo) -> Frame:
    """A library's routines run into each other, so there the name that was called counts."""
    names = _names_at(place, debug)
    code = debug.layout.code
    is_own = any(place in share for share in code) if code else bool(names)
    if code and not is_own:
        called = _names_at(entry.callee, debug) if entry else [""]
        # A call through a pointer enters by a go-between, whose name tells nothing.
        is_indirect = (
            entry and entry.way == Way.BY_CALL and _GO_BETWEEN.fullmatch("".join(called[:1]))
        )
        names = names if is_indirect else called
    routine, *others = names or [""]
    return Frame(routine, place, is_own, other_names=tuple(filter(str.isidentifier, others)))


def _names_at(place: int, debug: DebugInfo) -> list[str]:
    return [debug.name_of(label) for label in debug.labels_at(place)]


def _is_jump(calls: Sequence[OpenCall], level: Frame) -> bool:
    """A loop at the very start of a function looks like a jump to that function."""
    return any(call.way == Way.BY_JUMP and call.caller == level.place for call in calls)
