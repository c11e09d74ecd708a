"""Shares out a border's colours among its palettes, so that each tile's lie within one.

`packing` lists every subset of a palette, which is quick for 4 colours and hopeless for 15. Here
a depth-first search settles most pictures either way. Where it stalls, as on tiles of two or three
colours, a local search looks for a fit instead. A set of colours is a bit mask.
"""

import random
from collections.abc import Iterable
from functools import reduce
from operator import or_

PALETTES = 3
COLORS = 15
# A step is one set of colours looked at once. Steps, not seconds, give the same result anywhere.
_SEARCH_STEPS = 30_000
_REPAIRS = 10_000


class GaveUp(Exception):
    """The search ran out of steps, so it is not known whether the colours fit."""


def share_out(color_sets: Iterable[frozenset[int]]) -> list[frozenset[int]] | None:
    """As few palettes as are easy to find, or None if there is no way with three."""
    sets = set(color_sets)
    colors = sorted(frozenset[int]().union(*sets))
    if len(colors) > PALETTES * COLORS:
        return None
    masks = sorted(sum(1 << colors.index(color) for color in each) for each in sets)
    largest = [m for m in masks if not any(m != other and m | other == other for other in masks)]
    for count in range(1, PALETTES + 1):
        search = _Search(_SEARCH_STEPS)
        try:
            found = search.extend((0,) * count, largest, count * COLORS - len(colors))
        except GaveUp:
            found = _repair(largest) if count == PALETTES else None
        if found is not None:
            return [frozenset(c for n, c in enumerate(colors) if mask >> n & 1) for mask in found]
    return None


def _repair(sets: list[int]) -> tuple[int, ...]:
    """Keeps forcing a set that has no palette into the one where it displaces the least.

    A set weighs more each time that it is forced in, so the search does not go round in circles.
    """
    chance = random.Random(0)
    colors = [1 << n for n in range(max(sets).bit_length())]
    palettes, weights = [0] * PALETTES, dict.fromkeys(sets, 1)
    held: list[set[int]] = [set() for _ in palettes]

    def weight(some: Iterable[int]) -> int:
        return sum(map(weights.__getitem__, some))

    for _ in range(_REPAIRS):
        homeless = sorted(weights.keys() - set[int]().union(*held))
        if not homeless:
            return tuple(palettes)
        forced = chance.choice(homeless)
        weights[forced] += 1
        moves = []
        for at, palette in enumerate(palettes):
            grown = palette | forced
            only_here = held[at].difference(*held[:at], *held[at + 1 :])
            at_stake = [*only_here, *(each for each in homeless if not each & ~grown)]
            while grown.bit_count() > COLORS:
                losses = [
                    (weight(each for each in at_stake if each & color), chance.random(), color)
                    for color in colors
                    if color & grown & ~forced
                ]
                grown ^= min(losses)[2]
            loss = weight(only_here) - weight(each for each in at_stake if not each & ~grown)
            moves.append((loss, chance.random(), at, grown))
        _, _, at, grown = min(moves)
        palettes[at] = grown
        held[at] = {each for each in sets if not each & ~grown}
    raise GaveUp


class _Search:
    def __init__(self, steps: int) -> None:
        self._steps = steps

    def extend(
        self, palettes: tuple[int, ...], sets: list[int], spare: int
    ) -> tuple[int, ...] | None:
        """`spare` counts the slots that are left for colours that go in more than one palette."""
        self._steps -= len(sets)
        if self._steps < 0:
            raise GaveUp
        sets = [colors for colors in sets if all(colors & ~palette for palette in palettes)]
        if not sets:
            return palettes
        placed = reduce(or_, palettes)

        def homes(colors: int) -> list[tuple[int, int]]:
            """How many colours it would repeat in each palette that has room, and that palette."""
            return [
                (repeats, palette)
                for palette in dict.fromkeys(palettes)
                if (colors | palette).bit_count() <= COLORS
                and (repeats := (colors & placed & ~palette).bit_count()) <= spare
            ]

        # The set with the fewest homes goes first, so that a wrong turn ends soon.
        hardest = min(
            sets, key=lambda c: (len(homes(c)), -(c & placed).bit_count(), -c.bit_count())
        )
        for repeats, palette in sorted(homes(hardest)):
            at = palettes.index(palette)
            grown = (*palettes[:at], palette | hardest, *palettes[at + 1 :])
            if (found := self.extend(grown, sets, spare - repeats)) is not None:
                return found
        return None
