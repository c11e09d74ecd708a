"""The same programs on cartsmith's runtime and on GBDK's: both must do what the test expects."""

import pytest

from tests.cartsmith.toolchain.game import DONE, build, program, running

DATA = bytes((i * 7 + (i >> 8) + 1) & 0xFF for i in range(512))


def test_start_up_arithmetic_and_strings(toolchain, tmp_path):
    rom, _ = build(toolchain, tmp_path, program("language.c"))
    for cgb in (False, True):
        with running(rom, cgb) as run:
            run.finish()
            assert (run.read("_console") == b"\x11") == cgb
            assert run.read("_speed") == (b"\x80" if cgb else b"\0")


def test_interrupts_waiting_and_buttons(toolchain, tmp_path):
    rom, _ = build(toolchain, tmp_path, program("interrupts.c"))
    with running(rom) as run:
        run.emulator.button_press("a")
        run.emulator.button_press("left")
        run.finish()


def tile_map(*rectangles):
    entries = bytearray(32 * 32)
    for x, y, width, height, tiles in rectangles:
        for index in range(width * height):
            row, column = divmod(index, width)
            entries[(y + row) % 32 * 32 + (x + column) % 32] = tiles[index]
    return entries


@pytest.mark.parametrize("cgb", [False, True])
def test_video(toolchain, tmp_path, cgb):
    rom, _ = build(toolchain, tmp_path, program("video.c"))
    with running(rom, cgb) as run:
        run.finish()
        memory = run.emulator.memory
        assert bytes(memory[0x9000:0x9020]) == DATA[:32]
        assert bytes(memory[0x9700:0x9800] + memory[0x8800:0x8900]) == DATA
        assert bytes(memory[0x8020:0x8050]) == DATA[:48]
        assert memory[0x8C80:0x8D10] == [row for row in DATA[:72] for _ in range(2)]
        assert bytes(memory[0x9800:0x9C00]) == tile_map(
            (1, 2, 19, 17, DATA), (29, 30, 5, 3, DATA), (3, 20, 7, 5, b"\x42" * 35)
        )
        assert bytes(memory[0x9C00:0xA000]) == tile_map(
            (0, 0, 20, 2, DATA), (30, 4, 4, 2, b"\x43" * 8), (5, 9, 1, 1, b"\x44")
        )
        assert memory[0xFE00:0xFE0C] == [30, 20, 2, 0x40, 52, 46, 3, 0, 52, 54, 4, 0x20]
        assert memory[0xFE0C:0xFE28:4] == [0, 0, 0, 0, 0, 52, 0]
        if cgb:
            orange = (31 | 16 << 5 | 1 << 10).to_bytes(2, "little")
            assert palette_memory(memory, 0xFF68) == DATA[:62] + orange
            assert palette_memory(memory, 0xFF6A) == DATA[64:128]


def palette_memory(memory, index_register):
    content = bytearray()
    for index in range(64):
        memory[index_register] = index
        content.append(memory[index_register + 1])
    return content


@pytest.mark.parametrize("name", ["video.c", "own_writes.c", "language.c"])
def test_nothing_breaks_on_a_console(sdcc, tmp_path, boot, name):
    """PyBoy lets a write in mode 3 through; the watchdog raises at it, and at any other fault."""
    rom, _ = build(sdcc, tmp_path, program(name))
    for model in ("dmg", "cgb", "gba"):
        console = boot(model, rom=rom, noise=1)
        console.run_until(lambda: console.read_int("done") == DONE)  # noqa: B023
        assert console.read_int("failed_line", 2) == 0
        assert console.read_int("__is_GBA") == (model == "gba")
