"""How large a board may be. The C and assembly headers of limits are generated from these."""

from dataclasses import dataclass

MIN_SIDE = 2
SEEDS = 1 << 32


@dataclass(frozen=True)
class Limits:
    width: int
    height: int


# The Game Boy's tile map.
CARTRIDGE = Limits(width=32, height=32)
# A terminal of 80 columns, less the row numbers.
TERMINAL = Limits(width=76, height=16)
# One shared library holds both.
HOST = Limits(max(CARTRIDGE.width, TERMINAL.width), max(CARTRIDGE.height, TERMINAL.height))
