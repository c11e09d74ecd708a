"""Finds the parts of a song that hUGEDriver can ever read. The rest need not be stored."""

from typing import NamedTuple

from cartsmith.audio.music.song import (
    FAMILY_OF_CHANNEL,
    NO_NOTE,
    ROWS,
    SUBPATTERN_ROWS,
    EffectCode,
    Family,
    Instrument,
    Order,
    PatternCell,
    Song,
    SubpatternTick,
    jump_in,
)


class Needs(NamedTuple):
    """Each order and subpattern is cut after the last row that can be played.

    `instruments` has a dictionary for each family, by the tracker's numbers. `waves` and `routines`
    are sorted numbers.
    """

    orders: list[Order]
    instruments: list[dict[int, Instrument]]
    waves: list[int]
    routines: list[int]


def needs_of(song: Song) -> Needs:
    orders = _cut_orders(song)
    instruments = _instruments(song, orders)
    rows: list[set[PatternCell | SubpatternTick]] = [set() for _ in Family]
    for order in orders:
        for family, pattern in zip(FAMILY_OF_CHANNEL, order, strict=True):
            rows[family].update(pattern)
    for family in Family:
        rows[family].update(step for i in instruments[family].values() for step in i.subpattern)

    waves = {instrument.wave for instrument in instruments[Family.WAVE].values()}
    waves |= {row.parameter for row in rows[Family.WAVE] if row.effect == EffectCode.SET_TIMBRE}
    # For a number over 15, the driver reads across two waves. So each must stay where it is.
    if max(waves, default=0) >= len(song.waves):
        waves = set(range(len(song.waves)))
    calls = (row for each in rows for row in each if row.effect == EffectCode.CALL_ROUTINE)
    return Needs(orders, instruments, sorted(waves), sorted({row.parameter & 15 for row in calls}))


def _cut_orders(song: Song) -> list[Order]:
    """With hUGE_set_position a game can enter any order, at any row that an effect D names."""
    instruments = [i for family in _instruments(song, list(song.orders)) for i in family.values()]
    if any(
        s.effect in (EffectCode.JUMP, EffectCode.BREAK) for i in instruments for s in i.subpattern
    ):
        return list(song.orders)
    cells = {cell for order in song.orders for pattern in order for cell in pattern}
    last_entry = max(
        [0, *(cell.parameter - 1 for cell in cells if cell.effect == EffectCode.BREAK)]
    )
    cut = []
    for order in song.orders:
        end = next((row + 1 for row in range(last_entry, ROWS) if jump_in(order, row)), ROWS)
        cut.append(tuple(pattern[:end] for pattern in order))
    return cut


def _instruments(song: Song, orders: list[Order]) -> list[dict[int, Instrument]]:
    """The driver looks at a cell's instrument only if the cell has a note."""
    numbers: list[set[int]] = [set() for _ in Family]
    for order in orders:
        for family, pattern in zip(FAMILY_OF_CHANNEL, order, strict=True):
            numbers[family].update(cell.instrument for cell in pattern if cell.note != NO_NOTE)
    return [
        {n: _cut_subpattern(song.instruments[family][n - 1]) for n in sorted(numbers[family] - {0})}
        for family in Family
    ]


def _cut_subpattern(instrument: Instrument) -> Instrument:
    steps = list(instrument.subpattern)
    if not steps:
        return instrument
    # The driver has five bits for a jump, so one to step 32 is no jump. Nor does it know where a
    # subpattern ends, so the last step must jump.
    steps = [step._replace(jump=step.jump % SUBPATTERN_ROWS) for step in steps]
    steps[-1] = steps[-1]._replace(jump=steps[-1].jump or 1)
    reached, at = set(), 0
    while at not in reached:
        reached.add(at)
        at = steps[at].jump - 1 if steps[at].jump else at + 1
    kept = (steps[n] if n in reached else SubpatternTick() for n in range(max(reached) + 1))
    return instrument._replace(subpattern=tuple(kept))
