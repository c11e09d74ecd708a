"""Emulated cycles by symbol."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cartsmith.emulator.memory import ROM_BANK_SIZE, VRAM_START
from cartsmith.rom import Symbol

# Rows that follow the ROM's in the table of costs.
EXTRA_ROWS = ("(code in RAM)", "(halted)")
_UNLESS_NAMED = {
    0x00: "(rst)",
    0x40: "(VBlank interrupt)",
    0x48: "(STAT interrupt)",
    0x50: "(timer interrupt)",
    0x58: "(serial interrupt)",
    0x60: "(joypad interrupt)",
    0x68: "(unnamed)",
}
_SHOWN_ROWS = 25


@dataclass
class Cost:
    """M-cycles. `own` is spent between the symbol and the next one. `total` runs from each call to
    its return, less halts and interrupts, and is 0 for code that is only jumped to."""

    own: int = 0
    total: int = 0
    calls: int = 0


@dataclass
class Profile:
    """Filled in when the `with` block ends. Print it for a table."""

    routines: dict[str, Cost] = field(default_factory=dict)
    """By name, without C's leading underscore, the costliest first."""
    halted: int = 0

    @property
    def busy(self) -> int:
        return sum(cost.own for cost in self.routines.values())

    def __str__(self) -> str:
        lines = [f"{'own':>11} {'share':>6} {'total':>11} {'calls':>8}  routine"]
        for name, cost in list(self.routines.items())[:_SHOWN_ROWS]:
            share = cost.own / (self.busy or 1)
            lines.append(f"{cost.own:11,} {share:6.1%} {cost.total:11,} {cost.calls:8,}  {name}")
        return "\n".join([*lines, f"{self.busy:11,} M-cycles busy, {self.halted:,} halted"])


def fill(profile: Profile, costs: NDArray[np.uint64], symbols: Iterable[Symbol]) -> None:
    """`costs` has a row of own, total and calls for each byte of ROM, and then EXTRA_ROWS."""
    names = dict(_UNLESS_NAMED)
    for symbol in sorted(symbols, key=lambda s: s.name.startswith("_")):  # C names win a tie.
        if symbol.address < VRAM_START:
            bank = max(symbol.bank, 1) if symbol.address >= ROM_BANK_SIZE else 0
            offset = bank * ROM_BANK_SIZE + symbol.address % ROM_BANK_SIZE
            names[offset] = symbol.name.removeprefix("_")
    names |= dict(enumerate(EXTRA_ROWS, len(costs) - len(EXTRA_ROWS)))
    starts = sorted(names)
    routines: dict[str, Cost] = {}
    for offset in np.flatnonzero(costs.any(axis=1)).tolist():
        cost = routines.setdefault(names[starts[bisect_right(starts, offset) - 1]], Cost())
        own, total, calls = costs[offset].tolist()
        cost.own += own
        if offset in names:  # A routine's calls of its own local labels are in its total already.
            cost.total += total
            cost.calls += calls
    profile.halted = routines.pop(EXTRA_ROWS[-1], Cost()).own
    profile.routines = dict(sorted(routines.items(), key=lambda item: -item[1].own))
