import shutil
from pathlib import Path

import pytest

from cartsmith.rom import Header, Mapper, read_symbols
from cartsmith.rom.header import with_header
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.link.linker import link

HEADER = Header("PROGRAMS", Mapper.MBC5, ram_kib=32, battery=True)
ENTRY, VECTORS = 0x100, (0x40, 0x48, 0x50)
JP, RETI = 0xC3, 0xD9


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("programs"), Path(__file__).with_name("programs.s")
    toolchain = find_toolchain()
    compile_source(toolchain, source, folder / "programs.o", CompileOptions(source.parent))
    link(toolchain, [folder / "programs.o"], {folder / "programs.gb": HEADER})
    return folder / "programs.gb"


@pytest.fixture
def program(programs, tmp_path):
    """program(label): a ROM that runs that label of programs.s, with no runtime before it."""

    def make(label, header=HEADER):
        start = read_symbols(programs.with_suffix(".sym"))[f"_{label}"].address
        image = bytearray(programs.read_bytes())
        image[ENTRY : ENTRY + 3] = JP, start & 0xFF, start >> 8
        for vector in VECTORS:
            image[vector] = RETI
        rom = tmp_path / f"{label}.gb"
        rom.write_bytes(with_header(bytes(image), header))
        shutil.copy(programs.with_suffix(".sym"), rom.with_suffix(".sym"))
        return rom

    return make
