"""The watchdog's profiler as Python sees it: which routine each byte is in, and their costs."""

import numpy as np
from numpy.typing import NDArray

from cartsmith.emulator.memory import (
    ADDRESS_END,
    ECHO_START,
    VRAM_START,
    WRAM_BANK_SIZE,
    WRAM_START,
)
from cartsmith.emulator.watchdog.backtrace import INTERRUPTS
from cartsmith.emulator.watchdog.machine.binding import MAX_ROUTINES, Machine, ProfilerHead
from cartsmith.emulator.watchdog.profile import Cost
from cartsmith.rom.debug_info import DebugInfo, place_of

Costs = NDArray[np.int64]

# The columns of profiler.h's Cost.
_OWN, _TOTAL, _CALLS, _JUMPS, _POLLED, _COLUMNS = 0, 1, 2, 3, 4, 6
_UNNAMED, _IN_RAM = "(unnamed)", "(code in RAM)"
# profiler.h knows these by their numbers.
_FIRST_NAMES = (_UNNAMED, *(f"({name} interrupt)" for name in INTERRUPTS.values()))
_DELAY = "delay"


class Meter:
    """The machine has one profiler, so a new meter takes it from the last."""

    def __init__(
        self, machine: Machine, rom_size: int, debug: DebugInfo, finds_waits: bool
    ) -> None:
        starts, names = zip(*sorted(_names_by_offset(rom_size, debug).items()), strict=True)
        self._names: list[str] = list(dict.fromkeys((*_FIRST_NAMES, *names)))[:MAX_ROUTINES]
        numbers = {name: number for number, name in enumerate(self._names)}
        routine_at = np.repeat(
            np.array([numbers.get(name, 0) for name in names], np.uint16),
            np.diff([*starts, rom_size + ADDRESS_END - VRAM_START]),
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


def _names_by_offset(rom_size: int, debug: DebugInfo) -> dict[int, str]:
    """Each name runs to the next. The addresses of RAM follow the ROM's last offset."""
    names, ends, cuts = {0: "(rst)", 0x100: "(start)", rom_size: _IN_RAM}, {}, set()
    symbols = [each for each in debug.known_symbols.values() if not each.is_local]
    # The profiler does not tell the banks of RAM apart.
    has_banks = any(each.address >= WRAM_START and each.bank > 1 for each in symbols)
    unknown = range(WRAM_START + WRAM_BANK_SIZE, ECHO_START) if has_banks else ()
    # In a tie the last wins: a C name, and of those the one that has the size.
    for symbol in sorted(symbols, key=lambda each: (each.name.startswith("_"), each.size > 0)):
        offset, name = place_of(symbol.bank, symbol.address), debug.spelling(symbol.name)
        if not debug.is_address(symbol):
            cuts.add(offset)
        elif symbol.address < VRAM_START and offset < rom_size:
            names[offset] = name
            if symbol.size and offset + symbol.size < rom_size:
                ends[offset + symbol.size] = _UNNAMED
        elif symbol.size and symbol.address >= WRAM_START and symbol.address not in unknown:
            offset = rom_size + symbol.address - VRAM_START
            names[offset], ends[offset + symbol.size] = name, _IN_RAM
    return {offset: name for offset, name in ends.items() if offset not in cuts} | names
