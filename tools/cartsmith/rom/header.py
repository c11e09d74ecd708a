"""The cartridge header, $0100-$014F, as Pan Docs lays it out.

$0104 logo, $0134 title, $0143 CGB flag, $0146 SGB flag, $0147 type, $0148 ROM size,
$0149 RAM size, $014A destination, $014B licensee, $014C version, $014D and $014E checksums.
"""

import zlib
from dataclasses import dataclass
from enum import StrEnum

from cartsmith.base.errors import CartsmithError

KIB = 1024
BANK_SIZE = 16 * KIB
SMALLEST_ROM = 2 * BANK_SIZE
RAM_BANK_KIB = 8

LOGO_AT = 0x104
TITLE_AT = 0x134
GAME_ID_AT = 0x13F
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
GAME_ID_LENGTH = CGB_FLAG_AT - GAME_ID_AT
SGB_SUPPORTED = 0x03
OVERSEAS = 0x01
NEW_LICENSEE = 0x33
NO_LICENSEE = "00"

# The boot ROM starts no cartridge that lacks these bytes.
LOGO = bytes.fromhex(
    "CEED6666CC0D000B03730083000C000D0008111F8889000E"
    "DCCC6EE6DDDDD999BBBB67636E0EECCCDDDC999FBBB9333E"
)


class Mapper(StrEnum):
    NONE = "none"
    MBC1 = "MBC1"
    MBC2 = "MBC2"
    MBC3 = "MBC3"
    MBC5 = "MBC5"


class Target(StrEnum):
    """`DUAL` runs on both consoles, in colour on a CGB; `CGB` runs on a CGB alone."""

    DMG = "dmg"
    DUAL = "dual"
    CGB = "cgb"


class Market(StrEnum):
    JAPAN = "japan"
    OVERSEAS = "overseas"


CGB_FLAGS = {Target.DMG: 0x00, Target.DUAL: 0x80, Target.CGB: 0xC0}
RAM_SIZE_CODES = {0: 0x00, 8: 0x02, 32: 0x03, 64: 0x05, 128: 0x04}
# MBC2 has 512 half-bytes of its own, which the header does not count.
MAX_RAM_KIB = {Mapper.NONE: 8, Mapper.MBC1: 32, Mapper.MBC2: 0, Mapper.MBC3: 32, Mapper.MBC5: 128}
MBC2_RAM_BYTES = 512
# The motor takes the highest bit of the RAM bank's number.
MAX_RAM_KIB_WITH_RUMBLE = 64
# As many as one write of SWITCH_ROM reaches.
MAX_BANKS = {Mapper.NONE: 2, Mapper.MBC1: 32, Mapper.MBC2: 16, Mapper.MBC3: 128, Mapper.MBC5: 256}
# Alone, with RAM, with RAM and a battery.
TYPE_CODES = {
    Mapper.NONE: (0x00, 0x08, 0x09),
    Mapper.MBC1: (0x01, 0x02, 0x03),
    Mapper.MBC2: (0x05, 0x05, 0x06),
    Mapper.MBC3: (0x11, 0x12, 0x13),
    Mapper.MBC5: (0x19, 0x1A, 0x1B),
}
RUMBLE_TYPE_CODES = (0x1C, 0x1D, 0x1E)
# Without RAM and with it. A clock always has a battery.
CLOCK_TYPE_CODES = (0x0F, 0x10)


@dataclass(frozen=True)
class Header:
    """What a game chooses of its header. A choice that no cartridge has is a CartsmithError.

    `licensee` is two characters, or a number for the older one-byte code. With `cartridge_type`,
    that byte is written as given, and `mapper` only says how many banks there can be.

    `given` is for a game whose source may write its own header: only those keys of cart.yaml count.
    """

    title: str = ""
    mapper: Mapper = Mapper.NONE
    ram_kib: int = 0
    battery: bool = False
    target: Target = Target.DUAL
    sgb: bool = False
    rtc: bool = False
    rumble: bool = False
    licensee: str | int = NO_LICENSEE
    region: Market = Market.OVERSEAS
    version: int = 0
    cartridge_type: int | None = None
    game_id: str = ""
    given: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if len(self.game_id) not in (0, GAME_ID_LENGTH) or not _is_printable_ascii(self.game_id):
            raise CartsmithError(f"the game's ID {self.game_id!r} is not four ASCII characters")
        if len(self.title) > (most := TITLE_LENGTH - len(self.game_id)):
            beside = " beside a `game_id`" * bool(self.game_id)
            raise CartsmithError(
                f"the title has {len(self.title)} characters; a header holds {most}{beside}"
            )
        if not _is_printable_ascii(self.title):
            raise CartsmithError(f"the title {self.title!r} is not printable ASCII")
        self._check_licensee()
        for has_it, name, mapper in (
            (self.rtc, "a clock", Mapper.MBC3),
            (self.rumble, "rumble", Mapper.MBC5),
        ):
            if has_it and self.mapper is not mapper:
                cause = f"mapper {self.mapper} cannot have {name}"
                raise CartsmithError(cause, hint=f"only {mapper} can")
        self._check_ram()

    def _check_licensee(self) -> None:
        if isinstance(self.licensee, int):
            if self.sgb and self.licensee != NEW_LICENSEE:
                cause = "a Super Game Boy ignores a cartridge with a one-byte licensee code"
                raise CartsmithError(cause, hint='give two characters, such as "01"')
        elif len(self.licensee) != len(NO_LICENSEE) or not _is_printable_ascii(self.licensee):
            raise CartsmithError(
                f"the licensee {self.licensee!r} is not two ASCII characters",
                hint='write it as "01"; the older one-byte code is written as 0x01',
            )

    def _check_ram(self) -> None:
        most = MAX_RAM_KIB_WITH_RUMBLE if self.rumble else MAX_RAM_KIB[self.mapper]
        is_any = self.cartridge_type is not None
        sizes = [size for size in RAM_SIZE_CODES if size <= most or is_any]
        if self.ram_kib not in sizes:
            raise CartsmithError(
                f"mapper {self.mapper}{' with rumble' * self.rumble} "
                f"cannot have {self.ram_kib} KiB of RAM",
                hint=f"its sizes are {', '.join(map(str, sizes))}"
                if most
                else f"it has {MBC2_RAM_BYTES} half-bytes of its own: leave `ram` out",
            )
        if self.battery and not (self.ram_bytes or self.rtc or self.leaves_to_source("ram")):
            raise CartsmithError("the battery has no RAM to keep", hint="add `ram: 8`")

    def leaves_to_source(self, key: str) -> bool:
        return self.given is not None and key not in self.given

    @property
    def ram_bytes(self) -> int:
        return MBC2_RAM_BYTES if self.mapper is Mapper.MBC2 else self.ram_kib * KIB

    @property
    def type_code(self) -> int:
        if self.cartridge_type is not None:
            return self.cartridge_type
        ram = bool(self.ram_kib)
        return type_code(
            self.mapper, ram=ram, battery=self.battery, rtc=self.rtc, rumble=self.rumble
        )


