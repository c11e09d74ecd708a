"""Makes a ROM of a few lines of assembly, started straight from $0100 with no runtime."""

from cartsmith.rom import Header, Mapper
from cartsmith.rom.header import with_header
from cartsmith.rom.symbols import read_symbols
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.link.linker import link

HEADER = Header("LINES", Mapper.MBC5, ram_kib=8, battery=True)
PORTS = {"P1": 0x00, "IF": 0x0F, "LCDC": 0x40, "STAT": 0x41, "LY": 0x44, "LYC": 0x45}
PORTS |= {"DMA": 0x46, "KEY1": 0x4D, "IE": 0xFF}
ENTRIES = {"_start": 0x100, "_on_vblank": 0x40, "_on_stat": 0x48}
JP = 0xC3


def assemble(folder, text, header=HEADER):
    """`|` parts lines. The program begins at `_start`; `_on_vblank` and `_on_stat` are handlers."""
    lines = [*(f"{name} = {port}" for name, port in PORTS.items()), ".area _CODE", "_main:: ret"]
    source, rom = folder / "lines.s", folder / "lines.gb"
    source.write_text("\n".join([*lines, *text.split("|"), ""]))
    toolchain = find_toolchain()
    compile_source(toolchain, source, source.with_suffix(".o"), CompileOptions(folder))
    link(toolchain, [source.with_suffix(".o")], {rom: header})
    image, symbols = bytearray(rom.read_bytes()), read_symbols(rom.with_suffix(".sym"))
    for name, at in ENTRIES.items():
        if name in symbols:
            image[at : at + 3] = JP, *symbols[name].address.to_bytes(2, "little")
    rom.write_bytes(with_header(bytes(image), header))
    return rom
