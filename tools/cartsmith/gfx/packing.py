"""The fewest palettes such that each of some sets of colours lies within one.

A depth-first search puts the set with the fewest homes first, so most wrong turns end at once.
Asking it for one palette fewer than the best so far either improves on that or proves it least.
Sets of colours and groups of sets are both bit masks, so a step costs a few operations a palette.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

# A step is one palette looked at in one node of the search. Counting steps, not seconds,
# gives the same result on every machine.
FITTING_STEPS = 20_000_000
PROVING_STEPS = 400_000
# 256 palettes of 4, the most that any output can number, hold at most 6 unrelated sets each.
_MAX_SETS = 256 * 6


@dataclass(frozen=True)
class Packing:
    """No packing has fewer than `at_least` palettes; `palettes` is the best that was found."""

    palettes: tuple[frozenset[int], ...]
    at_least: int

    @property
    def proven(self) -> bool:
        return len(self.palettes) == self.at_least


class _Bin(NamedTuple):
    colors: int
    free: int
    fits: int  # the sets that it could still take
    covers: int  # the sets that it holds


class _Node(NamedTuple):
    todo: int
    bins: tuple[_Bin, ...]
    # For each bin, the sets whose place in it was already searched in an earlier branch.
    bans: tuple[int, ...]


class _OutOfStepsError(Exception):
    pass


def pack(color_sets: Iterable[frozenset[int]], size: int, limit: int) -> Packing:
    """Packs into palettes of `size`. It tries far harder to reach `limit` than to go below it."""
    sets = _largest_sets(color_sets)
    if len(sets) <= 1:
        return Packing(tuple(sets), len(sets))
    if len(sets) > _MAX_SETS:
        full = sum(len(colors) == size for colors in sets)
        return Packing(tuple(sets), full + -(-(len(sets) - full) // 6))

    search = _Search(sets, size)
    best, at_least = search.first_found(), search.lower_bound()
    for goal, steps in ((limit, FITTING_STEPS), (None, PROVING_STEPS)):
        search.steps = steps
        try:
            while at_least <= (count := goal or len(best) - 1) < len(best):
                if (found := search.within(count)) is None:
                    at_least = count + 1
                else:
                    best = found
        except _OutOfStepsError:
            break
    return Packing(best, at_least)


def _largest_sets(color_sets: Iterable[frozenset[int]]) -> list[frozenset[int]]:
    """Those that are not within another, largest first, in an order that depends on no input's."""
    distinct = {tuple(sorted(colors)) for colors in color_sets if colors}
    inner = {
        part
        for colors in distinct
        for length in range(1, len(colors))
        for part in combinations(colors, length)
    }
    return [frozenset(c) for c in sorted(distinct - inner, key=lambda c: (-len(c), c))]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class _Search:
    def __init__(self, sets: Collection[frozenset[int]], size: int) -> None:
        self.size = size
        self.steps = 0
        self.colors = sorted(frozenset[int]().union(*sets))
        number = {color: n for n, color in enumerate(self.colors)}
        # A colour that meets no other needs only a free slot, so it is placed after the search.
        self.loners = [color for colors in sets if len(colors) == 1 for color in colors]
        self.sets = [sum(1 << number[c] for c in colors) for colors in sets if len(colors) > 1]
        self.with_color = [0] * len(self.colors)
        self.of_length = [0] * (size + 1)
        for index, colors in enumerate(self.sets):
            self.of_length[colors.bit_count()] |= 1 << index
            for color in _bits(colors):
                self.with_color[color] |= 1 << index
        self.everything = (1 << len(self.sets)) - 1
        self.known_bins: dict[int, _Bin] = {}

    def bin(self, colors: int) -> _Bin:
        if (known := self.known_bins.get(colors)) is not None:
            return known
        sharing = [self.everything] + [0] * self.size  # [n]: the sets with n or more of `colors`
        for color in _bits(colors):
            for count in range(self.size, 0, -1):
                sharing[count] |= sharing[count - 1] & self.with_color[color]
        free = self.size - colors.bit_count()
        fits = covers = 0
        for length in range(2, self.size + 1):
            fits |= self.of_length[length] & sharing[max(length - free, 0)]
            covers |= self.of_length[length] & sharing[length]
        self.known_bins[colors] = made = _Bin(colors, free, fits, covers)
        return made

    def lower_bound(self) -> int:
        return max(-(-len(self.colors) // self.size), self.strangers(self.everything))

    def strangers(self, sets: int) -> int:
        """The size of a group of `sets` of which no two can share a palette."""
        count = 0
        while sets:
            sets &= ~self.bin(self.sets[(sets & -sets).bit_length() - 1]).fits
            count += 1
        return count

    def first_found(self) -> tuple[frozenset[int], ...]:
        node = _Node(self.everything, (), ())
        while node.todo:
            node = next(self.children(node, len(self.sets) + len(self.loners)))
        return self.palettes(node)

    def within(self, count: int) -> tuple[frozenset[int], ...] | None:
        """A packing in `count` palettes, or None when there is none."""
        stack = [iter([_Node(self.everything, (), ())])]
        while stack:
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
                continue
            self.steps -= len(node.bins) + 1
            if self.steps < 0:
                raise _OutOfStepsError
            if node.todo:
                stack.append(self.children(node, count))
            elif len(palettes := self.palettes(node)) <= count:
                return palettes
        return None

    def children(self, node: _Node, count: int) -> Iterator[_Node]:
        todo, bins, bans = node
        spare = count - len(bins)
        once = twice = thrice = placed = 0
        free = spare * self.size
        for held, banned in zip(bins, bans, strict=True):
            fits = held.fits & ~banned
            thrice |= twice & fits
            twice |= once & fits
            once |= fits
            placed |= held.colors
            free += held.free
        homeless = todo & ~once
        if len(self.colors) - placed.bit_count() > free or self.strangers(homeless) > spare:
            return

        hardest = homeless or todo & ~twice or todo & ~thrice or todo
        chosen = hardest & -hardest
        colors = self.sets[chosen.bit_length() - 1]
        homes = [
            (self.bin(held.colors | colors), n)
            for n, held in enumerate(bins)
            if held.fits & chosen & ~bans[n]
        ]
        homes.sort(key=lambda home: -(home[0].covers & todo).bit_count())
        for grown, n in homes:
            if not grown.covers & bans[n]:
                yield _Node(todo & ~grown.covers, (*bins[:n], grown, *bins[n + 1 :]), bans)
            bans = (*bans[:n], bans[n] | chosen, *bans[n + 1 :])
        if spare:
            yield _Node(todo & ~chosen, (*bins, self.bin(colors)), (*bans, 0))

    def palettes(self, node: _Node) -> tuple[frozenset[int], ...]:
        palettes = [{self.colors[n] for n in _bits(held.colors)} for held in node.bins]
        roomy = 0
        for color in self.loners:
            while roomy < len(palettes) and len(palettes[roomy]) == self.size:
                roomy += 1
            if roomy == len(palettes):
                palettes.append(set())
            palettes[roomy].add(color)
        return tuple(map(frozenset, palettes))
