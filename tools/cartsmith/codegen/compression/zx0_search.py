"""Chooses the blocks of a ZX0 stream.

What a block costs depends on the distance of the match before it. So the search walks through the
data with many encodings of what it has passed: one for each last distance that may yet pay.

Encodings that differ only in that distance go together, as one *path*. A path holds its distances
as the bits of an integer, so one `&` tries them all on the next byte. Only the cheapest few paths
are kept, which makes the time linear and the result very nearly the shortest.
"""

from collections.abc import Iterator
from enum import Enum
from operator import itemgetter
from typing import NamedTuple, Optional

DISTANCE_PAGE = 128
_FARTHEST = 255 * DISTANCE_PAGE
# What a new distance costs in bits, with the set of the distances that cost so much.
_PRICES = [
    (9 + 2 * n, (1 << DISTANCE_PAGE * (2 ** (n + 1) - 1)) - (1 << DISTANCE_PAGE * (2**n - 1)))
    for n in range(8)
]
_MOST_PATHS = 24
# A path that is this many bits behind the best seldom catches up.
_MOST_BEHIND = 24


class Kind(Enum):
    LITERALS, SAME_DISTANCE, NEW_DISTANCE = range(3)


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    distance: int


# These two are plain tuples, since millions are made.
# A chain of blocks: the last one's kind and start, the chain before it, and that chain's distance.
# That distance is 0 where it is the last block's too.
_Chain = tuple[Kind, int, Optional["_Chain"], int]
# A path: its bits so far, its bits before its last block, that block's start, its distances, and
# its chain. If the last block has a new distance, the bits leave out the price of that.
_Path = tuple[int, int, int, int, _Chain]


def shortest_blocks(data: bytes) -> list[Block]:
    search = _Search(len(data))
    for at, matching in enumerate(_matching_distances(data)):
        search.take_byte(at, matching)
    return search.blocks(len(data))


def _matching_distances(data: bytes) -> Iterator[int]:
    """For each byte, the distances back to equal bytes. Bit 0 stands for a distance of 1."""
    within_reach = (1 << _FARTHEST) - 1
    last_seen: dict[int, tuple[int, int]] = {}
    for at, byte in enumerate(data):
        distances = 0
        if byte in last_seen:
            last, earlier = last_seen[byte]
            distances = ((earlier << 1 | 1) << (at - last - 1)) & within_reach
        last_seen[byte] = at, distances
        yield distances


class _Search:
    """The paths are in three lists, by the kind of their last block."""

    def __init__(self, size: int) -> None:
        self._gamma_bits = [2 * number.bit_length() - 1 for number in range(size + 1)]
        self._best: _Path = (0, 0, 0, 1, (Kind.LITERALS, 0, None, 0))
        self._literals: list[_Path] = [self._best]
        self._same: list[_Path] = []
        self._new: list[_Path] = []

    def take_byte(self, at: int, matching: int) -> None:
        """Makes every path a byte longer. `matching` has the distances that can give that byte."""
        limit = self._best[0] + _MOST_BEHIND
        ended = self._extend_same(at, matching, limit) + self._extend_new(at, matching, limit)
        self._extend_literals(at, ended, limit)
        self._choose_best(at)

    def blocks(self, end: int) -> list[Block]:
        blocks, distance = [], _nearest(self._best[3])
        chain: _Chain | None = self._best[4]
        while chain:
            kind, start, chain, earlier_distance = chain
            blocks.append(Block(kind, start, end, distance))
            end, distance = start, earlier_distance or distance
        return blocks[::-1]

    def _extend_same(self, at: int, matching: int, limit: int) -> list[_Path]:
        """Returns the paths whose match has ended, and which go on with literals."""
        going: list[_Path] = [
            (bits + 2, bits + 1, at, kept, (Kind.SAME_DISTANCE, at, chain, 0))
            for bits, _, _, distances, chain in self._literals
            if (kept := distances & matching)
        ]
        ended = []
        for bits, before, start, distances, chain in self._same:
            if kept := distances & matching:
                going.append(
                    (before + self._gamma_bits[at + 1 - start], before, start, kept, chain)
                )
            if kept != distances:
                ended.append(_then_literals(bits, at, distances ^ kept, chain))
        self._same = _cheapest(going, limit + 8)
        return ended

    def _extend_new(self, at: int, matching: int, limit: int) -> list[_Path]:
        """Returns as `_extend_same` does."""
        best_bits, _, _, best_distances, best_chain = self._best
        going: list[_Path] = []
        ended = []
        for bits, before, start, distances, chain in self._new:
            kept, can_end = distances & matching, at - start > 1
            lost = distances ^ kept if can_end else 0
            for price, priced in _PRICES:
                if not lost or bits + price >= limit:
                    break
                if part := lost & priced:
                    ended.append(_then_literals(bits + price, at, part, chain))
                    lost ^= part
            # A match that starts here for no more bits is better: it has all these distances too.
            if kept and bits < limit and (before < best_bits or not can_end):
                going.append((before + self._gamma_bits[at - start], before, start, kept, chain))
        if matching:
            chain = (Kind.NEW_DISTANCE, at, best_chain, _nearest(best_distances))
            going.append((best_bits, best_bits, at, matching, chain))
        self._new = going
        return ended

    def _extend_literals(self, at: int, ended: list[_Path], limit: int) -> None:
        gamma_bits, end = self._gamma_bits, at + 1
        paths = [
            (before + gamma_bits[end - start] + 8 * (end - start), before, start, distances, chain)
            for _, before, start, distances, chain in self._literals + ended
        ]
        # In noise this path wins in the end, when the others have paid for as long a count.
        patient = min(paths, key=lambda path: path[1] - 8 * path[2])
        self._literals = _cheapest(paths, limit + 12)
        if all(path is not patient for path in self._literals):
            self._literals.append(patient)

    def _choose_best(self, at: int) -> None:
        best = self._literals[0]
        if self._same and self._same[0][0] <= best[0]:
            best = self._same[0]
        for bits, before, start, distances, chain in self._new:
            for price, priced in _PRICES:
                if bits + price >= best[0] or start == at:
                    break
                if distances & priced:
                    best = bits + price, before, start, distances, chain
        self._best = best


def _then_literals(bits: int, at: int, distances: int, chain: _Chain) -> _Path:
    return bits, bits + 1, at, distances, (Kind.LITERALS, at, chain, 0)


def _cheapest(paths: list[_Path], limit: int) -> list[_Path]:
    """Cheapest first, and without those whose distances can all be had for less."""
    kept: list[_Path] = []
    seen = 0
    for path in sorted(paths, key=itemgetter(0)):
        if (more := seen | path[3]) != seen:
            if (seen and path[0] >= limit) or len(kept) == _MOST_PATHS:
                break
            kept.append(path)
            seen = more
    return kept


def _nearest(distances: int) -> int:
    return (distances & -distances).bit_length()
