"""`cartsmith inspect ROM`: explains and checks a cartridge's header."""

import argparse
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.rom.check import LARGEST_ROM, describe_header, header_faults
from cartsmith.rom.header import HEADER_END, LOGO, LOGO_AT, TITLE_AT

_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="cartsmith inspect",
        description="Explain a cartridge's header. The exit status is 1 if it has a fault.",
    )
    parser.add_argument("rom", type=Path, metavar="ROM", help="a .gb or .gbc file")
    path = parser.parse_args(argv).rom
    rom = _read_rom(path)
    fields = describe_header(rom)
    width = max(map(len, fields))
    for name, value in fields.items():
        print(f"{name:{width}}  {value}", flush=True)
    if faults := header_faults(rom):
        raise CartsmithError(Problem(fault, path) for fault in faults)
    print("The logo, the sizes and both checksums are right.")
    return 0


def _read_rom(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            rom = stream.read(LARGEST_ROM + 1)
    except OSError as error:
        raise CartsmithError(f"cannot read it: {error.strerror}", file=path) from error
    if rom.startswith(_ARCHIVES) and rom[LOGO_AT:TITLE_AT] != LOGO:
        raise CartsmithError("this is an archive, not a ROM", file=path, hint="unpack it first")
    if len(rom) > LARGEST_ROM:
        raise CartsmithError(f"no Game Boy ROM is larger than {LARGEST_ROM:,} bytes", file=path)
    if len(rom) < HEADER_END:
        raise CartsmithError(f"{len(rom)} bytes are too few to hold a header", file=path)
    return rom
