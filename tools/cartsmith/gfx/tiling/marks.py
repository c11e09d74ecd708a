"""Gives squares with different `Picture.marks` different values in the map.

A game can then look a value up in a table, and tell a wall from a secret door that looks like it.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain

from cartsmith.gfx.model.graphics import Graphics, Placement
from cartsmith.gfx.model.options import TILES_PER_BANK
from cartsmith.gfx.model.tiles import TileSet


def keep_apart(
    placements: Sequence[Placement],
    marks: Sequence[Hashable],
    store: TileSet,
    claims: dict[int, Hashable],
) -> tuple[Placement, ...]:
    """Stores a tile once more for each further mark that it has. `claims` keeps each tile's."""
    copies = defaultdict(list)
    for number, tile in enumerate(store.tiles):
        copies[tile].append(number)
    chosen: dict[tuple[Placement, Hashable], Placement] = {}
    for placement, mark in dict.fromkeys(zip(placements, marks, strict=True)):
        tile = store.tiles[placement.tile]
        number = next((n for n in copies[tile] if claims.get(n, mark) == mark), -1)
        if number < 0:
            number = store.append(tile, placement.palette)
            copies[tile].append(number)
        claims[number] = mark
        chosen[placement, mark] = placement._replace(tile=number)
    return tuple(chosen[pair] for pair in zip(placements, marks, strict=True))


def pair_across_banks(
    converted: Sequence[Graphics], marks: Sequence[Sequence[Hashable]]
) -> Sequence[Graphics]:
    """Tiles N and N + 256 have one value in the map. Reorders them to have one mark, if it can."""
    graphics = converted[0]
    extra = len(graphics.tiles) - TILES_PER_BANK
    if extra <= 0:
        return converted
    alike = defaultdict(list)
    tiles = (placement.tile for each in converted for placement in each.placements)
    for tile, mark in dict(zip(tiles, chain.from_iterable(marks), strict=True)).items():
        alike[mark].append(tile)
    pairs = [p for same in alike.values() for p in zip(same[::2], same[1::2], strict=False)]
    if len(pairs) < extra:
        return converted
    firsts, seconds = zip(*pairs[:extra], strict=True)
    order = [*firsts, *sorted({*range(len(graphics.tiles))} - {*firsts, *seconds}), *seconds]
    numbers = {old: new for new, old in enumerate(order)}
    return [
        replace(
            each,
            tiles=tuple(graphics.tiles[old] for old in order),
            tile_palettes=tuple(graphics.tile_palettes[old] for old in order),
            placements=tuple(p._replace(tile=numbers[p.tile]) for p in each.placements),
        )
        for each in converted
    ]
