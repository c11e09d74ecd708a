"""Each assembly routine against its C twin: the same inputs to both builds of the cartridge."""

import random
import struct

import pytest

from minesweeper.engine import Setup
from minesweeper.model.deal import deal as model_deal
from minesweeper.model.random import Random
from minesweeper.native.binding import GameStruct, Place

STRIDE = 33
GRID_SIZE = 34 * STRIDE + 1
BORDER, MINE, FLAG, OPEN = 0x80, 0x10, 0x20, 0x40
SIZES = [(2, 2), (32, 2), (2, 32), (10, 10), (31, 17), (32, 32)]


def index(row, col):
    return (row + 1) * STRIDE + col + 1


def load_grid(console, width, height, cell=lambda row, col: 0):
    grid = bytearray([BORDER]) * GRID_SIZE
    for row in range(height):
        grid[index(row, 0) : index(row, width)] = bytes(cell(row, col) for col in range(width))
    console.write("ms_cells", grid)
    console.write_int("ms_width", width)
    console.write_int("ms_height", height)
    return console.address("ms_cells")


def test_random_numbers(agree):
    def draws(console):
        chance, results = random.Random(1), []
        for bound in [1, 2, 3, 5, 9, 17, 33, 65, 129, 255, 256, 257, 513, 1023, 1024, 0xFFFF] * 20:
            # The counter's carry is rare, so half the states sit just before it.
            counter = chance.choice([0xFF, 0xFFFF, chance.getrandbits(15), 1])
            console.write("ms_random", struct.pack("<H", counter) + chance.randbytes(6))
            results.append(console.call("ms_random_next").bc)
            results.append(console.call("ms_random_below", de=bound).bc)
            results.append(console.read("ms_random", 8))
        return results

    assert len(set(agree(draws))) > 640


def unlucky_seed(bound):
    """A seed whose first 16 draws are all too large."""
    for seed in range(2_000_000):
        generator = Random(seed)
        if all(generator.next() % 1024 >= bound for _ in range(16)):
            return seed
    raise LookupError


def test_the_last_draw_is_folded_into_range(agree, core):
    seed = unlucky_seed(513)

    def draw(console):
        console.call("ms_random_seed", de=seed >> 16, bc=seed & 0xFFFF)
        return console.call("ms_random_below", de=513).bc

    core.c.ms_random_seed(seed)
    assert agree(draw) == core.c.ms_random_below(513) == Random(seed).below(513)


