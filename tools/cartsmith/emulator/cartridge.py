"""A ROM file as a cartridge: what its header says is in it, and the `.sav` file of its battery.

A `.sav` holds the RAM. An MBC3's clock follows, as BGB and mGBA write it: its five registers and
their latched copies, four bytes each, and then the Unix time of writing in four or eight bytes.
An MBC2's half-bytes have a byte each; mGBA's files, which have two in a byte, are read too.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_bytes
from cartsmith.emulator.names import Model
from cartsmith.rom import header
from cartsmith.rom.check import LARGEST_ROM, RAM_KIB
from cartsmith.rom.debug_info import DebugInfo
from cartsmith.rom.header import KIB, Mapper, Target

CLOCK_REGISTERS = 5
NEW_CLOCK = bytes(CLOCK_REGISTERS)

_BATTERY_TYPES = (
    *(codes[-1] for codes in (*header.TYPE_CODES.values(), header.RUMBLE_TYPE_CODES)),
    *header.CLOCK_TYPE_CODES,
)
_REGISTER_BYTES = 4
_CLOCK_BYTES = 2 * CLOCK_REGISTERS * _REGISTER_BYTES


class Save(NamedTuple):
    sram: bytes
    clock: bytes = NEW_CLOCK
    written_at: int | None = None
    """The Unix time at which the clock stood so, if the file says."""


@dataclass(frozen=True)
class Cartridge:
    """It holds the ROM's bytes, since the next build removes the file."""

    path: Path
    image: bytes
    debug: DebugInfo = field(compare=False, repr=False)

    @staticmethod
    def read(path: Path) -> "Cartridge":
        image = read_bytes(path, LARGEST_ROM)
        if len(image) < header.SMALLEST_ROM or len(image) % header.BANK_SIZE:
            raise CartsmithError(f"no cartridge has {len(image)} bytes of ROM", file=path)
        if image[header.HEADER_CHECKSUM_AT] != header.header_checksum(image):
            raise CartsmithError("its header checksum is wrong, so no console starts it", file=path)
        return Cartridge(path, image, DebugInfo(path))

    @property
    def title(self) -> str:
        text = self.image[header.TITLE_AT : header.CGB_FLAG_AT + 1].partition(b"\0")[0]
        return "".join(filter(str.isprintable, text.decode("ascii", "ignore"))).strip()

    @property
    def target(self) -> Target:
        flag = self.image[header.CGB_FLAG_AT]
        return Target.DMG if not flag & 0x80 else Target.CGB if flag & 0x40 else Target.DUAL

    @property
    def model(self) -> Model:
        """The console that shows it best."""
        return "dmg" if self.target is Target.DMG else "cgb"

    @property
    def mapper(self) -> Mapper | None:
        return header.mapper_of(self.image[header.TYPE_AT])

    @property
    def sram_size(self) -> int:
        if self.mapper is Mapper.MBC2:
            return header.MBC2_RAM_BYTES
        return RAM_KIB.get(self.image[header.RAM_SIZE_AT], 0) * KIB

    @property
    def has_clock(self) -> bool:
        return self.image[header.TYPE_AT] in header.CLOCK_TYPE_CODES

    @property
    def has_battery(self) -> bool:
        keeps_something = self.sram_size > 0 or self.has_clock
        return keeps_something and self.image[header.TYPE_AT] in _BATTERY_TYPES

    @property
    def save_file(self) -> Path:
        return self.path.with_suffix(".sav")

    def split_save(self, data: bytes) -> Save:
        """Parts a `.sav` file's RAM, of whatever size, from its clock."""
        if self.mapper is Mapper.MBC2 and 2 * len(data) == self.sram_size:
            return Save(bytes(byte >> shift & 15 for byte in data for shift in (0, 4)))
        tail = len(data) % KIB
        if not self.has_clock or tail - _CLOCK_BYTES not in (4, 8):
            return Save(data)
        clock, written_at = data[-tail:][:_CLOCK_BYTES], data[-tail:][_CLOCK_BYTES:]
        registers = clock[::_REGISTER_BYTES][:CLOCK_REGISTERS]
        return Save(data[:-tail], registers, int.from_bytes(written_at, "little"))

    def join_save(self, save: Save) -> bytes:
        if not self.has_clock:
            return save.sram
        clock = b"".join(value.to_bytes(_REGISTER_BYTES, "little") for value in 2 * save.clock)
        return save.sram + clock + (save.written_at or 0).to_bytes(8, "little")
