"""Builds a few sources into a ROM, and runs it until its main() says that it is done."""

import os
import random
from contextlib import contextmanager
from pathlib import Path

import pytest

from cartsmith.rom import Header, read_symbols
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install import apt
from cartsmith.toolchain.install.find import find_sdcc, find_toolchain
from cartsmith.toolchain.link.linker import link
from tests.files import write

PROGRAMS = Path(__file__).parent / "programs"
DONE = 0xD5
MAX_FRAMES = 900


def toolchain_named(name):
    if name == "gbdk" and not os.environ.get("GBDK_HOME"):
        pytest.skip("GBDK_HOME is not set")
    if name == "sdcc" and not (find_sdcc() or apt.available()):
        pytest.skip("SDCC is not installed, and there is no apt to get it from")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARTSMITH_TOOLCHAIN", name)
        return find_toolchain()


def build(toolchain, root, files, header=None, **options):
    """Returns the ROM's path and what the link said. The toolchain's headers must not warn."""
    write(root, files)
    options = CompileOptions(root, **options)
    objects = []
    for name in files:
        if name.endswith((".c", ".s")):
            objects.append(root / "build" / f"{name}.o")
            compiled = compile_source(toolchain, root / name, objects[-1], options)
            assert all(root in warning.file.parents for warning in compiled.warnings)
    rom = root / "build" / "game.gb"
    roms = {rom: header or Header()}
    return rom, link(toolchain, objects, roms, flags=options.flags, debug=options.debug, root=root)


def program(name):
    return {name: (PROGRAMS / name).read_text(), "check.h": (PROGRAMS / "check.h").read_text()}


class Run:
    def __init__(self, emulator, symbols):
        self.emulator, self.symbols = emulator, symbols

    def read(self, name, count=1):
        address = self.symbols[name].address
        return bytes(self.emulator.memory[address : address + count])

    def finish(self):
        """Runs to the end of main(), and fails with the line of the first CHECK that was false."""
        for _ in range(MAX_FRAMES):
            self.emulator.tick(1, False)
            if self.read("_done")[0] == DONE:
                line = int.from_bytes(self.read("_failed_line", 2), "little")
                assert line == 0, f"the CHECK on line {line} failed"
                return
        pytest.fail("main() did not finish")


@contextmanager
def running(rom, cgb=False):
    """Work RAM starts as noise, as on a console."""
    from pyboy import PyBoy

    emulator = PyBoy(str(rom), window="null", cgb=cgb, sound_emulated=False, log_level="ERROR")
    try:
        emulator.memory[0xC000:0xE000] = random.Random(1).choices(range(1, DONE), k=0x2000)
        yield Run(emulator, read_symbols(rom.with_suffix(".sym")))
    finally:
        emulator.stop(save=False)
