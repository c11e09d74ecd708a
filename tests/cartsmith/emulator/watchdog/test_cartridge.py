"""Mappers and the clock, against Gambatte and against Pan Docs."""

import random

import pytest

from cartsmith.emulator.cartridge import Save
from cartsmith.emulator.recording import Recording, read_recording, write_recording
from cartsmith.rom import Header, Mapper
from cartsmith.rom.header import BANK_SIZE, with_header
from tests.cartsmith.emulator.assembly import assemble

MARK = 0x3FF0
# From $C000: 100 times an address's high byte and a value to write there. After each, this notes
# from $C200 on which banks are in view, and what $A000 holds. Then it counts that up.
WRITE_AND_LOOK = f"""
_start:: ld sp, #0xE000 | ld bc, #0xC000 | ld de, #0xC200
1$: ld a, (bc) | inc c | ld h, a | ld l, #0 | ld a, (bc) | inc c | ld (hl), a
    ld a, ({MARK}) | ld (de), a | inc de | ld a, ({MARK + BANK_SIZE}) | ld (de), a | inc de
    ld hl, #0xA000 | ld a, (hl) | and #15 | ld (de), a | inc de | inc (hl)
    ld a, c | cp #200 | jr nz, 1$
2$: jr 2$
"""
CLOCK = Header("", Mapper.MBC3, ram_kib=8, battery=True, rtc=True)
ROUTINES = """
_start:: ld sp, #0xE000 | 1$: jr 1$
_put:: ld (0x4000), a | ld a, #0x0A | ld (0), a | ld a, e | ld (0xA000), a | jr close
_latch:: xor a | ld (0x6000), a | inc a | ld (0x6000), a | ret
_get:: ld (0x4000), a | ld a, #0x0A | ld (0), a | ld a, (0xA000) | ld e, a
close: xor a | ld (0), a | ret
_map:: ld (hl), a | ret
_peek:: ld a, (hl) | ret
"""
SECOND = 60


def numbered(tmp_path, program, header, banks):
    """Each bank has the same code, and its number at MARK."""
    rom = assemble(tmp_path, program)
    first = bytearray(rom.read_bytes()[:BANK_SIZE])
    first[0x104:0x134] = bytes(48)  # A second logo would make it a multicart.
    image = b"".join(first[:MARK] + bytes((n % 256,)) * (BANK_SIZE - MARK) for n in range(banks))
    rom.write_bytes(with_header(image, header))
    return rom


@pytest.mark.parametrize(
    ("mapper", "banks", "ram_kib", "pages"),
    [
        (Mapper.MBC1, 32, 32, (0x20, 0x3F, 0x40)),
        (Mapper.MBC1, 128, 8, (0x20, 0x3F, 0x40)),
        (Mapper.MBC2, 16, 0, (0x21, 0x3F)),
        (Mapper.MBC3, 128, 32, (0x20, 0x3F)),
        (Mapper.MBC5, 64, 128, (0x20, 0x40)),
    ],
)
def test_random_writes_map_the_banks_that_they_do_on_gambatte(
    boot, tmp_path, mapper, banks, ram_kib, pages
):
    rom = numbered(tmp_path, WRITE_AND_LOOK, Header("", mapper, ram_kib, battery=True), banks)
    chance = random.Random(0)
    # Gambatte differs from Pan Docs once an MBC1 changes its mode, and on an MBC2's bank 0.
    values = [value for value in range(256) if value % 16 or mapper is not Mapper.MBC2]
    writes = [(0, 0x0A), (0x60, ram_kib > 8)]
    writes += [(chance.choice(pages), chance.choice(values)) for _ in range(98)]

    def seen(emulator):
        console = boot(emulator=emulator, rom=rom)
        console.write(0xC000, bytes(sum(writes, ())))
        console.tick(2)
        return console.read(0xC200, 300)

    assert seen("watchdog") == seen("gambatte")
    assert len(set(seen("watchdog")[1::3])) > 10


def test_a_large_mbc1_can_map_another_bank_at_0(boot, tmp_path):
    console = boot(rom=numbered(tmp_path, ROUTINES, Header("", Mapper.MBC1), 128))
    console.tick()
    console.call("map", hl=0x4000, a=2)
    assert console.call("peek", hl=MARK).a == 0
    console.call("map", hl=0x6000, a=1)
    assert console.call("peek", hl=MARK).a == 0x40


def test_an_mbc2_has_512_half_bytes_which_repeat(boot, tmp_path):
    rom = assemble(tmp_path, ROUTINES, Header("", Mapper.MBC2, battery=True))
    console = boot(rom=rom, sram=bytes(range(16)) * 32)
    console.tick()
    console.call("map", hl=0, a=0x0A)
    assert console.call("peek", hl=0xB205).a == 0xF5
    console.call("map", hl=0xA3FF, a=3)
    console.power_cycle()
    assert console.sram() == (bytes(range(16)) * 32)[:-1] + b"\3"


@pytest.fixture
def clock(boot, tmp_path):
    console = boot(rom=assemble(tmp_path, ROUTINES, CLOCK))
    console.tick()
    return console


def set_clock(console, *registers):
    for number, value in enumerate(registers, 8):
        console.call("put", a=number, e=value)


def read_clock(console, latch=True):
    if latch:
        console.call("latch")
    return [console.call("get", a=number).e for number in range(8, 13)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([5, 0, 0, 0, 0], [6, 0, 0, 0, 0]),
        ([59, 59, 23, 255, 0], [0, 0, 0, 0, 1]),
        ([59, 59, 23, 255, 1], [0, 0, 0, 0, 0x80]),
        ([63, 7, 0, 0, 0], [0, 7, 0, 0, 0]),
        ([5, 0, 0, 0, 0x40], [5, 0, 0, 0, 0x40]),
    ],
)
def test_a_second_on_the_clock(clock, before, after):
    set_clock(clock, *before)
    clock.tick(SECOND - 1)
    assert read_clock(clock) == before
    clock.tick(2)
    assert (read_clock(clock, latch=False), read_clock(clock)) == (before, after)
    assert not any(clock.sram())


def test_the_clock_outlasts_the_power_and_goes_with_saves_and_recordings(clock, boot, tmp_path):
    registers = bytes((1, 2, 3, 4, 1))
    set_clock(clock, *registers)
    clock.power_cycle()
    assert clock.clock == registers
    clock.wind_clock(2 * 86400 + 3661)
    assert clock.clock == bytes((2, 3, 4, 6, 1))

    file = clock.cartridge.join_save(Save(bytes(8192), registers, 1_700_000_000))
    assert len(file) == 8192 + 48
    for sram in (file, file[:-4]):
        assert boot(rom=clock.rom, sram=sram).clock == registers
    write_recording(tmp_path / "keys.txt", Recording(frames=2 * SECOND, clock=registers))
    assert "clock 01 02 03 04 01\n" in (tmp_path / "keys.txt").read_text()
    clock.replay(read_recording(tmp_path / "keys.txt"))
    assert clock.clock == bytes((3, 2, 3, 4, 1))
