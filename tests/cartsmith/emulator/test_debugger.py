from contextlib import suppress

import pytest

from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.rom import Header, Mapper
from cartsmith.rom.header import BANK_SIZE, with_header
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.install.find import find_toolchain
from cartsmith.toolchain.link.linker import link


@pytest.fixture(params=["pyboy", "watchdog"])
def running(request, boot, program):
    console = boot(emulator=request.param, rom=program("counter"))
    console.tick(3)
    return console


@pytest.mark.parametrize("times", [1, 7, 255])
def test_a_call_gives_registers_and_exact_cycles(running, times):
    result = running.call("multiply", a=times, de=200)
    assert (result.bc, result.de, result.cycles) == (200 * times, 200, 6 * times + 8)


def test_a_call_takes_arguments_on_the_stack(running):
    assert running.call("from_stack", stack=b"\x2a").a == 42


def test_the_game_goes_on_after_calls(running):
    before = running.read_int("frames")
    for _ in range(5):
        running.call("each_frame")
    with pytest.raises(TimeoutError, match="spin has not returned after 1000 cycles"):
        running.call("spin", limit=1000)
    assert running.read_int("frames") == before + 5
    running.tick(20)
    assert running.read_int("frames") - before - 5 in (19, 20, 21)  # A call moves the LCD on.


def test_a_hook_runs_each_time_and_outlasts_the_power_switch(running):
    seen = []
    running.hook("each_frame", lambda: seen.append((running.registers.pc, running.cycles)))
    running.tick(3)
    assert [pc for pc, _ in seen] == [running.address("each_frame")] * 3
    assert abs(seen[2][1] - seen[1][1] - CYCLES_PER_FRAME) <= 1
    running.power_cycle()
    running.tick(3)
    assert len(seen) > 3
    running.unhook("each_frame")
    seen.clear()
    running.tick(3)
    assert not seen


def test_what_a_hook_raises_comes_out_of_tick(running):
    running.hook("each_frame", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        running.tick()


def test_a_state_replays_alike(running):
    def play():
        running.press("a", frames=9, gap=0)
        return running.read(0xC000, 0x2000), running.cycles

    state = running.save_state()
    first = play()
    running.load_state(state)
    assert play() == first


@pytest.mark.parametrize("emulator", ["pyboy", "watchdog"])
@pytest.mark.parametrize("mapper", [Mapper.MBC1, Mapper.MBC3, Mapper.MBC5])
def test_a_symbol_brings_its_rom_bank(boot, program, emulator, mapper):
    rom = program("counter")
    banks = b"".join(bytes((0x3E, bank, 0xC9)).ljust(BANK_SIZE) for bank in (2, 3))  # ld a, n; ret
    rom.write_bytes(with_header(rom.read_bytes() + banks, Header("", mapper, ram_kib=8)))
    with rom.with_suffix(".sym").open("a") as symbols:
        symbols.write("02:4000 _two\n03:4000 _three\n")
    console, hits = boot(emulator=emulator, rom=rom), []
    console.tick(3)
    console.hook("three", lambda: hits.append(console.registers.a))
    assert [console.call(name, a=9).a for name in ("two", "three", "two")] == [2, 3, 2]
    assert (hits, console.read("three", 2)) == ([9], b"\x3e\x03")


BANKED_GAME = {
    "main.c": """#include <gb/gb.h>
        void play(void) BANKED;
        void leave_in_bank_3(void) { SWITCH_ROM(3); }
        void main(void) { play(); }""",
    "play.c": """#pragma bank 1
        #include <gb/gb.h>
        uint8_t frames;
        void play(void) BANKED { for (;;) { vsync(); frames++; } }""",
    "outer.c": """#pragma bank 2
        #include <gb/gb.h>
        uint8_t inner(void) BANKED;
        uint8_t outer(void) BANKED { return inner() + 1; }
        void endless(void) BANKED { for (;;) {} }""",
    "inner.c": """#pragma bank 3
        #include <gb/gb.h>
        uint8_t inner(void) BANKED { return 41; }""",
}


@pytest.fixture(scope="module")
def banked_game(tmp_path_factory):
    folder, toolchain = tmp_path_factory.mktemp("banked"), find_toolchain()
    objects = [(folder / name).with_suffix(".o") for name in BANKED_GAME]
    for (name, text), made in zip(BANKED_GAME.items(), objects, strict=True):
        (folder / name).write_text(text + "\n")
        compile_source(toolchain, folder / name, made, CompileOptions(folder))
    link(toolchain, objects, {folder / "banked.gb": Header("", Mapper.MBC5)})
    return folder / "banked.gb"


@pytest.mark.parametrize("emulator", ["pyboy", "watchdog"])
@pytest.mark.parametrize("routine", ["inner", "outer", "endless", "leave_in_bank_3"])
def test_the_game_goes_on_in_its_own_bank_after_a_call(boot, banked_game, emulator, routine):
    console = boot(emulator=emulator, rom=banked_game)
    console.tick(10)
    with suppress(TimeoutError):
        console.call(routine, limit=1000)
    console.tick(2)
    before = console.read_int("frames")
    console.tick(10)
    assert (console.read_int("frames") - before, console.read_int("_current_bank")) == (10, 1)


@pytest.mark.parametrize("emulator", ["pyboy", "watchdog"])
def test_a_called_routine_can_call_into_another_bank(boot, banked_game, emulator):
    console = boot(emulator=emulator, rom=banked_game)
    console.tick(10)
    assert console.call("outer", limit=1000).a == 42
