"""Reorders palettes so that one shape, drawn in several of them, is one tile.

Cells that differ only in their colours (and flips) are a family. Two of a family become one tile
when their colours take the same slots. Each palette in turn takes the order that matches the
most tiles of the other palettes, until none can do better.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise, permutations
from typing import NamedTuple

from cartsmith.gfx.cells.cutting import Cell
from cartsmith.gfx.model.color import TRANSPARENT
from cartsmith.gfx.model.options import Palette
from cartsmith.gfx.model.tiles import mirror_images

_MAX_ROUNDS = 6
_IS_ZERO = b"\1".ljust(256, b"\0")
Slots = tuple[int, ...]


class Member(NamedTuple):
    """A cell, and its colours in the order of its family's shape: several orders if symmetric."""

    cell: int
    readings: tuple[tuple[int, ...], ...]


def families(
    cells: Sequence[Cell], flips: Sequence[tuple[int, ...]], tile_sets: Sequence[int]
) -> list[list[Member]]:
    """The families of two or more. Each cell has its allowed flips and its tile set's number."""
    lookalikes = defaultdict(list)
    prints = _fingerprints([cell.shape for cell in cells])
    for number, look in enumerate(zip(tile_sets, prints, strict=True)):
        lookalikes[look].append(number)

    found = defaultdict(list)
    plain_forms: dict[tuple[bytes, tuple[int, ...]], tuple[bytes, list[Slots]]] = {}
    for numbers in lookalikes.values():
        for number in numbers if len(numbers) > 1 else ():
            colors, shape, _ = cells[number]
            key = shape, flips[number]
            if key not in plain_forms:
                plain_forms[key] = _plain_form(shape, len(colors), flips[number])
            form, orders = plain_forms[key]
            readings = tuple([tuple([colors[label] for label in order]) for order in orders])
            found[tile_sets[number], form].append(Member(number, readings))
    return [family for family in found.values() if len(family) > 1]


def _fingerprints(shapes: Sequence[bytes]) -> list[bytes]:
    """Which pixels match their opposite across the centre. It is the same for a whole family."""
    pixels, turned = b"".join(shapes), b"".join([shape[::-1] for shape in shapes])
    differences = int.from_bytes(pixels) ^ int.from_bytes(turned)
    matches = differences.to_bytes(len(pixels)).translate(_IS_ZERO)
    rows = array("Q", matches)
    rows.byteswap()  # a row is one 8-byte item, so this mirrors every shape
    mirrored = rows.tobytes()
    return [
        one if (one := matches[start:end]) < (other := mirrored[start:end]) else other
        for start, end in pairwise(accumulate(map(len, shapes), initial=0))
    ]


@cache
def _relabelling(order: Slots) -> bytes:
    return bytes.maketrans(bytes(order), bytes(range(len(order))))


def _plain_form(shape: bytes, labels: int, flips: tuple[int, ...]) -> tuple[bytes, list[Slots]]:
    """The least of the shape's flips once relabelled, and the orders of labels that give it."""
    if len(flips) == 1:
        return shape, [tuple(range(labels))]
    images = mirror_images(shape)
    forms = []
    for flip in flips:
        order = tuple(sorted(range(labels), key=images[flip].find))
        forms.append((images[flip].translate(_relabelling(order)), order))
    least = min(forms)[0]
    return least, sorted({order for form, order in forms if form == least})


@cache
def _moves(size: int, pinned: bool) -> list[Slots]:
    """Each maps old slots to new. The first changes nothing."""
    return [move for move in permutations(range(size)) if not pinned or move[0] == 0]


@cache
def _moves_giving(old: Slots, new: Slots, size: int, pinned: bool) -> tuple[Slots, ...]:
    return tuple(m for m in _moves(size, pinned) if tuple(m[slot] for slot in old) == new)


@cache
def _moved(readings: frozenset[Slots], move: Slots) -> Slots:
    return min(tuple(move[slot] for slot in slots) for slots in readings)


def align(
    palettes: Sequence[Palette], kin: Sequence[Sequence[Member]], homes: Sequence[int]
) -> list[Palette]:
    """`homes` has each cell's palette. The order stays as given unless a change saves a tile."""
    size = len(palettes[0])
    uses: list[dict[tuple[int, frozenset[Slots]], None]] = [{} for _ in palettes]
    for number, family in enumerate(kin):
        if len({homes[member.cell] for member in family}) > 1:
            for cell, readings in family:
                slot_of = palettes[homes[cell]].index
                slots = frozenset([tuple(map(slot_of, reading)) for reading in readings])
                uses[homes[cell]][number, slots] = None

    unchanged = _moves(size, False)[0]
    before = len({(family, min(slots)) for use in uses for family, slots in use})
    if before == len({family for use in uses for family, _ in use}):
        return list(palettes)

    tiles: defaultdict[int, Counter[Slots]] = defaultdict(Counter)
    moves: dict[int, Slots] = {}

    def settle(number: int) -> bool:
        """Gives one palette its best order against the others. True if that is a new order."""
        old, pinned = moves.get(number), palettes[number][0] == TRANSPARENT
        votes: defaultdict[Slots, int] = defaultdict(int)
        if old is not None:
            for family, readings in uses[number]:
                tiles[family][_moved(readings, old)] -= 1
        for family, readings in uses[number]:
            for tile, users in tiles[family].items():
                for slots in readings if users else ():
                    for move in _moves_giving(slots, tile, size, pinned):
                        votes[move] += 1
        moves[number] = new = max([old or unchanged, *_moves(size, pinned)], key=votes.__getitem__)
        for family, readings in uses[number]:
            tiles[family][_moved(readings, new)] += 1
        return new != old

    order = _most_related_first([{family for family, _ in use} for use in uses])
    for _ in range(_MAX_ROUNDS):
        if not sum(map(settle, order)):
            break
    if sum(len(+counts) for counts in tiles.values()) >= before:
        return list(palettes)
    return [
        tuple(palette[moves[number].index(slot)] for slot in range(size))
        for number, palette in enumerate(palettes)
    ]


def _most_related_first(families_used: Sequence[set[int]]) -> list[int]:
    """So that each palette is settled while it has as much as possible to match."""
    waiting = dict(enumerate(families_used))
    seen: set[int] = set()
    order = []
    while waiting:
        order.append(max(waiting, key=lambda n: (len(waiting[n] & seen), len(waiting[n]))))
        seen |= waiting.pop(order[-1])
    return order


def rehome(
    palettes: Sequence[Palette],
    kin: Sequence[Sequence[Member]],
    choices: Sequence[Sequence[int]],
) -> list[int]:
    """For each cell, the palette among its `choices` in which its tile is most often needed."""
    homes = [options[0] for options in choices]
    for family in kin:
        if all(len(choices[cell]) == 1 for cell, _ in family):
            continue
        waiting = {
            cell: {
                min(tuple(map(palettes[home].index, reading)) for reading in readings): home
                for home in reversed(choices[cell])
            }
            for cell, readings in family
        }
        while waiting:
            forced = [tile for tiles in waiting.values() if len(tiles) == 1 for tile in tiles]
            wanted = Counter(forced or (tile for tiles in waiting.values() for tile in tiles))
            tile = wanted.most_common(1)[0][0]
            for cell in [cell for cell, tiles in waiting.items() if tile in tiles]:
                homes[cell] = waiting.pop(cell)[tile]
    return homes
