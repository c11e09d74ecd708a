"""Reads a ROM with all that its build can tell of it. Each toolchain has its own `DebugInfo`."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.project.code.link_record import LinkRecord, record_file
from cartsmith.project.code.toolchains import toolchain_named
from cartsmith.rom.debug_info import DebugInfo


def read_cartridge(rom: Path, *, is_trusted: bool = True) -> Cartridge:
    """A ROM that is not trusted may be a download, so only harmless flags beside it are used."""
    cartridge = Cartridge.read(rom)
    try:
        stamp = record_file(rom).stat().st_mtime_ns, rom.with_suffix(".sym").stat().st_mtime_ns
        debug = _linked(rom.absolute(), cartridge.image, is_trusted, stamp)
    except (OSError, CartsmithError):  # Another build's ROM, or one whose objects are gone.
        return cartridge
    return replace(cartridge, debug=debug or cartridge.debug)


@lru_cache(maxsize=4)  # Each test switches on a console of its own.
def _linked(rom: Path, image: bytes, is_trusted: bool, _stamp: object) -> DebugInfo | None:
    if (record := LinkRecord.read(rom, image)) is None:
        return None
    return toolchain_named(record.toolchain).debug_info(rom, image, record, is_trusted)