@pytest.mark.parametrize("size", SIZES)
def test_listing_scattering_and_counting(agree, size):
    cells = size[0] * size[1]

    def deal(console, mines):
        base = load_grid(console, *size)
        console.call("ms_random_seed", de=mines, bc=cells)
        console.call("ms_list_cells")
        console.call("ms_scatter", de=cells, bc=mines)
        rest = struct.unpack(f"<{cells}H", console.read("ms_work", cells * 2))
        return console.read("ms_cells", GRID_SIZE), [pointer - base for pointer in rest]

    for mines in {1, cells // 4, cells - 1}:
        grid, _ = agree(lambda console, mines=mines: deal(console, mines))
        assert sum(cell >> 4 & 1 for cell in grid) == mines


def scatter_both_ways(agree, generator, listed, mines):
    """Returns the generator's counter afterwards."""

    def deal(console, routine):
        load_grid(console, 32, 32)
        console.write("ms_random", generator)
        console.call("ms_list_cells")
        console.call(routine, de=listed, bc=mines)
        return console.read("ms_cells", GRID_SIZE), console.read("ms_random", 8)

    grid, after = agree(lambda console: deal(console, "ms_scatter_unlisted"))
    assert (grid, after) == agree(lambda console: deal(console, "ms_scatter"))
    return struct.unpack_from("<H", after)[0]


@pytest.mark.parametrize(("listed", "mines"), [(1023, 1), (1015, 200), (1023, 255), (800, 32)])
def test_scattering_without_a_list_gives_the_same_mines(agree, listed, mines):
    for seed in range(5):
        scatter_both_ways(agree, random.Random(seed).randbytes(8), listed, mines)


def test_scattering_without_a_list_folds_the_last_draw_into_range(agree):
    unlucky = struct.pack("<4H", 1, 0x6524, 0x2E36, 0x4D53)  # 16 draws in a row are 769 or more
    assert scatter_both_ways(agree, unlucky, 769, 1) == 1 + 16


@pytest.mark.parametrize(
    "first", [(0, 0), (0, 31), (15, 15), (23, 31), (30, 30), (31, 0), (31, 31)]
)
def test_deals_on_both_sides_of_the_limit_for_a_list_are_the_models(agree, first):
    def deal(console, mines):
        load_grid(console, 32, 32)
        game = GameStruct(mines=mines, first=Place(*first))
        console.write("ms_game", bytes(game))
        console.call("ms_random_seed", de=0, bc=mines)
        console.call("ms_deal")
        grid = console.read("ms_cells", GRID_SIZE)
        return {
            (row, col) for row in range(32) for col in range(32) if grid[index(row, col)] & MINE
        }

    for mines in range(246, 254):
        expected = model_deal(Setup(32, 32, mines), first, Random(mines))
        assert agree(lambda console, mines=mines: deal(console, mines)) == expected


@pytest.mark.parametrize("size", SIZES)
def test_the_flood(agree, size):
    def flood(console, seed):
        chance = random.Random(seed)
        start = chance.randrange(size[1]), chance.randrange(size[0])
        clutter = chance.choice([0, 0.1, 0.3, 0.5])

        def cell(*place):
            if place == start:
                return 0
            if seed == 0:  # as many runs as a board can have
                return FLAG if (sum(place) - sum(start)) % 2 else 0
            return chance.choice([1, 8, FLAG, OPEN, OPEN | 2]) if chance.random() < clutter else 0

        base = load_grid(console, *size, cell)
        opened = console.call("ms_flood", de=base + index(*start), a=start[0]).bc
        rows = console.read("ms_flood_top"), console.read("ms_flood_bottom")
        return opened, rows, console.read("ms_cells", GRID_SIZE)

    assert max(agree(lambda c, s=seed: flood(c, s))[0] for seed in range(20)) == size[0] * size[1]


def test_the_passes_for_3bv(agree):
    grid = bytes(byte | 1 for byte in random.Random(2).randbytes(GRID_SIZE))

    def passes(console):
        console.write("ms_cells", grid)
        console.call("ms_copy_grid", a=0x9F)
        copy, base = console.read("ms_scratch", GRID_SIZE), console.address("ms_scratch")
        console.write(base + 700, b"\0")
        return copy, [console.call("ms_find_zero", de=base + at).bc - base for at in (0, 700)]

    assert agree(passes) == (bytes(byte & 0x9F for byte in grid), [700, 700])


@pytest.mark.parametrize("length", [1, 2, 255, 256, 257, 512, 1000])
def test_the_copy_to_battery_ram(agree, length):
    data = random.Random(length).randbytes(length)

    def append(console):
        target = console.address("ms_scratch")
        console.write("ms_cells", data)
        console.write(target, bytes(length + 1))
        console.write_int("ms_record_cursor", target, 2)
        console.write("ms_record_sums", b"\x12\x34")
        console.call("ms_record_append", de=console.address("ms_cells"), bc=length)
        moved = console.read_int("ms_record_cursor", 2) - target
        return console.read(target, length + 1), moved, console.read("ms_record_sums", 2)

    assert agree(append)[:2] == (data + b"\0", length)


def test_the_dots_of_the_small_map(agree):
    chance = random.Random(4)
    rows = [
        bytes(chance.choices([0, 0x18, FLAG, OPEN, BORDER], (1, 1, 4, 4, 4), k=65))
        for _ in range(30)
    ]

    def dots(console, cells):
        console.write("ms_cells", cells)
        return f"{console.call('row_covered_dots', de=console.address('ms_cells')).bc:016b}"

    for cells in rows:
        fours = (cells[at : at + 2] + cells[at + STRIDE :][:2] for at in range(0, 32, 2))
        expected = "".join("1" if min(four) < FLAG else "0" for four in fours)
        assert agree(lambda console, cells=cells: dots(console, cells)) == expected


@pytest.mark.parametrize("length", [1, 2, 3, 20, 31, 32])
def test_the_way_into_vram(agree, length):
    chance = random.Random(length)
    table, indexes = chance.randbytes(256), chance.randbytes(length)

    def draw(console):
        console.write("ms_scratch", table)
        console.write("ms_cells", indexes)
        console.write(0x9800, bytes(length + 1))
        console.write_int("row_length", length)
        console.call(
            "row_look_up", de=console.address("ms_cells"), bc=console.address("ms_scratch")
        )
        console.call("row_copy", de=0x9800)
        return console.read(0x9800, length + 1)

    assert agree(draw) == indexes.translate(table) + b"\0"