def type_code(mapper: Mapper, *, ram: bool, battery: bool, rtc: bool, rumble: bool) -> int:
    if rtc:
        return CLOCK_TYPE_CODES[ram]
    return (RUMBLE_TYPE_CODES if rumble else TYPE_CODES[mapper])[2 if battery else ram]


def size_code(rom_bytes: int) -> int:
    return (rom_bytes // SMALLEST_ROM).bit_length() - 1


def mapper_of(type_code: int) -> Mapper | None:
    """None for a type whose mapper is none of these."""
    if type_code in CLOCK_TYPE_CODES:
        return Mapper.MBC3
    if type_code in RUMBLE_TYPE_CODES:
        return Mapper.MBC5
    return next((mapper for mapper in Mapper if type_code in TYPE_CODES[mapper]), None)


def _is_printable_ascii(text: str) -> bool:
    return text.isascii() and text.isprintable()


def code_checksum(image: bytes) -> int:
    """Tells one link from another. The ROMs of one link differ only in their headers."""
    return zlib.crc32(memoryview(image)[HEADER_END:])


def header_checksum(rom: bytes | bytearray) -> int:
    return -sum(byte + 1 for byte in rom[TITLE_AT:HEADER_CHECKSUM_AT]) & 0xFF


def global_checksum(rom: bytes | bytearray) -> int:
    # The low half of Adler-32 is one more than the bytes' sum, if that is under 65,521. It is five
    # times as quick as `sum`, which matters for a ROM of megabytes.
    blocks = range(0, len(rom), 256)
    total = sum(zlib.adler32(rom[at : at + 256]) & 0xFFFF for at in blocks) - len(blocks)
    return (total - sum(rom[GLOBAL_CHECKSUM_AT:HEADER_END])) & 0xFFFF


def with_header(image: bytes, header: Header) -> bytes:
    """`image`, whose size is a power of two from 32 KiB, with its header and checksums set."""
    rom = bytearray(image)
    rom[LOGO_AT:HEADER_END] = LOGO.ljust(HEADER_END - LOGO_AT, b"\0")
    rom[TITLE_AT : TITLE_AT + len(header.title)] = header.title.encode("ascii")
    rom[CGB_FLAG_AT - len(header.game_id) : CGB_FLAG_AT] = header.game_id.encode("ascii")
    rom[CGB_FLAG_AT] = CGB_FLAGS[header.target]
    code = header.licensee
    new_code, old_code = (code, NEW_LICENSEE) if isinstance(code, str) else (NO_LICENSEE, code)
    rom[CGB_FLAG_AT + 1 : SGB_FLAG_AT] = new_code.encode("ascii")
    rom[SGB_FLAG_AT] = SGB_SUPPORTED if header.sgb else 0
    rom[TYPE_AT] = header.type_code
    rom[ROM_SIZE_AT] = size_code(len(rom))
    rom[RAM_SIZE_AT] = RAM_SIZE_CODES[header.ram_kib]
    rom[DESTINATION_AT] = OVERSEAS if header.region is Market.OVERSEAS else 0
    rom[LICENSEE_AT] = old_code
    rom[VERSION_AT] = header.version
    return with_checksums(rom)


def with_checksums(rom: bytearray) -> bytes:
    rom[HEADER_CHECKSUM_AT] = header_checksum(rom)
    rom[GLOBAL_CHECKSUM_AT:HEADER_END] = global_checksum(rom).to_bytes(2, "big")
    return bytes(rom)
