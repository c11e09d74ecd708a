"""Reads the header of any cartridge and finds what is wrong with it."""

from cartsmith.rom import header as at
from cartsmith.rom.header import KIB, SMALLEST_ROM, global_checksum, header_checksum

LARGEST_ROM_SIZE_CODE = 8
LARGEST_ROM = SMALLEST_ROM << LARGEST_ROM_SIZE_CODE
ENTRY_AT = 0x100

CARTRIDGE_TYPES = {
    0x00: "ROM only",
    0x01: "MBC1",
    0x02: "MBC1 + RAM",
    0x03: "MBC1 + RAM + battery",
    0x05: "MBC2",
    0x06: "MBC2 + battery",
    0x08: "ROM + RAM",
    0x09: "ROM + RAM + battery",
    0x0B: "MMM01",
    0x0C: "MMM01 + RAM",
    0x0D: "MMM01 + RAM + battery",
    0x0F: "MBC3 + timer + battery",
    0x10: "MBC3 + timer + RAM + battery",
    0x11: "MBC3",
    0x12: "MBC3 + RAM",
    0x13: "MBC3 + RAM + battery",
    0x19: "MBC5",
    0x1A: "MBC5 + RAM",
    0x1B: "MBC5 + RAM + battery",
    0x1C: "MBC5 + rumble",
    0x1D: "MBC5 + rumble + RAM",
    0x1E: "MBC5 + rumble + RAM + battery",
    0x20: "MBC6",
    0x22: "MBC7 + sensor + rumble + RAM + battery",
    0xFC: "Pocket Camera",
    0xFD: "Bandai TAMA5",
    0xFE: "HuC3",
    0xFF: "HuC1 + RAM + battery",
}
# These keep their memory in their own way, so the RAM size byte proves nothing.
_OWN_MEMORY = {0x20, 0x22, 0xFC, 0xFD, 0xFE}
# By the first word of the type. MBC1 and MBC3 count their large variants.
_ROM_LIMITS_KIB = {"ROM": 32, "MBC1": 2048, "MBC2": 256, "MBC3": 4096}
_RAM_LIMITS_KIB = {"ROM": 8, "MBC1": 32, "MBC3": 64, "HuC1": 32}
# From this size of ROM, MBC1's two high bank bits are wired to the ROM instead of the RAM.
_LARGE_MBC1_KIB, _LARGE_MBC1_RAM_KIB = 1024, 8
# Code 1 is not official, but old homebrew uses it.
RAM_KIB = {code: size for size, code in at.RAM_SIZE_CODES.items()} | {0x01: 2}
_CGB_BIT = 0x80
_CONSOLES = {0x80: "DMG, and CGB in colour", 0xC0: "CGB only"}
_DESTINATIONS = {0x00: "Japan", at.OVERSEAS: "overseas"}


def describe_header(rom: bytes) -> dict[str, str]:
    """Each field of the header in words. `rom` is at least as long as a header."""
    cgb, kind, ram = rom[at.CGB_FLAG_AT], rom[at.TYPE_AT], rom[at.RAM_SIZE_AT]
    title = rom[at.TITLE_AT : at.CGB_FLAG_AT + (0 if cgb & _CGB_BIT else 1)]
    declared = _declared_size(rom)
    new_licensee = rom[at.LICENSEE_AT] == at.NEW_LICENSEE
    ram_size = f"{RAM_KIB[ram]} KiB" if ram in RAM_KIB else "unknown"
    rom_size = f"{declared // KIB} KiB, {declared // at.BANK_SIZE} banks" if declared else "unknown"
    consoles = _CONSOLES.get(cgb, "CGB, in an unusual mode" if cgb & _CGB_BIT else "DMG")
    destination = rom[at.DESTINATION_AT]
    return {
        "title": _printable(title.partition(b"\0")[0]) or "(none)",
        "runs on": f"{consoles} (${cgb:02X})",
        "Super Game Boy": "yes" if rom[at.SGB_FLAG_AT] == at.SGB_SUPPORTED else "no",
        "type": f"{CARTRIDGE_TYPES.get(kind, 'unknown')} (${kind:02X})",
        "ROM": f"{rom_size} (${rom[at.ROM_SIZE_AT]:02X})",
        "RAM": f"{ram_size if ram else 'none'} (${ram:02X})",
        "sold": f"{_DESTINATIONS.get(destination, 'unknown')} (${destination:02X})",
        "licensee": (
            f'"{_printable(rom[at.CGB_FLAG_AT + 1 : at.SGB_FLAG_AT])}"'
            if new_licensee
            else f"${rom[at.LICENSEE_AT]:02X}"
        ),
        "version": str(rom[at.VERSION_AT]),
        "entry code": rom[ENTRY_AT : at.LOGO_AT].hex(" ").upper(),
        "header checksum": f"${rom[at.HEADER_CHECKSUM_AT]:02X}",
        "global checksum": f"${_stored_global_checksum(rom):04X}",
    }


