"""The cartridge header, $0100-$014F, as Pan Docs lays it out.

$0104 logo, $0134 title, $0143 CGB flag, $0146 SGB flag, $0147 type, $0148 ROM size,
$0149 RAM size, $014A destination, $014B licensee, $014C version, $014D and $014E checksums.
"""

from dataclasses import dataclass
from enum import StrEnum

from cartsmith.base.errors import CartsmithError

KIB = 1024
BANK_SIZE = 16 * KIB
SMALLEST_ROM = 2 * BANK_SIZE

LOGO_AT = 0x104
TITLE_AT = 0x134
CGB_FLAG_AT = 0x143
SGB_FLAG_AT = 0x146
TYPE_AT = 0x147
ROM_SIZE_AT = 0x148
RAM_SIZE_AT = 0x149
DESTINATION_AT = 0x14A
LICENSEE_AT = 0x14B
VERSION_AT = 0x14C
HEADER_CHECKSUM_AT = 0x14D
GLOBAL_CHECKSUM_AT = 0x14E
HEADER_END = 0x150

TITLE_LENGTH = CGB_FLAG_AT - TITLE_AT
SGB_SUPPORTED = 0x03
OVERSEAS = 0x01
NEW_LICENSEE = 0x33

# The boot ROM starts no cartridge that lacks these bytes.
LOGO = bytes.fromhex(
    "CEED6666CC0D000B03730083000C000D0008111F8889000E"
    "DCCC6EE6DDDDD999BBBB67636E0EECCCDDDC999FBBB9333E"
)


class Mapper(StrEnum):
    NONE = "none"
    MBC1 = "MBC1"
    MBC3 = "MBC3"
    MBC5 = "MBC5"


class Target(StrEnum):
    """`DUAL` runs on both consoles, in colour on a CGB; `CGB` runs on a CGB alone."""

    DMG = "dmg"
    DUAL = "dual"
    CGB = "cgb"


CGB_FLAGS = {Target.DMG: 0x00, Target.DUAL: 0x80, Target.CGB: 0xC0}
RAM_SIZE_CODES = {0: 0x00, 8: 0x02, 32: 0x03, 64: 0x05, 128: 0x04}
MAX_RAM_KIB = {Mapper.NONE: 8, Mapper.MBC1: 32, Mapper.MBC3: 32, Mapper.MBC5: 128}
# As many as one write of SWITCH_ROM reaches.
MAX_BANKS = {Mapper.NONE: 2, Mapper.MBC1: 32, Mapper.MBC3: 128, Mapper.MBC5: 256}
# Alone, with RAM, with RAM and a battery.
TYPE_CODES = {
    Mapper.NONE: (0x00, 0x08, 0x09),
    Mapper.MBC1: (0x01, 0x02, 0x03),
    Mapper.MBC3: (0x11, 0x12, 0x13),
    Mapper.MBC5: (0x19, 0x1A, 0x1B),
}


@dataclass(frozen=True)
class Header:
    """What a game chooses of its header. A choice that no cartridge has is a CartsmithError."""

    title: str = ""
    mapper: Mapper = Mapper.NONE
    ram_kib: int = 0
    battery: bool = False
    target: Target = Target.DUAL
    sgb: bool = False

    def __post_init__(self) -> None:
        if len(self.title) > TITLE_LENGTH:
            raise CartsmithError(
                f"the title has {len(self.title)} characters; a header holds {TITLE_LENGTH}"
            )
        if not (self.title.isascii() and self.title.isprintable()):
            raise CartsmithError(f"the title {self.title!r} is not printable ASCII")
        sizes = [size for size in RAM_SIZE_CODES if size <= MAX_RAM_KIB[self.mapper]]
        if self.ram_kib not in sizes:
            raise CartsmithError(
                f"mapper {self.mapper} cannot have {self.ram_kib} KiB of RAM",
                hint=f"its sizes are {', '.join(map(str, sizes))}",
            )
        if self.battery and not self.ram_kib:
            raise CartsmithError("the battery has no RAM to keep", hint="add `ram: 8`")


def header_checksum(rom: bytes | bytearray) -> int:
    return -sum(byte + 1 for byte in rom[TITLE_AT:HEADER_CHECKSUM_AT]) & 0xFF


def global_checksum(rom: bytes | bytearray) -> int:
    return (sum(rom) - sum(rom[GLOBAL_CHECKSUM_AT:HEADER_END])) & 0xFFFF


def with_header(image: bytes, header: Header) -> bytes:
    """`image`, whose size is a power of two from 32 KiB, with its header and checksums set."""
    rom = bytearray(image)
    rom[LOGO_AT:HEADER_END] = LOGO.ljust(HEADER_END - LOGO_AT, b"\0")
    rom[TITLE_AT : TITLE_AT + len(header.title)] = header.title.encode("ascii")
    rom[CGB_FLAG_AT] = CGB_FLAGS[header.target]
    rom[CGB_FLAG_AT + 1 : SGB_FLAG_AT] = b"00"  # The new licensee code for "none".
    rom[SGB_FLAG_AT] = SGB_SUPPORTED if header.sgb else 0
    rom[TYPE_AT] = TYPE_CODES[header.mapper][bool(header.ram_kib) + header.battery]
    rom[ROM_SIZE_AT] = (len(rom) // SMALLEST_ROM).bit_length() - 1
    rom[RAM_SIZE_AT] = RAM_SIZE_CODES[header.ram_kib]
    rom[DESTINATION_AT] = OVERSEAS
    rom[LICENSEE_AT] = NEW_LICENSEE
    rom[HEADER_CHECKSUM_AT] = header_checksum(rom)
    rom[GLOBAL_CHECKSUM_AT:HEADER_END] = global_checksum(rom).to_bytes(2, "big")
    return bytes(rom)
