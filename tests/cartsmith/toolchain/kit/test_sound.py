"""<cartsmith/sound.h> in an emulator."""

import random
from pathlib import Path

import pytest

from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.audio.effects.sounds import random_frames, vgm_of

NEAR, FAR, LOW, STOP, RACE = range(1, 6)
ASSETS = """\
near: {kind: sound, notes: "pulse2 a4:20"}
far: {kind: sound, bank: 3}
low: {kind: sound, bank: 2, notes: "noise n9:1 n8:20"}
"""
FRAMES = random_frames(random.Random(3), 60)
FRAMES[0] += [*((0x30 + n, 17 * n) for n in range(16)), (0x1A, 0x80), (0x1C, 0x20), (0x1E, 0x87)]
FRAMES[max(FRAMES)] += [(0x1A, 0)]
NEAR_WRITES = [(0x16, 0x80), (0x17, 0xC0), (0x18, 0xD6), (0x19, 0x86)]
LOW_WRITES = [(0x21, 0xC0), (0x22, 0x15), (0x23, 0x80)]
# The bits that read back as they were written.
READABLE = {0x10: 0x7F, 0x11: 0xC0, 0x12: 0xFF, 0x14: 0x40, 0x1C: 0x60, 0x21: 0xFF, 0x22: 0xFF}
LDH_C_A, NR52 = 0xE2, 0xFF26


@pytest.fixture
def rom(tmp_path, on_each_toolchain):
    source = Path(__file__).with_name("sounds.c").read_text()
    return build_game(tmp_path, ASSETS, source, **{"far.vgm": vgm_of(FRAMES)})


def spy(console):
    """Lets the game start. Returns a list to which each of the player's writes is then added."""
    console.tick(10)
    log, start = [], console.address("cs_sound_tick")
    take = console.symbol("cs_sound_take")
    end = take.address + take.size
    assert (
        end - console.address("cs_sound_init") == 172
    )  # Its size, as docs/measurements.md gives it.
    for offset, opcode in enumerate(console.read(start, end - start)):
        if opcode == LDH_C_A and console.read(start + offset + 1)[0] in (0x18, 0x0C):  # jr, inc c
            console.hook(
                start + offset, lambda: log.append((console.registers.c, console.registers.a))
            )
    return log


def cleared(*channels):
    return [(0x10 + 5 * channel + n, 0) for channel in channels for n in range(5)]


def next_frame(console, log):
    log.clear()
    console.tick()
    return list(log)


def give(console, log, order):
    """Returns the writes of the tick that carries the order out."""
    console.write_int("order", order)
    console.run_until(lambda: console.read_int("order") == 0)
    return next_frame(console, log)


def test_the_registers_are_written_as_the_file_says(rom):
    with boot(rom, "dmg", noise=1) as console:
        log, held = spy(console), dict.fromkeys(READABLE, 0)
        assert give(console, log, FAR) == cleared(0, 2, 3) + FRAMES[0]
        for frame in range(max(FRAMES) + 1):
            held |= FRAMES.get(frame, ())
            for register, bits in READABLE.items():
                assert console.read_int(0xFF00 + register) & bits == held[register] & bits
            assert (console.read_int("is_playing"), console.read_int("channels")) == (1, 0b1101)
            assert next_frame(console, log) == FRAMES.get(frame + 1, [])
        assert console.read("is_playing", 3) == bytes(3)  # Nor any channel, nor a lost bank.
        assert console.read(0xFF30, 16) == bytes(range(0, 256, 17))
        assert console.read(0xFF24, 3) == b"\x77\xff\xf0"

        # A new effect, and then a stop, leave no note hanging.
        assert give(console, log, NEAR) == cleared(1) + NEAR_WRITES
        assert console.read_int(NR52) & 15 == 0b0010
        assert give(console, log, LOW) == cleared(1, 3) + LOW_WRITES
        assert console.read_int(NR52) & 15 == console.read_int("channels") == 0b1000
        assert give(console, log, STOP) == cleared(3)
        assert (console.read_int(NR52) & 15, console.read("is_playing", 3)) == (0, bytes(3))
        assert give(console, log, STOP) == []


def test_a_tick_in_the_middle_of_play_and_its_cycles(rom):
    with boot(rom, "dmg", noise=1) as console:
        log = spy(console)

        def cycles(name, bank, ticks):
            console.call("cs_sound_play", a=bank, de=console.address(name))
            assert console.call("cs_sound_is_playing").a == 1
            return [console.call("cs_sound_tick").cycles for _ in range(ticks)]

        # docs/measurements.md gives these.
        near = cycles("near", 0, 22)
        assert (near[1], near[20], near[21]) == (20, 75 + 2 * 14 + 3, 15)
        assert cycles("low", 2, 2)[1] == 98 + 3 * 14
        cycles("near", 0, 1)  # So that the next start clears all four channels.
        assert cycles("far", 3, 1) == [98 + 14 * len(FRAMES[0]) + 141]
        console.call("cs_sound_stop")
        assert console.call("cs_sound_is_playing").a == 0
        console.call("cs_sound_tick")

        log.clear()
        console.write_int("order", RACE)
        console.tick(60)
        assert len(log) > 5000
        allowed = {*cleared(1, 3), *NEAR_WRITES, *LOW_WRITES, (0x22, 0x14)}
        assert set(log) <= allowed
