"""The checker itself, against trying every layout of small boards."""

import random
from itertools import combinations, product

import pytest

pytest.importorskip("pysat")

from tests.sat_checker import needs_no_guess


def by_every_layout(width, height, mines, first):
    cells = set(product(range(height), range(width)))

    def number(cell, layout):
        return sum(max(abs(cell[0] - row), abs(cell[1] - col)) == 1 for row, col in layout)

    layouts = list(combinations(cells - {first}, len(mines)))
    opened, safe = set(), {first}
    while fresh := safe - opened:
        for cell in fresh:
            shown = number(cell, mines)
            layouts = [layout for layout in layouts if number(cell, layout) == shown]
        opened |= fresh
        safe = cells.difference(*layouts)
    return opened == cells - mines


def test_it_agrees_with_trying_every_layout():
    verdicts = []
    for seed in range(250):
        chance = random.Random(seed)
        width, height = chance.choice([(4, 4), (5, 3), (7, 2), (3, 3)])
        first, *mines = chance.sample(
            list(product(range(height), range(width))), chance.randint(2, 5)
        )
        expected = by_every_layout(width, height, set(mines), first)
        assert needs_no_guess(width, height, set(mines), first) == expected, f"seed {seed}"
        verdicts.append(expected)
    assert 50 < sum(verdicts) < 200


def test_only_the_count_of_mines_opens_a_walled_corner():
    wall = {(2, 2), (2, 3), (3, 2)}
    assert needs_no_guess(4, 4, wall, (0, 0))
    assert not needs_no_guess(5, 5, {(2, 2), (2, 3), (2, 4), (3, 2), (4, 2), (4, 4)}, (0, 0))
