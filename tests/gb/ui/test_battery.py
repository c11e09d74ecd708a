"""The power switch, on the cartridge itself."""

import shutil

import pytest

from minesweeper.engine import Status
from tests.battery import power_on
from tests.gb.ui.actions import begin_play, lose, pick_level, power_cycle, press_on, shows, win


def test_a_game_survives_the_power_switch_with_its_clock(cart):
    pick_level(cart, "NiMare")
    begin_play(cart)
    press_on(cart, max(cart.state().mines), "b")
    cart.console.tick(400, render=False)
    cart.settle()
    state, cursor, seconds = cart.state(), cart.cursor, cart.clock.seconds
    cart.console.power_cycle()
    cart.console.tick(600, render=False)
    cart.pass_title()
    assert (cart.state(), cart.cursor, cart.clock.seconds) == (state, cursor, seconds + 1)
    assert shows(cart, f"◷{seconds + 1}")
    assert shows(cart, "NiMare")
    cart.console.tick(60, render=False)
    assert cart.clock.seconds == seconds + 2


@pytest.mark.parametrize("look", [5, 50, 100])
def test_the_power_switch_gives_no_free_time(switch_on, look):
    cart = switch_on("dmg")
    begin_play(cart)
    for _ in range(20):
        power_cycle(cart)
        cart.console.tick(look, render=False)
    assert 20 * look / 59.7275 <= cart.clock.seconds <= 20 * (look // 60 + 1) + 2


def test_switching_on_without_a_look_at_the_board_costs_no_time(switch_on):
    cart = switch_on("dmg")
    begin_play(cart)
    for _ in range(5):
        cart.console.power_cycle()
        cart.settle()
        cart.press("start")
    assert cart.clock.seconds == 1


@pytest.mark.parametrize("emulator", ["gambatte", "sgb"])
def test_a_cartridge_with_no_ram_says_so_and_plays(switch_on, cartridge, tmp_path, emulator):
    rom = cartridge.roms["dual"]
    assert not shows(switch_on("dmg", emulator=emulator), "cannot save")
    image = bytearray(rom.read_bytes())
    image[0x147], image[0x149] = 0x19, 0  # MBC5 alone
    image[0x14D] = -sum(byte + 1 for byte in image[0x134:0x14D]) % 256
    (tmp_path / rom.name).write_bytes(image)
    shutil.copy(rom.with_suffix(".sym"), tmp_path)
    cart = switch_on("dmg", emulator=emulator, rom=tmp_path / rom.name)
    assert shows(cart, "cannot save")
    win(cart)
    assert shows(cart, "Best time #1")
    pick_level(cart, "Best times")
    assert shows(cart, "cannot save")


def test_a_resumed_game_can_set_a_time_and_is_then_gone(cart):
    begin_play(cart)
    power_cycle(cart)
    win(cart)
    assert shows(cart, "Best time #1")
    profile = bytes(cart.profile)
    power_cycle(cart)
    assert (cart.game.status, bytes(cart.profile)) == (Status.READY, profile)


def test_a_loss_sets_no_time_and_the_power_switch_does_not_undo_it(cart):
    lose(cart)
    power_cycle(cart)
    table = cart.profile.tables[0]
    assert (cart.game.status, table.played, table.won, table.times()) == (Status.READY, 1, 0, [])


def test_the_power_switch_does_not_take_a_hint_back(cart):
    begin_play(cart)
    cart.ask_for_hint()
    power_cycle(cart)
    assert not cart.state().ranked


def test_settings_are_kept(cart):
    cart.press("select")
    for item in ("No guess", "Sound", "High contrast", "Expert"):
        cart.choose(item)
    power_cycle(cart)
    assert shows(cart, "Expert no guess")
    assert (cart.profile.muted, cart.profile.high_contrast) == (1, 1)


@pytest.mark.parametrize("noise", range(3))
def test_noise_in_battery_ram_gives_a_clean_start(switch_on, noise):
    cart = switch_on("dmg", noise=noise)
    assert (cart.game.status, cart.profile.table_count, cart.profile.muted) == (Status.READY, 0, 0)
    assert shows(cart, "Easy")


def test_the_host_core_reads_what_the_cartridge_wrote(cart, core):
    win(cart)
    pick_level(cart, "Expert")
    begin_play(cart)
    saved = power_on(core, cart.console.sram())
    assert (saved.game, saved.profile) == (cart.state(), bytes(cart.profile))
