"""The watchdog's profiler as Python sees it: which routine each byte is in, and their costs."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cartsmith.emulator.memory import VRAM_START
from cartsmith.emulator.watchdog.machine.binding import MAX_ROUTINES, Machine, ProfilerHead
from cartsmith.emulator.watchdog.profile import Cost
from cartsmith.rom import Symbol
from cartsmith.rom.debug_info import NO_ADDRESS, place_of

Costs = NDArray[np.int64]

# The columns of profiler.h's Cost.
_OWN, _TOTAL, _CALLS, _JUMPS, _POLLED, _COLUMNS = 0, 1, 2, 3, 4, 6
_UNNAMED = "(unnamed)"
_UNLESS_NAMED = {
    0x00: "(rst)",
    0x40: "(VBlank interrupt)",
    0x48: "(STAT interrupt)",
    0x50: "(timer interrupt)",
    0x58: "(serial interrupt)",
    0x60: "(joypad interrupt)",
    0x68: _UNNAMED,
    0x100: "(start)",
}
_DELAY = "delay"


class Meter:
    """The machine has one profiler, so a new meter takes it from the last."""

    def __init__(
        self, machine: Machine, rom_size: int, symbols: Iterable[Symbol], finds_waits: bool
    ) -> None:
        starts, names = zip(*sorted(_names_by_offset(rom_size, symbols).items()), strict=True)
        self._names: list[str] = list(dict.fromkeys((_UNNAMED, *names)))[:MAX_ROUTINES]
        numbers = {name: number for number, name in enumerate(self._names)}
        routine_at = np.repeat(
            np.array([numbers.get(name, 0) for name in names], np.uint16),
            np.diff([*starts, rom_size + 1]),
        )
        machine.view(machine.routine_at(), routine_at.nbytes)[:] = routine_at.tobytes()
        costs = machine.view(machine.costs(), len(numbers) * _COLUMNS * np.int64().nbytes)
        self._costs = np.frombuffer(costs, np.int64).reshape(-1, _COLUMNS)
        self._costs[:] = 0
        self._machine, size = machine, machine.profiler_size()
        machine.view(machine.profiler(), size)[:] = bytes(size)
        self.head = head = machine.struct(ProfilerHead, machine.profiler())
        head.finds_waits, head.delay = finds_waits, numbers.get(_DELAY, len(numbers))

    @property
    def halted_cycles(self) -> int:
        return int(self.head.halted_cycles)

    @property
    def deepest_calls(self) -> list[str]:
        """The routines that were open when the stack was deepest, the outermost first."""
        return [self._names[number] for number in self.head.deepest[: self.head.deepest_count]]

    def costs(self) -> Costs:
        """All so far. The difference of two is the cost of the time between them."""
        self._machine.settle()
        return self._costs.copy()

    def by_routine(self, costs: Costs, *, jumps: bool = True) -> dict[str, Cost]:
        """The costliest first. With `jumps`, `calls` takes in those, as C's tail calls need."""
        table = costs[:, [_OWN, _TOTAL, _CALLS]]
        table[:, _CALLS] += costs[:, _JUMPS] * jumps
        rows = zip(self._names, table.tolist(), strict=True)
        used = {name: Cost(*row) for name, row in rows if any(row)}
        return dict(sorted(used.items(), key=lambda item: -item[1].own))

    def pollers(self, costs: Costs) -> list[str]:
        """The routines that polled, the longest first."""
        polled = costs[:, _POLLED]
        return [self._names[row] for row in np.argsort(-polled, kind="stable") if polled[row]]


def _names_by_offset(rom_size: int, symbols: Iterable[Symbol]) -> dict[int, str]:
    """Each name runs to the next. The offset after the ROM's last stands for RAM."""
    names, ends, cuts = dict(_UNLESS_NAMED), {}, set()
    # In a tie the last wins: a C name, and of those the one that has the size.
    routines = (each for each in symbols if not each.is_local)
    for symbol in sorted(routines, key=lambda each: (each.name.startswith("_"), each.size > 0)):
        offset = place_of(symbol.bank, symbol.address)
        if NO_ADDRESS.fullmatch(symbol.name):
            cuts.add(offset)
        elif symbol.address < VRAM_START and offset < rom_size:
            names[offset] = symbol.name.removeprefix("_")
            if symbol.size and offset + symbol.size < rom_size:
                ends[offset + symbol.size] = _UNNAMED
    ends = {offset: name for offset, name in ends.items() if offset not in cuts}
    return ends | names | {rom_size: "(code in RAM)"}