def fatal_faults(rom: bytes) -> list[str]:
    """Those with which no console can run the game."""
    faults = []
    if rom[at.LOGO_AT : at.TITLE_AT] != at.LOGO:
        faults.append("the logo at $0104 is wrong, so a console will not start it")
    if rom[at.HEADER_CHECKSUM_AT] != header_checksum(rom):
        faults.append(
            f"the header checksum should be ${header_checksum(rom):02X}, "
            "so a console will not start it"
        )
    kind = CARTRIDGE_TYPES.get(rom[at.TYPE_AT], "unknown")
    limit = _ROM_LIMITS_KIB.get(kind.split()[0], LARGEST_ROM // KIB)
    if (_declared_size(rom) or 0) > limit * KIB:
        faults.append(f"the type is {kind}, which reaches only {limit} KiB of ROM")
    return faults


def header_faults(rom: bytes) -> list[str]:
    """All that is wrong with the header. `rom` is at least as long as a header."""
    faults = fatal_faults(rom)
    if _stored_global_checksum(rom) != global_checksum(rom):
        faults.append(
            f"the global checksum should be ${global_checksum(rom):04X}; "
            "consoles ignore it, but the file may be damaged"
        )
    if rom[at.SGB_FLAG_AT] == at.SGB_SUPPORTED and rom[at.LICENSEE_AT] != at.NEW_LICENSEE:
        faults.append("a Super Game Boy ignores its flag unless $014B is $33")
    return faults + _size_faults(rom)


def _size_faults(rom: bytes) -> list[str]:
    faults = []
    declared, code, ram = _declared_size(rom), rom[at.TYPE_AT], rom[at.RAM_SIZE_AT]
    if declared is None:
        faults.append(f"${rom[at.ROM_SIZE_AT]:02X} is no ROM size")
    elif declared != len(rom):
        faults.append(f"the header says {declared:,} bytes, but the file has {len(rom):,}")
    if ram not in RAM_KIB:
        faults.append(f"${ram:02X} is no RAM size")
    if code not in CARTRIDGE_TYPES:
        return [*faults, f"${code:02X} is no cartridge type"]
    kind = CARTRIDGE_TYPES[code]
    if code not in _OWN_MEMORY and ("RAM" in kind) != bool(ram):
        faults.append(f"the type is {kind}, but the RAM size is {'not ' if ram else ''}zero")
    elif RAM_KIB.get(ram, 0) > (most := _ram_limit_kib(code, declared or 0)):
        faults.append(
            f"the type is {kind}, which cannot have {RAM_KIB[ram]} KiB of RAM: "
            f"with this ROM it reaches {most} KiB"
        )
    return faults


def _ram_limit_kib(code: int, rom_size: int) -> int:
    mapper = CARTRIDGE_TYPES[code].split()[0]
    if code in at.RUMBLE_TYPE_CODES:
        return at.MAX_RAM_KIB_WITH_RUMBLE
    if mapper == "MBC1" and rom_size >= _LARGE_MBC1_KIB * KIB:
        return _LARGE_MBC1_RAM_KIB
    return _RAM_LIMITS_KIB.get(mapper, max(RAM_KIB.values()))


def _declared_size(rom: bytes) -> int | None:
    code = rom[at.ROM_SIZE_AT]
    return SMALLEST_ROM << code if code <= LARGEST_ROM_SIZE_CODE else None


def _stored_global_checksum(rom: bytes) -> int:
    return int.from_bytes(rom[at.GLOBAL_CHECKSUM_AT : at.HEADER_END], "big")


def _printable(text: bytes) -> str:
    return "".join(
        character if character.isascii() and character.isprintable() else f"\\x{ord(character):02X}"
        for character in text.decode("latin-1")
    )
