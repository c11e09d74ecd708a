"""Each check fails on a ROM with that one fault, and passes on its twin."""

import pytest

from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.emulator.names import Check
from cartsmith.emulator.watchdog.profile import Cost
from cartsmith.errors import CartsmithError
from cartsmith.rom import Header, Mapper
from cartsmith.testing.watchdog import HardwareFault
from tests.cartsmith.emulator.watchdog.bugs import BUGS

FAULTS = {
    "draw_in_mode_3": "vram",
    "read_vram_in_mode_3": "vram",
    "dma_to_vram_in_mode_3": "vram",
    "palette_in_mode_3": "palette",
    "oam_in_mode_2": "oam",
    "oam_in_mode_3": "oam",
    "lcd_off_while_drawing": "lcd-off",
    "read_unwritten_ram": "unwritten",
    "read_unwritten_hram": "unwritten",
    "show_unwritten_oam": "unwritten",
    "write_disabled_sram": "sram-disabled",
    "read_disabled_sram": "sram-disabled",
    "halt_with_sram_enabled": "sram-left-enabled",
    "spin_with_sram_enabled": "sram-left-enabled",
    "step_in_oam_while_drawing": "oam-bug",
    "write_echo_ram": "echo",
    "read_unusable_range": "echo",
    "recurse": "stack",
    "skip_into_variables": "stack",
    "interrupt_on_a_lent_stack": "stack",
    "large_locals_over_variables": "stack",
    "sprite_over_window": "sprite-over-window",
    "dma_from_rom_code": "dma",
    "undefined_opcode": "crash",
    "jump_into_vram": "crash",
}
ONLY_ON = {"dma_to_vram_in_mode_3": "cgb", "palette_in_mode_3": "cgb"}
ONLY_ON |= {"step_in_oam_while_drawing": "dmg"}
SOUND = [
    "counter",
    "draw_in_vblank",
    "palette_in_vblank",
    "oam_in_vblank",
    "lcd_off_in_vblank",
    "read_written_ram",
    "save_eight_bytes",
    "step_in_oam_in_vblank",
    "fill_with_a_lent_stack",
    "coroutine_with_its_stack_in_an_array",
    "stack_set_aside_as_a_variable",
    "sprite_above_window",
]
LONG_ENOUGH = 70


@pytest.fixture
def watch(boot, program):
    return lambda label, model="dmg": boot(model, rom=program(label))


def test_every_check_has_a_rom_that_fails_it():
    assert {*FAULTS.values(), *(each.check for each in BUGS.values())} == set(Check)


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("label", [*FAULTS, *SOUND])
def test_the_watchdog_finds_the_fault_and_no_other(watch, label, model):
    expected = FAULTS.get(label) if ONLY_ON.get(label, model) == model else None
    console = watch(label, model)
    console.forbid("sprite-over-window")
    try:
        console.tick(LONG_ENOUGH)
        found = None
    except HardwareFault as fault:
        found = fault.check
    assert found == expected


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_gambatte_loses_a_write_in_mode_3(boot, program, model):
    def first_byte(label):
        console = boot(model, emulator="gambatte", rom=program(label))
        console.tick(3)
        return console.vram()[0]

    assert (first_byte("draw_in_vblank"), first_byte("draw_in_mode_3")) == (0xFF, 0)


def test_a_fault_names_the_variable_the_code_and_the_time(watch):
    console = watch("read_unwritten_ram")
    pad, code = console.address("pad"), console.address("read_unwritten_ram")
    with pytest.raises(HardwareFault) as caught:
        console.tick(5)
    assert str(caught.value).splitlines()[0] == (
        f"read_unwritten_ram.gb: ${pad:04X} (pad+0) is read before it is written; the CPU is at "
        f"${code:04X} (read_unwritten_ram+0); dmg, frame 0, line 153 [unwritten]"
    )
    console.tick(5)
    assert console.frame == 5


def test_a_check_can_be_switched_off(watch):
    console = watch("write_echo_ram")
    console.allow("echo")
    console.power_cycle()
    console.tick(5)
    assert console.frame == 5
    with pytest.raises(CartsmithError, match="no check is named 'sprites'"):
        console.allow("sprites")


def test_what_is_legal_on_hardware_passes_unless_a_test_forbids_it(watch, boot, program):
    watch("sprite_over_window").tick(5)
    boot(rom=program("spin_with_sram_enabled", Header("", Mapper.MBC5, ram_kib=8))).tick(70)


def test_faults_and_drawing_and_sound_change_nothing_that_a_game_can_see(watch):
    def outcome(run):
        console = watch("collage")
        console.on_fault = lambda fault: None
        run(console)
        return console.cycles, console.registers, console.screen(), console.read(0xC000, 0x2000)

    plain = outcome(lambda console: (console.allow(*Check), console.tick(30)))
    assert outcome(lambda console: [console.tick() for _ in range(30)]) == plain
    assert outcome(lambda console: (console.forbid(*Check), console.audio(30))) == plain


def test_the_deepest_stack_leaves_out_a_lent_sp(watch):
    console = watch("fill_with_a_lent_stack")
    console.tick()
    assert 0x1000 < console.stack_room <= 0xE000 - console.address("results") - 256
    console.power_cycle()
    assert console.deepest_stack == 2 + 9


def test_power_can_fail_at_any_byte(watch):
    console = watch("save_eight_bytes")
    console.fail_power_after(3)
    console.tick()
    assert (console.sram()[:8], console.sram_writes) == (b"\x55" * 3 + bytes(5), 8)
    console.power_cycle()
    console.tick()
    assert console.sram()[:8] == b"\x55" * 8


def test_a_profile_accounts_for_every_cycle(watch):
    console = watch("counter")
    console.tick(3)
    with console.profile() as profile:
        console.tick(10)
    outer, inner = profile.routines["each_frame"], profile.routines["read_pad"]
    assert profile.busy + profile.halted == 10 * CYCLES_PER_FRAME
    assert (outer.calls, outer.total, inner.total) == (10, outer.own + inner.own, inner.own)
    assert inner.own == 10 * console.call("read_pad").cycles
    assert str(profile).splitlines()[1].endswith("10  read_pad")


def test_a_profile_covers_calls(watch):
    console = watch("counter")
    console.tick(3)
    with console.profile() as profile:
        cycles = console.call("from_stack", stack=b"\0").cycles
        console.call("through_pointer", a=1)
    assert profile.routines["from_stack"] == Cost(cycles, cycles, 1)
    assert profile.routines["multiply"] == Cost(14, 14, 1)
