"""The power switch, on the cartridge itself."""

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
    assert (cart.state(), cart.cursor, cart.clock.seconds) == (state, cursor, seconds)
    assert shows(cart, f"◷{seconds}")
    assert shows(cart, "NiMare")
    cart.console.tick(60, render=False)
    assert cart.clock.seconds == seconds + 1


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
