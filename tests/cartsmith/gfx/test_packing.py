import random
from itertools import combinations

import pytest

from bench.gfx import fitting_picture
from cartsmith.gfx import Options, Picture, convert, packing
from cartsmith.gfx.packing import pack
from tests.cartsmith.gfx.pictures import colors_of, draw_graphics, picture_of, row, tile


def fewest(sets, size):
    """Tries every palette for the first set left over, breadth first."""
    colors = sorted(set().union(*sets))
    palettes = [set(chosen) for chosen in combinations(colors, min(size, len(colors)))]
    states, count = {tuple(sets)}, 0
    while () not in states:
        count += 1
        states = {
            tuple(left for left in state if not left <= palette)
            for state in states
            for palette in palettes
            if state[0] <= palette
        }
    return count


def assert_holds(found, sets, size):
    assert all(len(palette) <= size for palette in found.palettes)
    assert all(any(colors <= palette for palette in found.palettes) for colors in sets)


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_count_is_the_least_possible(size):
    chance = random.Random(size)
    for _ in range(150):
        pool = range(chance.randint(size, 9))
        lengths = chance.choices([1, 2, 2, 2, 3, 4], k=chance.randint(1, 11))
        sets = [frozenset(chance.sample(pool, min(length, size))) for length in lengths]
        found = pack(sets, size, chance.randint(1, 8))
        assert_holds(found, sets, size)
        assert (len(found.palettes), found.proven) == (fewest(sets, size), True), sets


@pytest.mark.parametrize(("colors", "least"), [(6, 3), (7, 5), (8, 6), (13, 13)])
def test_known_coverings_of_all_pairs(colors, least):
    pairs = [frozenset(pair) for pair in combinations(range(colors), 2)]
    found = pack(pairs, 4, least)
    assert_holds(found, pairs, 4)
    assert len(found.palettes) == least


@pytest.mark.parametrize("per_tile", [(2, 3), (2,), (1, 2)])
@pytest.mark.parametrize("colors", [10, 14, 18, 24])
def test_pictures_drawn_with_8_palettes_fit_8(colors, per_tile):
    for seed in range(5):
        image = fitting_picture(seed, colors, per_tile=per_tile).convert("RGBA")
        graphics = convert(Picture("test.png", image), Options(unique=True))
        assert len(graphics.palettes) <= 8
        assert (draw_graphics(graphics) == colors_of(image)).all()


def test_the_order_of_the_sets_does_not_matter():
    chance = random.Random(0)
    sets = [frozenset(chance.sample(range(12), 2)) for _ in range(20)]
    assert pack(sets, 4, 8) == pack(sets[::-1], 4, 8)


def test_at_the_bound_the_best_found_is_given_and_said_to_be(monkeypatch):
    monkeypatch.setattr(packing, "PROVING_STEPS", 0)
    colors = row(*(tile(*pair) for pair in combinations(range(7), 2)))
    graphics = convert(picture_of(colors))
    assert (draw_graphics(graphics) == colors).all()
    assert "did not rule out 4" in str(graphics.warnings[0])


def test_thousands_of_sets_are_answered_without_a_search():
    found = pack([frozenset(range(n, n + 4)) for n in range(20_000)], 4, 8)
    assert (found.at_least, found.proven) == (20_000, True)
