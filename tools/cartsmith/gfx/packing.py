"""The fewest palettes such that each of some sets of colours lies within one.

A depth-first search puts the set with the fewest homes first, so most wrong turns end at once.
Asking it for one palette fewer than the best so far either improves on that or proves it least.
Where it stalls, as on pictures of two-colour tiles, a local search looks for the packing instead.
Sets of colours and groups of sets are both bit masks, so a step costs a few operations a palette.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

# A step is one palette or colour looked at once, about half a microsecond. Counting steps, not
# seconds, gives the same result on every machine.
FITTING_STEPS = 30_000_000
PROVING_STEPS = 1_000_000
_TURN_STEPS = 10_000
_MAX_KNOWN_BINS = 50_000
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
    members: list[int]
    free: int
    fits: int  # the sets that it could still take
    covers: int  # the sets that it holds


class _Node(NamedTuple):
    todo: int
    bins: tuple[_Bin, ...]
    # For each bin, the sets whose place in it was already searched in an earlier branch.
    bans: tuple[int, ...]


Palettes = tuple[frozenset[int], ...]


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
        deadline = search.steps + steps
        while at_least <= (count := goal or len(best) - 1) < len(best):
            found = search.decide(count, best, deadline)
            if found is None:
                return Packing(best, at_least)
            if found:
                best = found
            else:
                at_least = count + 1
    return Packing(best, at_least)


def _largest_sets(color_sets: Iterable[frozenset[int]]) -> list[frozenset[int]]:
    """Those that are not within another, largest first, in an order that depends on no input's."""
    distinct = sorted([tuple(sorted(colors)) for colors in set(color_sets) if colors])
    largest, inner = [], set[tuple[int, ...]]()
    shortest = min(map(len, distinct), default=0)
    for colors in sorted(distinct, key=len, reverse=True):
        if colors not in inner:
            largest.append(frozenset(colors))
            for length in range(shortest, len(colors)):
                inner.update(combinations(colors, length))
    return largest


def _bits(mask: int) -> list[int]:
    bits = []
    while mask:
        bits.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return bits


def _hardest(todo: int, fits_of_bins: Iterable[int]) -> tuple[int, int]:
    """Of the sets in `todo`: the one that the fewest bins can take, and those that none can."""
    once = twice = thrice = 0
    for fits in fits_of_bins:
        thrice |= twice & fits
        twice |= once & fits
        once |= fits
    hardest = todo & ~once or todo & ~twice or todo & ~thrice or todo
    return hardest & -hardest, todo & ~once


