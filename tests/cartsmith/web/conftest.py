import pytest

from cartsmith.cli import main
from cartsmith.rom import Header, Mapper
from tests.cartsmith.emulator.assembly import assemble

HEADER = Header("COUNTER", Mapper.MBC5, ram_kib=8, battery=True)
# Plays a note. $A000 counts the frames in which A is held, and shows as the shade of the screen.
# B is a crash, which fills the RAM as it is enabled.
COUNTER = """
_start:: ld sp, #0xE000 | ld a, #0x0A | ld (0), a | ld a, #1 | ldh (IE), a
    ld a, #0xF0 | ldh (0x12), a | ld a, #0x87 | ldh (0x14), a
1$: xor a | ldh (IF), a | halt | nop
    ld hl, #0xA000 | ld a, (hl) | ldh (0x47), a
    ld a, #0x10 | ldh (P1), a | ldh a, (P1) | bit 1, a | jr z, 2$ | rra | jr c, 1$
    inc (hl) | jr 1$
2$: ld sp, #0xA100 | jp 0x7000
"""


@pytest.fixture
def make_page(tmp_path):
    """make_page(name, header, program): the page of such a ROM, which lies beside it."""

    def make(name="counter", header=HEADER, program=COUNTER, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        rom = assemble(folder, program, header).replace(folder / f"{name}.gb")
        assert main(["web", str(rom)]) == 0
        return rom.with_suffix(".html")

    return make
