"""Runs SDCC's linker, sdldgb: through lcc with GBDK, and by itself without."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.rom.header import BANK_SIZE
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.link.linker_input import skeleton_of, write_objects
from cartsmith.toolchain.objects.banking import rom_bank_of
from cartsmith.toolchain.objects.layout import BANK_SHIFT, SRAM_START, sram_bank_of
from cartsmith.toolchain.objects.object_file import Object, read_output
from cartsmith.toolchain.programs.flags import linker_arguments
from cartsmith.toolchain.programs.installation import GBDK, Toolchain
from cartsmith.toolchain.programs.process import Finished, run

# Plain names, since the linker's commands cannot hold spaces.
_CODE, _SKELETON = "rom", "skeleton"


class SymbolList(NamedTuple):
    """The texts of the `.noi` and `.cdb` files."""

    step: Finished
    addresses: str
    debug: str


class Linker:
    """`link_code` and `list_symbols` may run at once. linker_input.py says why there are two."""

    def __init__(
        self, toolchain: Toolchain, objects: Sequence[Object], flags: Sequence[str], scratch: Path
    ) -> None:
        self._toolchain, self._objects, self._scratch = toolchain, objects, scratch
        write_objects(objects, scratch / f"{_CODE}.o")
        self._options = [*_bank_addresses(objects)]
        if toolchain.name == GBDK:
            self._options += flags
        else:
            from cartsmith.toolchain.fallback.runtime_places import with_default_places

            shutil.copyfile(toolchain.library, scratch / toolchain.library.name)
            self._options += with_default_places(flags, objects)
            self._options += ["-k.", f"-l{toolchain.library.name}"]

    def link_code(self) -> Finished:
        # A Makefile's flags often ask for the listings, which would only take time here.
        return self._run(_CODE, [each for each in self._options if each not in ("-m", "-j", "-y")])

    def hex_text(self) -> str:
        """What `link_code` made."""
        return read_output(self._scratch / f"{_CODE}.ihx")

    def list_symbols(self, debug: bool, cache: Cache | None) -> SymbolList:
        """After an edit that moves nothing, the cache has the listing of the same skeleton."""
        skeleton, records = skeleton_of(self._objects, " ".join(self._options))
        options = ["-m", "-j", *(["-y"] if debug else []), *self._options]
        key = cache and cache.key("listing", self._toolchain.identity, options, skeleton, records)
        if cache and key and (known := cache.get(key)):
            return SymbolList(Finished("sdldgb", 0, ""), *(each.decode() for each in known))
        file = self._scratch / f"{_SKELETON}.o"
        file.write_bytes(skeleton)
        if records:
            file.with_suffix(".adb").write_bytes(records)
        step = self._run(_SKELETON, options)
        if step.status:
            return SymbolList(step, "", "")
        addresses = read_output(file.with_suffix(".noi"))
        debug_file = read_output(file.with_suffix(".cdb")) if debug else ""
        if cache and key and not step.output:
            cache.put(key, addresses.encode(), debug_file.encode())
        return SymbolList(step, addresses, debug_file)

    def _run(self, name: str, options: Sequence[str]) -> Finished:
        files = [f"{name}.ihx", f"{name}.o"]
        if self._toolchain.name != GBDK:
            program = self._toolchain.program("sdldgb")
            return run([program, "-n", "-i", *linker_arguments(options), *files], self._scratch)
        passed_on = [f"-Wl{flag}" for flag in options]
        # -K leaves out lcc's check for overlaps, which knows no symbol names.
        # It is repeated since lcc splits a -Wl flag in two, and has room for only 50 more words
        # than it was given.
        unchecked = ["-K"] * (len(passed_on) + 1)
        return run([self._toolchain.lcc, *unchecked, *passed_on, "-o", *files], self._scratch)


def _bank_addresses(objects: Sequence[Object]) -> Iterator[str]:
    for name in sorted({area.name for each in objects for area in each.areas}):
        if (bank := rom_bank_of(name)) is not None:
            yield f"-b{name}={(bank << BANK_SHIFT) + BANK_SIZE:#x}"
        elif (bank := sram_bank_of(name)) is not None:
            yield f"-b{name}={(bank << BANK_SHIFT) + SRAM_START:#x}"
