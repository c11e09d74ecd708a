"""A million frames of seeded button mashing under the watchdog, with power cuts."""

import random
from collections import Counter

import pytest

from cartsmith.emulator.console import BUTTONS
from minesweeper.cartridge.controls import Display
from minesweeper.engine import Setup, Status
from minesweeper.native.binding import BEST_TIMES, SRAM_SIZE
from tests.gb.ui.actions import power_cycle, press_on

FRAMES, SHARDS = 1_000_000, 8
NO_GUESS_TRAIT, INTERRUPT_ENABLE, SRAM = 1, 0xFFFF, 0xA000
# How often each is pressed: right, left, up, down, A, B, Select and Start.
DIRECTIONS_MOSTLY = (9, 9, 4, 4, 1, 0.2, 0.1, 0.1)
HABITS = [(8, 8, 8, 8, 6, 3, 0.1, 0.2), (2, 2, 3, 6, 3, 1, 1, 0.3), (1,) * 8]
HOLDS = (1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 5, 8, 20, 60)
GAPS = (0, 1, 1, 2, 4, 12)
# Few enough that the profile never has to give up one table of times for another.
QUICK_SIZES = [(4, 4, 2), (5, 3, 3), (3, 6, 2), (6, 5, 3)]
DEEP_MENUS = ("Custom", "Best times", "Enter code", "No guess", "High contrast", "How to")
SCREENS = {"Paused", "New game", "Custom level", "Best times", "Enter a board code"}


class Masher:
    def __init__(self, cart, seed):
        self.cart, self.console, self.chance = cart, cart.console, random.Random(seed)
        self.promised, self.seen = {}, Counter()

    def mash(self, presses, habit=None, stop=lambda: False):
        habit = habit or self.chance.choice(HABITS)
        for _ in range(presses):
            buttons = self.chance.choices(BUTTONS, habit, k=self.chance.choice((1, 1, 1, 2, 4)))
            frames, gap = self.chance.choice(HOLDS), self.chance.choice(GAPS)
            self.console.press(*buttons, frames=frames, gap=gap, render=False)
            if stop():
                return

    def check(self):
        """The game comes to rest, with a whole board and every time that it has ever shown."""
        cart = self.cart
        self.console.tick(render=False)
        self.console.write_int("input_idle", 0)  # Only a live main loop sets it again.
        cart.settle()
        if cart.display == Display.TITLE:  # after a reset
            self.seen["resets"] += 1
            cart.pass_title()
        assert cart.display != Display.TITLE, "the title takes no button"
        if cart.display == Display.MENU:
            self.seen[cart.text()[0].strip()] += 1
        elif cart.game.status != Status.READY:
            assert len(cart.state().mines) == cart.game.mines
        profile = cart.profile
        tables = profile.tables[: profile.table_count]
        times = {
            (bytes(table.size), table.traits & NO_GUESS_TRAIT): table.times() for table in tables
        }
        for key, old in self.promised.items():
            new = times.get(key, [])
            assert new == sorted((Counter(old) | Counter(new)).elements())[:BEST_TIMES], "time lost"
        self.promised = times

    def back_to_board(self):
        while self.cart.display == Display.MENU:
            self.cart.press("b")

    def mash_in_a_menu(self):
        """Mashing seldom gets past the list of levels by itself."""
        self.back_to_board()
        self.cart.press("select")
        self.cart.choose(self.chance.choice(DEEP_MENUS))
        self.check()
        self.mash(self.chance.randrange(60), habit=DIRECTIONS_MOSTLY)

    def cut_power(self, kind):
        power_cycle(self.cart)
        self.seen[kind] += 1

    def reset(self):
        self.mash(self.chance.randrange(5))
        for button in self.chance.sample(["a", "b", "select", "start"], 4):
            self.console.hold(button)
            self.console.tick(self.chance.choice(HOLDS), render=False)
        self.console.release()

    def cut_at_any_frame(self):
        self.mash(self.chance.randrange(20))
        self.cut_power("cuts")

    def fail_within(self, writes):
        """Returns a function that tells whether the power has failed yet."""
        left = self.chance.randrange(writes)
        self.console.fail_power_after(left)
        last = self.console.sram_writes + left
        return lambda: self.console.sram_writes > last

    def cut_inside_a_save(self):
        failed = self.fail_within(self.chance.choice((30, 300, 1500)))
        self.mash(50, stop=failed)
        self.cut_power("torn saves" if failed() else "cuts")

    def win_quickly(self):
        """Mashing seldom wins, so this sets the times that the rest must not lose."""
        cart = self.cart
        self.back_to_board()
        cart.begin(Setup(*self.chance.choice(QUICK_SIZES)))
        cart.press("a")
        failed = None
        while cart.game.status == Status.PLAYING:
            state = cart.state()
            cells = {divmod(index, state.width) for index in range(len(state.cells))}
            left = cells - state.mines - state.opened
            cart.move_to(min(left))
            if len(left) == 1 and self.chance.random() < 0.5:
                failed = self.fail_within(200)
            press_on(cart, min(left))
        if failed:
            self.cut_power("torn wins" if failed() else "cuts")

    def run(self, frames):
        actions = [lambda: self.mash(self.chance.randrange(60)), self.win_quickly]
        actions += [self.reset, self.cut_at_any_frame, self.cut_inside_a_save, self.mash_in_a_menu]
        while self.console.frame < frames:
            self.chance.choices(actions, (12, 2, 1, 1, 1, 3))[0]()
            self.check()


@pytest.mark.parametrize("shard", range(SHARDS))
def test_mashing_never_hangs_crashes_or_loses_a_best_time(switch_on, shard):
    model = ("dmg", "cgb")[shard % 2]
    cart = switch_on(model, noise=shard if shard > 1 else None)
    masher = Masher(cart, shard)
    masher.run(FRAMES // SHARDS)
    times, console = sum(map(len, masher.promised.values())), cart.console
    print(f"{console.frame} frames, {times} best times, {dict(masher.seen)}")
    print(f"deepest stack: {console.deepest_stack} of {console.stack_room} bytes")
    assert set(masher.seen) >= SCREENS | {"resets", "cuts", "torn saves", "torn wins"}
    assert times >= BEST_TIMES
    assert console.deepest_stack < console.stack_room / 2


def test_the_masher_notices_a_lost_time_and_a_hang(switch_on):
    masher = Masher(switch_on(), 0)
    while not any(masher.promised.values()):
        masher.win_quickly()
        masher.check()
    masher.console.write(SRAM, bytes(SRAM_SIZE))
    masher.cut_power("cuts")
    with pytest.raises(AssertionError, match="time lost"):
        masher.check()
    masher.console.write_int(INTERRUPT_ENABLE, 0)
    with pytest.raises(AssertionError, match=r"\[hang\]"):
        masher.check()
