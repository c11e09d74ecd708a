"""Emulated frames from a press until the screen has settled, as a DMG and as a CGB."""

import itertools
import random
from collections.abc import Callable
from statistics import median

from cartsmith.testing import Button, Model, boot
from minesweeper.cartridge.controls import Cartridge
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Cell, Setup, Status, View
from minesweeper.model import ModelGame
from minesweeper.native.library import rom_path

BOARDS = 20
LEVELS = {
    "Easy": (10, 10, 10),
    "Inter": (16, 16, 40),
    "Expert": (22, 22, 99),
    "NiMare": (32, 32, 200),
}
# roddyrap/Minesweeper_Gameboy, built with GBDK 4.4.0, in PyBoy: deal and flood on a DMG, and the
# deal alone on a CGB.
BASELINE = {"Easy": (33, 7), "Inter": (75, 15), "Expert": (83, 27), "NiMare": (424, 56)}
_QUIET_FRAMES = 3


def frames_to_settle(cart: Cartridge, button: Button, seed: int | None = None) -> int:
    """The last frame that changes the picture. The button goes down before frame 1."""
    console = cart.console
    console.run_until(cart.camera_still)
    if cart.game.status == Status.PLAYING:
        # Keeps the next change of the clock's digits out of the measurement.
        console.write("ms_clock", bytes(cart.clock)[:2] + bytes(2))
    console.tick(_QUIET_FRAMES)
    if seed is not None:
        cart.set_seed(seed)
    before, start, last_change, quiet = console.screen(), console.frame, 0, 0
    console.hold(button)
    while quiet < _QUIET_FRAMES:
        console.tick()
        console.release()
        screen = console.screen()
        if screen != before:
            before, last_change = screen, console.frame - start
        done = cart.idle() and cart.camera_still()
        quiet = quiet + 1 if done else 0
    return last_change


def first_open(cart: Cartridge, setup: Setup, cell: Cell | None = None) -> int:
    """On `cell`, or where the cursor starts."""
    cart.begin(setup)
    cart.move_to(cell or cart.cursor)
    return frames_to_settle(cart, "a", setup.seed)


def first_opens(cart: Cartridge, size: tuple[int, int, int]) -> list[int]:
    return [first_open(cart, Setup(*size, seed)) for seed in range(BOARDS)]


def worst_floods(cart: Cartridge) -> list[int]:
    """32x32 with one mine, from the middle and the corners. A win's result panel counts too."""
    cells = [(15, 15), (0, 0), (31, 31), (0, 31)]
    return [first_open(cart, Setup(32, 32, 1, seed), cells[seed % 4]) for seed in range(BOARDS)]


def small_moves(cart: Cartridge) -> dict[str, list[int]]:
    """Steps, flags and single opens all over a NiMare board."""
    setup = Setup(*LEVELS["NiMare"], seed=1)
    game, model = RomGame(setup, cart), ModelGame(setup)
    for each in (game, model):
        each.open((15, 15))
    numbers = [cell for cell in setup.cells() if model.counts[cell] and cell not in model.mines]
    frames: dict[str, list[int]] = {"step": [], "scrolling step": [], "flag": [], "open": []}
    for row, col in random.Random(0).sample(numbers, BOARDS * 2):
        if cart.state().view[row * setup.width + col] != View.COVERED:
            continue
        cart.move_to((row, col))
        frames["flag"] += [frames_to_settle(cart, "b"), frames_to_settle(cart, "b")]
        frames["open"].append(frames_to_settle(cart, "a"))
        directions: tuple[Button, ...] = ("up", "left", "down", "right")
        for direction in directions:
            camera, cursor = cart.camera, cart.cursor
            count = frames_to_settle(cart, direction)
            if cart.cursor != cursor:
                frames["step" if cart.camera == camera else "scrolling step"].append(count)
    return frames


def farthest_journeys(cart: Cartridge) -> list[int]:
    """Holds a diagonal until the cursor is 16 cells away both ways. On NiMare none is farther."""
    RomGame(Setup(*LEVELS["NiMare"], seed=1), cart).open((15, 15))
    diagonals: list[tuple[Button, Button]] = [("up", "left"), ("down", "right"), ("up", "right")]
    frames = []
    for (row, col), diagonal in itertools.product([(0, 0), (15, 15), (31, 8), (20, 31)], diagonals):
        cart.move_to((row, col))
        cart.console.tick(_QUIET_FRAMES * 3, render=False)
        frames.append(_travel(cart, diagonal, ((row + 16) % 32, (col + 16) % 32)))
    return frames


def _travel(cart: Cartridge, buttons: tuple[Button, ...], goal: Cell) -> int:
    cart.console.hold(*buttons)
    frames = cart.console.run_until(lambda: cart.cursor == goal, render=False)
    cart.console.release()
    frames += cart.console.run_until(cart.camera_still, render=False)
    cart.console.tick(render=False)  # This frame shows it.
    return frames + 1


def measure(model: Model) -> dict[str, list[int]]:
    with boot(rom_path(), model, emulator="pyboy") as console:
        cart = Cartridge(console)
        cart.pass_title()
        opens = {name: first_opens(cart, size) for name, size in LEVELS.items()}
        opens["32x32, one mine"] = worst_floods(cart)
        return opens | small_moves(cart) | {"farthest cell": farthest_journeys(cart)}


def main() -> None:
    dmg, cgb = measure("dmg"), measure("cgb")
    summaries: tuple[Callable[[list[int]], float], ...] = (median, max)
    print("Frames from the press until the screen has settled, in PyBoy: median and worst")
    print(f"{'':24}{'DMG':>12}{'CGB':>12}{'baseline DMG':>15}{'baseline CGB (deal only)':>27}")
    for case in dmg:
        figures = "".join(f"{of(runs[case]):6g}" for runs in (dmg, cgb) for of in summaries)
        baseline = "{:15}{:27}".format(*BASELINE[case]) if case in BASELINE else ""
        print(f"{'first open, ' * (case in LEVELS) + case:24}{figures}{baseline}")


if __name__ == "__main__":
    main()
