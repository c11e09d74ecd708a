"""The watchdog's pictures against Gambatte's."""

import random

import numpy as np
import pytest

from cartsmith.rom import Header, Target
from tests.cartsmith.emulator.assembly import assemble

# On every other line, writes $C001 to the port in $C000, a cycle later each time. $C002 goes back
# into the port in the next blank.
WRITE_IN_EACH_CYCLE = """
_start:: ld sp, #0xE000 | ld a, #0xE4 | ldh (0x47), a
    ld a, #0x80 | ldh (0x68), a | ld b, #64
4$: ldh a, (STAT) | and #2 | jr nz, 4$ | ld a, b | swap a | ldh (0x69), a | dec b | jr nz, 4$
    ld hl, #0xC000 | ld a, (hl+) | ld c, a | ld a, (hl+) | ld d, a | ld e, (hl)
    ld a, #0x40 | ldh (STAT), a | ld a, #2 | ldh (IE), a
5$: ld b, #1
1$: ld a, b | add a | ldh (LYC), a
    ld a, #<2$ | sub b | ld l, a | ld a, #>2$ | sbc #0 | ld h, a
    xor a | ldh (IF), a | ld a, d | halt | nop | jp (hl)
    .rept 64 | nop | .endm
2$: ldh (c), a
3$: ldh a, (STAT) | and #3 | jr nz, 3$
    ld a, e | ldh (c), a | inc b | ld a, b | cp #64 | jp nz, 1$ | jp 5$
"""
LCDC, SCY, SCX, BGP = 0x40, 0x42, 0x43, 0x47


def pixels(console):
    return np.frombuffer(console.screen(), np.uint8).reshape(144, 160, 3)


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_random_scenes_are_drawn_as_gambatte_draws_them(boot, program, model):
    rom = program("collage")
    for seed in range(12):
        theirs, ours = (
            boot(model, emulator=e, rom=rom, noise=seed) for e in ("gambatte", "watchdog")
        )
        ours.allow("unwritten")
        for console in (theirs, ours):
            console.tick(20)
        assert len(set(theirs.screen())) > 1
        assert ours.screen() == theirs.screen(), seed
        theirs.close()


@pytest.mark.parametrize(
    ("model", "port", "usual", "written"),
    [
        *((model, SCX, 0, 43) for model in ("dmg", "cgb")),
        *((model, SCX, 5, 80) for model in ("dmg", "cgb")),
        ("dmg", SCY, 0, 77),
        *((model, LCDC, 0x91, 0x99) for model in ("dmg", "cgb")),
        ("dmg", BGP, 0xE4, 0x1B),
    ],
)
def test_a_write_in_mid_line_splits_it_where_gambatte_does(
    boot, tmp_path, model, port, usual, written
):
    rom = assemble(tmp_path, WRITE_IN_EACH_CYCLE)

    def picture(emulator, value):
        console = boot(model, emulator=emulator, rom=rom)
        chance = random.Random(0)
        # Each map's rows are alike: the watchdog never takes a tile's number and row at two SCYs.
        maps = chance.randbytes(32) * 32 + chance.randbytes(32) * 32
        console.write(0x8000, chance.randbytes(0x1800) + maps)
        console.write(0xC000, bytes((port, value, usual)))
        console.tick(5)
        return pixels(console)

    theirs, ours = picture("gambatte", written), picture("watchdog", written)
    assert (theirs != picture("gambatte", usual)).any(axis=(1, 2)).sum() > 40
    assert (ours == theirs).all()


def test_a_cgb_colours_a_dmg_cartridge_and_locks_its_own_registers(boot, tmp_path):
    program = """
    _start:: ld a, #0xE4 | ldh (0x47), a | ldh (0x48), a | ld a, #0x93 | ldh (LCDC), a
        ld a, #1 | ldh (0x4F), a | ldh (0x70), a | ldh (KEY1), a | ldh a, (0x4F) | ld (0xC000), a
        ld a, #0x80 | ldh (0x68), a | xor a | ldh (0x69), a | ldh (0x69), a
    1$: jr 1$
    """
    console = boot("cgb", rom=assemble(tmp_path, program, Header(target=Target.DMG)))
    assert (console.registers.a, console.registers.de, console.registers.hl) == (0x11, 8, 0x7C)
    console.write(0x8000, b"\x50\x30" * 8)
    console.write(0xFE00, bytes((16, 16, 0, 0)).ljust(160, b"\0"))
    console.tick(2)
    assert console.read_int(0xC000) == 0xFF
    row = pixels(console)[0].tolist()
    assert row[:4] == [[31, 31, 31], [15, 31, 6], [0, 12, 24], [0, 0, 0]]
    assert row[9:12] == [[31, 16, 16], [18, 7, 7], [0, 0, 0]]
