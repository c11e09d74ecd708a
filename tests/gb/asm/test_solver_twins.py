"""The solver's assembly against its C twins, on both builds of the cartridge."""

import ctypes
import random
import struct
from contextlib import suppress

import pytest

from minesweeper.engine import NoBoardError, Setup
from minesweeper.native.binding import HintStruct, Place, SetupStruct, board_of
from minesweeper.native.core import CoreGame
from tests.no_guess import replay, sample_deals, scattered_position

STRIDE = 33
GRID_SIZE = 34 * STRIDE + 1
KIND, UNKNOWN, STUCK, PAIRED, WATCHED = 0xC0, 0x80, 0x40, 0x20, 0x20
SIZES = [(3, 2, 1), (32, 3, 18), (3, 32, 18), (9, 9, 26), (31, 17, 110), (32, 32, 220)]
MOST_STACK = 250
LIMIT = 200_000_000
BANKED_CALL = bytes(4)  # what such a call leaves on the stack before the arguments


def play(console, setup, moves):
    spare = console.address("ms_work")
    fields = setup.seed, setup.mines, setup.width, setup.height, Place(), setup.no_guess, setup.win
    console.write(spare, bytes(SetupStruct(*fields)))
    assert console.call("ms_new_game", de=spare).a
    for kind, (row, col) in moves:
        console.call("ms_open" if kind == "open" else "ms_toggle_flag", a=row, e=col, limit=LIMIT)


def solver_state(console):
    """The solver's grid, and its stack as offsets into that."""
    base = console.address("ms_scratch")
    grid = console.read(base, console.read_int("ms_solver_end", 2) - base + 1)
    stack = console.read("ms_work", 2048)[
        : console.read_int("ms_stack_top", 2) - console.address("ms_work")
    ]
    return grid, [cell - base for (cell,) in struct.iter_unpack("<H", stack)]


def test_masks_and_their_bits(agree):
    grid = random.Random(0).randbytes(GRID_SIZE)

    def masks(console):
        console.write("ms_scratch", grid)
        cells = range(STRIDE + 1, GRID_SIZE - STRIDE - 1)
        base = console.address("ms_scratch")
        around = [console.call("ms_unknown_around", de=base + cell).a for cell in cells]
        return around, [console.call("ms_count_bits", a=mask).a for mask in range(256)]

    around, counts = agree(masks)
    assert len(set(around)) > 200
    assert counts == [mask.bit_count() for mask in range(256)]


def test_watching_and_waking(agree):
    grid = random.Random(1).randbytes(GRID_SIZE)

    def steps(console, routine):
        base = console.address("ms_scratch")
        console.write(base, grid)
        console.write_int("ms_solver_end", base + GRID_SIZE - 1, 2)
        console.write_int("ms_stack_top", console.address("ms_work"), 2)
        for cell in range(STRIDE + 1, GRID_SIZE - STRIDE - 1, 5):
            console.call(routine, de=base + cell)
        return solver_state(console)

    watched, stack = agree(lambda console: steps(console, "ms_watch_around"))
    assert {new ^ old for new, old in zip(watched, grid, strict=True)} == {0, WATCHED}
    assert not stack
    woken, stack = agree(lambda console: steps(console, "ms_wake_around"))
    assert {grid[cell] ^ woken[cell] for cell in stack} == {STUCK, STUCK | PAIRED}


def test_an_open_board_does_not_fill_the_cpus_stack(agree):
    def solve(console):
        play(console, Setup(32, 32, 1), [])
        console.call("ms_solver_start", a=True)
        console.call("ms_push_cell", de=console.address("ms_scratch") + STRIDE + 1)
        console.call("ms_open_stack")
        assert console.deepest_stack < MOST_STACK
        return solver_state(console), console.read_int("ms_safe_found", 2)

    assert agree(solve)[1] == 32 * 32


def test_the_search_for_a_state(agree):
    grid = bytes(range(256)) * 2

    def search(console):
        base, found = console.address("ms_scratch"), []
        console.write(base, grid)
        console.write_int("ms_solver_end", base + 0x150, 2)
        for start in 0, 0x5F, 0x60, 0x150:
            for state in 0x10, 0x50:
                cell = console.call("ms_find_state", de=base + start, a=state).bc
                found.append(cell - base if cell else None)
        assert console.read(base, len(grid)) == grid
        return found

    assert agree(search) == [0x10, 0x50, 0x110, 0x5F, 0x110, None, None, None]


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("deals", [False, True], ids=["hinting", "dealing"])
def test_loading_following_and_pairing(agree, size, deals):
    def steps(console, setup, moves):
        play(console, setup, moves)
        console.call("ms_solver_start", a=deals)
        seen = [solver_state(console)]
        console.call("ms_follow_stack")
        # The two take their steps in different orders, which shows only in what is watched.
        grid, stack = solver_state(console)
        if deals:
            grid = bytes(cell & ~WATCHED if cell & UNKNOWN else cell for cell in grid)
        counts = [console.read_int(name, 2) for name in ("ms_mines_found", "ms_safe_found")]
        seen.append((grid, stack, counts, console.read_int("ms_solver_has_news")))
        console.write("ms_scratch", grid)
        for offset, cell in enumerate(grid):
            if cell & KIND == STUCK:
                console.call("ms_pair_number", de=console.address("ms_scratch") + offset)
        return [*seen, solver_state(console)]

    decided_by_pairs = 0
    for seed in range(5):
        setup = Setup(*size, seed)
        moves = scattered_position(setup, seed)
        decided_by_pairs += len(agree(lambda c, s=setup, m=moves: steps(c, s, m))[-1][1])
    assert decided_by_pairs or size == SIZES[0]


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_whole_deals_are_the_hosts(agree, size):
    for setup, first in sample_deals(size, 3):

        def deal(console, setup=setup, first=first):
            play(console, setup, [("open", first)])
            return board_of(console.read("ms_cells", GRID_SIZE), STRIDE, *size[:2])

        host = CoreGame(setup)
        with suppress(NoBoardError):
            host.open(first)
        assert agree(deal) == host.state().cells


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_whole_hints_are_the_hosts(agree, size):
    for seed in range(8):
        setup = Setup(*size, seed)
        moves = scattered_position(setup, seed)
        row, col = random.Random(seed).choice(setup.cells())

        def hint(console, setup=setup, moves=moves, row=row, col=col):
            play(console, setup, moves)
            kind = console.call("ms_find_hint", stack=BANKED_CALL + bytes([row, col])).a
            found = console.read("ms_hint", ctypes.sizeof(HintStruct))
            return HintStruct.from_buffer_copy(found).as_hint(kind)

        assert agree(hint) == replay(CoreGame, setup, moves).hint((row, col))
