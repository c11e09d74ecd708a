"""A hUGETracker song, whatever its file's version, and the order in which its rows are played."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem

ROWS = 64
SUBPATTERN_ROWS = 32
NOTES = 72
NO_NOTE = 90
WAVE_CHANNEL, NOISE_CHANNEL = 2, 3
# The tracker's timer counts this often in a second, and ticks each time that it passes 255.
_TIMER_RATE = 4096
_FRAME_RATE = 4194304 / 70224


class Family(IntEnum):
    """Each family has its own 15 instruments."""

    DUTY = 0
    WAVE = 1
    NOISE = 2


FAMILY_OF_CHANNEL = (Family.DUTY, Family.DUTY, Family.WAVE, Family.NOISE)


class EffectCode(IntEnum):
    """The effects that bear on which data a song needs."""

    CALL_ROUTINE = 0x6
    # On the wave channel, its parameter is the number of a wave.
    SET_TIMBRE = 0x9
    JUMP = 0xB
    BREAK = 0xD
    SET_SPEED = 0xF


class PatternCell(NamedTuple):
    """One row of one channel. Instruments count from 1, and 0 is none."""

    note: int = NO_NOTE
    instrument: int = 0
    effect: int = 0
    parameter: int = 0


class SubpatternTick(NamedTuple):
    """One tick of a subpattern. `note` is 36 plus the semitones to add to the playing note.

    `jump` is the step to take next, counted from 1, or 0 to go straight on.
    """

    note: int = NO_NOTE
    jump: int = 0
    effect: int = 0
    parameter: int = 0


Pattern = tuple[PatternCell, ...]
# The four channels' patterns, which play side by side.
Order = tuple[Pattern, ...]


class Instrument(NamedTuple):
    """The defaults are those of the tracker's new instruments."""

    length: int = 0
    has_length: bool = False
    volume: int = 15
    gets_louder: bool = False
    envelope_pace: int = 0
    sweep_pace: int = 0
    sweeps_down: bool = True
    sweep_shift: int = 0
    duty: int = 2
    wave_level: int = 1
    wave: int = 0
    short_noise: bool = False
    subpattern: tuple[SubpatternTick, ...] = ()


@dataclass(frozen=True)
class Song:
    """`instruments[family][n - 1]` is instrument n. A wave is 16 bytes, as in wave RAM.

    A tick is one call of the driver. `timer_modulo` is None if that is once a frame.
    """

    file: Path
    title: str
    artist: str
    ticks_per_row: int
    timer_modulo: int | None
    instruments: tuple[tuple[Instrument, ...], ...]
    waves: tuple[bytes, ...]
    orders: tuple[Order, ...]
    warnings: tuple[Problem, ...]

    @property
    def ticks_per_second(self) -> float:
        modulo = self.timer_modulo
        return _FRAME_RATE if modulo is None else _TIMER_RATE / (256 - modulo)


class SongPass(NamedTuple):
    """One pass through a song. `starts` has the tick at which each (order, row) begins.

    After `ticks` ticks, the song goes on from `loop_tick`.
    """

    starts: dict[tuple[int, int], int]
    ticks: int
    loop_tick: int


def jump_in(order: Order, row: int) -> tuple[int, int] | None:
    """The order and row that this row's effects lead to, each from 1. Order 0 is the next one."""
    to_order = to_row = 0
    for pattern in order:
        cell = pattern[row]
        if cell.effect == EffectCode.JUMP:
            to_order, to_row = cell.parameter, to_row or 1
        elif cell.effect == EffectCode.BREAK:
            to_row = cell.parameter
    return (to_order, to_row) if to_row else None


def one_pass(song: Song) -> SongPass:
    """Follows the patterns' jumps and speeds as the driver does, until a row comes again."""
    starts: dict[tuple[int, int], int] = {}
    order = row = tick = 0
    speed = song.ticks_per_row
    while (order, row) not in starts:
        starts[order, row] = tick
        for pattern in song.orders[order]:
            if pattern[row].effect == EffectCode.SET_SPEED:
                speed = pattern[row].parameter or 256
        tick += speed
        order, row = _after(song, order, row)
    return SongPass(starts, tick, starts[order, row])


def _after(song: Song, order: int, row: int) -> tuple[int, int]:
    following = (order + 1) % len(song.orders)
    jump = jump_in(song.orders[order], row)
    if jump is None:
        return (order, row + 1) if row + 1 < ROWS else (following, 0)
    to_order, to_row = jump
    if to_order > len(song.orders):
        cause = f"B{to_order:02X} jumps to order {to_order}, but the last is {len(song.orders)}"
    elif to_row > ROWS:
        cause = f"D{to_row:02X} jumps past the end of a pattern; D{ROWS:02X} is its last row"
    else:
        return to_order - 1 if to_order else following, to_row - 1
    # Orders count from 1, as in effect B. Rows count from 0, as the tracker shows them.
    raise CartsmithError(
        f"order {order + 1}, row {row}: {cause}",
        file=song.file,
        hint="the driver would play stray bytes. The effect's number is hexadecimal, from 01",
    )
