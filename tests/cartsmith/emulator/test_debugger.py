import pytest

from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.rom import Header, Mapper
from cartsmith.rom.header import BANK_SIZE, with_header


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