class _Search:
    def __init__(self, sets: Collection[frozenset[int]], size: int) -> None:
        self.size = size
        self.steps = 0
        self.colors = sorted(frozenset[int]().union(*sets))
        number = {color: n for n, color in enumerate(self.colors)}
        # A colour that meets no other needs only a free slot, so it is placed after the search.
        self.loners = [color for colors in sets if len(colors) == 1 for color in colors]
        self.sets: list[int] = []
        self.with_color = [0] * len(self.colors)
        self.neighbors = [0] * len(self.colors)
        self.of_length = [0] * (size + 1)
        for colors in sets:
            if len(colors) > 1:
                members, mask, bit = [number[color] for color in colors], 0, 1 << len(self.sets)
                for member in members:
                    mask |= 1 << member
                for member in members:
                    self.with_color[member] |= bit
                    self.neighbors[member] |= mask ^ 1 << member
                self.of_length[len(members)] |= bit
                self.sets.append(mask)
        self.everything = (1 << len(self.sets)) - 1
        self.known_bins: dict[int, _Bin] = {}

    def bin(self, colors: int) -> _Bin:
        if (known := self.known_bins.get(colors)) is not None:
            return known
        members = _bits(colors)
        sharing = [self.everything] + [0] * self.size  # [n]: the sets with n or more of `colors`
        for seen, color in enumerate(members):
            users = self.with_color[color]
            for count in range(seen, -1, -1):
                sharing[count + 1] |= sharing[count] & users
        free = self.size - len(members)
        fits = covers = 0
        for length in range(2, self.size + 1):
            fits |= self.of_length[length] & sharing[length - free if length > free else 0]
            covers |= self.of_length[length] & sharing[length]
        if len(self.known_bins) == _MAX_KNOWN_BINS:
            self.known_bins.clear()
        self.known_bins[colors] = made = _Bin(colors, members, free, fits, covers)
        return made

    def lower_bound(self) -> int:
        return max(-(-self.slots_needed(()) // self.size), self.strangers(self.everything))

    def slots_needed(self, bins: Iterable[_Bin]) -> int:
        """A colour must meet each of its neighbours, and one slot meets only so many."""
        unmet, room = self.neighbors.copy(), [0] * len(self.colors)
        for colors, members, free, _, _ in bins:
            for color in members:
                unmet[color] &= ~colors
                room[color] += free
        needed, others = len(self.loners), self.size - 1
        for colors, free in zip(unmet, room, strict=True):
            if (short := colors.bit_count() - free) > 0:
                needed += (short + others - 1) // others
        return needed

    def strangers(self, sets: int) -> int:
        """The size of a group of `sets` of which no two can share a palette."""
        count = 0
        while sets:
            sets &= ~self.bin(self.sets[(sets & -sets).bit_length() - 1]).fits
            count += 1
        return count

    def first_found(self) -> Palettes:
        """The path that `children` offers first, when there is no limit on palettes."""
        todo, bins = self.everything, list[_Bin]()
        while todo:
            chosen, _ = _hardest(todo, [held.fits for held in bins])
            colors, most = self.sets[chosen.bit_length() - 1], 0
            home, grown = len(bins), None
            for n, held in enumerate(bins):
                if held.fits & chosen:
                    larger = self.bin(held.colors | colors)
                    if (gain := (larger.covers & todo).bit_count()) > most:
                        home, grown, most = n, larger, gain
            bins[home : home + 1] = [grown or self.bin(colors)]
            todo &= ~(grown.covers if grown else chosen)
        return self.palettes(held.colors for held in bins)

    def decide(self, count: int, best: Palettes, deadline: int) -> Palettes | None:
        """A packing in `count` palettes; () if there is none, or None if the steps ran out."""
        exhaustive, local = self.exhaust(count), self.wander(count, best)
        while self.steps < deadline:
            for search in (exhaustive, local):
                pause = self.steps + _TURN_STEPS
                while self.steps < pause:
                    if (outcome := next(search)) is not None:
                        return outcome
        return None

    def exhaust(self, count: int) -> Iterator[Palettes | None]:
        """Yields None after each node, and at last the packing, or () if there is none."""
        stack = [iter([_Node(self.everything, (), ())])]
        while stack:
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
            elif node.todo:
                self.steps += 4 * len(node.bins) + len(self.colors)
                stack.append(self.children(node, count))
                yield None
            elif len(palettes := self.palettes(held.colors for held in node.bins)) <= count:
                yield palettes
        yield ()

    def wander(self, count: int, start: Palettes) -> Iterator[Palettes | None]:
        """Forces a missing set into the palette that loses least by it, again and again.

        A set weighs more each time that it is missing, which leads away from dead ends.
        """
        from random import Random

        chance = Random(0)
        number = {color: n for n, color in enumerate(self.colors)}
        bins = [self.bin(sum(1 << number[c] for c in colors)) for colors in start[:count]]
        weights, last = [1] * len(self.sets), -1
        wanted = self.sets + [1 << number[color] for color in self.loners]
        while True:
            once = twice = 0
            for held in bins:
                twice |= once & held.covers
                once |= held.covers
            missing = _bits(self.everything & ~once)
            if not missing:
                if len(palettes := self.palettes(self.trimmed(bins))) <= count:
                    yield palettes
                missing = [chance.randrange(len(wanted))]
            else:
                for index in missing:
                    weights[index] += 1
            colors, moves = wanted[chance.choice(missing)], []
            for n, held in enumerate(bins):
                spare = [color for color in held.members if not colors >> color & 1]
                alone = held.covers & ~twice
                for kept in combinations(spare, min(len(spare), self.size - colors.bit_count())):
                    new = self.bin(colors | sum(1 << color for color in kept))
                    loss = sum(map(weights.__getitem__, _bits(alone & ~new.covers)))
                    gain = sum(map(weights.__getitem__, _bits(new.covers & ~once)))
                    moves.append((n == last, loss - gain, chance.random(), n, new))
            *_, last, bins[last] = min(moves)
            self.steps += 10 * len(moves) + len(missing)
            yield None

    def trimmed(self, bins: Iterable[_Bin]) -> Iterator[int]:
        """Each bin's colours, without those that it holds for no set."""
        todo = self.everything
        for held in bins:
            if held.covers & todo:
                yield reduce(or_, (self.sets[index] for index in _bits(held.covers & todo)))
            todo &= ~held.covers

    def children(self, node: _Node, count: int) -> Iterator[_Node]:
        """The homes for the set that has fewest, if `count` palettes might still be enough."""
        todo, bins, bans = node
        spare = count - len(bins)
        chosen, homeless = _hardest(
            todo, [held.fits & ~banned for held, banned in zip(bins, bans, strict=True)]
        )
        free = spare * self.size + sum([held.free for held in bins])
        if self.strangers(homeless) > spare or self.slots_needed(bins) > free:
            return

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

    def palettes(self, bins: Iterable[int]) -> Palettes:
        palettes = [{self.colors[n] for n in _bits(colors)} for colors in bins]
        roomy = 0
        for color in self.loners:
            while roomy < len(palettes) and len(palettes[roomy]) == self.size:
                roomy += 1
            if roomy == len(palettes):
                palettes.append(set())
            palettes[roomy].add(color)
        return tuple(map(frozenset, palettes))
