"""The no-guess deal and the hint: proof of the boards, how hard they are, and emulated frames.

It fails if a board needs a guess.
"""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import mean, median

from bench.frames import LEVELS, first_open, frames_to_settle
from cartsmith.testing import boot
from minesweeper.cartridge.controls import Cartridge, Display
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import Cell, NoBoardError, Setup, Status
from minesweeper.model import ModelGame
from minesweeper.model.solver import Solver
from minesweeper.native.core import CoreGame
from minesweeper.native.library import rom_path
from tests.no_guess import Size, dealt, follow, replay, sample_deals, scattered_position
from tests.sat_checker import needs_no_guess

CHECKED_BOARDS = 1000
CLASSIC_BOARDS = 200
TIMED_BOARDS = 200
SCATTERED_POSITIONS = 40
DENSE_BOARDS = 200
DENSE_SIDES = [(9, 9), (16, 16), (22, 22), (32, 32)]
DENSITIES = [0.25, 0.28, 0.30, 0.33, 0.36, 0.40]
HOPELESS_BOARDS = 3
HOPELESS = [
    (width, height, round(width * height * density))
    for width, height in [*DENSE_SIDES, (32, 4), (4, 32)]
    for density in (0.45, 0.6, 0.75, 0.9)
]


def needs_two_numbers(game: ModelGame) -> bool:
    """Whether single numbers and the count of mines leave a game that has just begun unsolved."""
    solver = Solver(game.neighbours, game.setup.mines)
    safe, mines = set(game.opened), set[Cell]()
    while safe or mines:
        for cell in safe:
            solver.learn_number(cell, game.counts[cell])
        for cell in mines:
            solver.learn_mine(cell)
        changed = {near for cell in safe | mines for near in (cell, *game.neighbours[cell])}
        numbers = changed & solver.numbers.keys()
        steps = [step for number in numbers for step in solver.from_one_number(number)]
        safe = {cell for step in steps for cell in step.safe}
        mines = {cell for step in steps for cell in step.mines}
    return not any(solver.from_mine_count())


def check_boards(name: str, size: Size) -> None:
    width, height, _ = size
    three_bv, classic_3bv, two_numbers = [], [], []
    rejected: list[bool] = []
    for setup, first in sample_deals(size, CHECKED_BOARDS):
        game = dealt(CoreGame, setup, first)
        mines = game.state().mines
        if len(mines) != setup.mines or not needs_no_guess(width, height, mines, first):
            raise SystemExit(f"this board needs a guess: {setup}, first cell {first}")
        three_bv.append(game.three_bv())
        two_numbers.append(needs_two_numbers(dealt(ModelGame, replace(setup, layout=mines), first)))
        classic = dealt(CoreGame, replace(setup, no_guess=False), first)
        classic_3bv.append(classic.three_bv())
        if len(rejected) < CLASSIC_BOARDS:
            rejected.append(not needs_no_guess(width, height, classic.state().mines, first))
    print(
        f"{name:8}{len(three_bv):8}{mean(rejected):18.0%}{median(three_bv):8g}"
        f"{median(classic_3bv):13g}{mean(two_numbers):18.0%}"
    )


def finds_board(setup: Setup, first: Cell) -> bool:
    try:
        dealt(CoreGame, setup, first)
    except NoBoardError:
        return False
    return True


def deal_frames(cart: Cartridge, size: Size, boards: int) -> Iterator[int]:
    for setup, first in sample_deals(size, boards):
        yield first_open(cart, setup, first)
        if cart.display == Display.MENU:
            cart.press("b")


def hint_frames(cart: Cartridge) -> int:
    """From the press on the pause menu's item."""
    cart.console.run_until(cart.camera_still)
    cart.press("start")
    cart.point_at("Hint")
    return frames_to_settle(cart, "a")


def hints_through_a_game(cart: Cartridge, size: Size) -> Iterator[int]:
    setup, first = next(sample_deals(size, 1))
    game, core = (
        dealt(partial(RomGame, cartridge=cart), setup, first),
        dealt(CoreGame, setup, first),
    )
    while hint := core.hint(cart.cursor):
        yield hint_frames(cart)
        follow(game, hint, set())
        follow(core, hint, set())
    if cart.game.status != Status.WON:
        raise SystemExit(f"hints did not win: {setup}, first cell {first}")


def hints_after_luck(cart: Cartridge, size: Size, positions: int) -> Iterator[int]:
    for seed in range(positions):
        setup = Setup(*size, seed)
        replay(partial(RomGame, cartridge=cart), setup, scattered_position(setup, seed))
        if cart.game.status == Status.PLAYING:
            cart.move_to(random.Random(seed).choice(setup.cells()))
            yield hint_frames(cart)


def print_frames(cart: Cartridge) -> None:
    nimare = LEVELS["NiMare"]
    cases = {
        f"deal, {name}": deal_frames(cart, size, TIMED_BOARDS) for name, size in LEVELS.items()
    }
    cases["deal, too dense"] = (
        frames for size in HOPELESS for frames in deal_frames(cart, size, HOPELESS_BOARDS)
    )
    cases["hint, through a NiMare game"] = hints_through_a_game(cart, nimare)
    cases["hint, NiMare opened at random"] = hints_after_luck(cart, nimare, SCATTERED_POSITIONS)
    for case, runs in cases.items():
        frames = list(runs)
        print(f"{case:32}{len(frames):6}{median(frames):8g}{max(frames):8}")


def main() -> None:
    print("Boards proved by SAT, from corner, edge and inner first cells")
    print(f"{'':8}  proved  classic rejected     3BV  classic 3BV  need two numbers")
    for name, size in LEVELS.items():
        check_boards(name, size)

    print(f"\nDeals that find a board, of {DENSE_BOARDS}, by the share of cells that are mines")
    print(f"{'':8}" + "".join(f"{density:7.0%}" for density in DENSITIES))
    for width, height in DENSE_SIDES:
        sizes = [(width, height, round(width * height * density)) for density in DENSITIES]
        found = [sum(finds_board(*deal) for deal in sample_deals(s, DENSE_BOARDS)) for s in sizes]
        print(f"{f'{width}x{height}':8}" + "".join(f"{count:7}" for count in found))

    print("\nDMG frames from the press until the screen has settled, in PyBoy")
    print(f"{'':32}  runs  median   worst")
    with boot(rom_path(), "dmg", emulator="pyboy") as console:
        cart = Cartridge(console)
        cart.pass_title()
        print_frames(cart)


if __name__ == "__main__":
    main()
