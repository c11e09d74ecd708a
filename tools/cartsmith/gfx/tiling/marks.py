"""Gives squares with different `Picture.marks` different values in the map.

A game can then look a value up in a table, and tell a wall from a secret door that looks like it.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from cartsmith.gfx.model.graphics import Graphics, Placement
from cartsmith.gfx.model.options import TILES_PER_BANK
from cartsmith.gfx.model.tiles import TileSet


def keep_apart(
    placements: Sequence[Placement], marks: Sequence[Hashable], store: TileSet
) -> tuple[Placement, ...]:
    """Stores a tile once more for each further mark that it has in this picture."""
    copies = defaultdict(list)
    for number, tile in enumerate(store.tiles):
        copies[tile].append(number)
    claims: dict[int, Hashable] = {}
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


def pair_across_banks(graphics: Graphics, marks: Sequence[Hashable]) -> Graphics:
    """Tiles N and N + 256 have one value in the map. Reorders them to have one mark, if it can."""
    extra = len(graphics.tiles) - TILES_PER_BANK
    if extra <= 0:
        return graphics
    alike = defaultdict(list)
    for tile, mark in dict(zip((p.tile for p in graphics.placements), marks, strict=True)).items():
        alike[mark].append(tile)
    pairs = [p for tiles in alike.values() for p in zip(tiles[::2], tiles[1::2], strict=False)]
    if len(pairs) < extra:
        return graphics
    firsts, seconds = zip(*pairs[:extra], strict=True)
    order = [*firsts, *sorted({*range(len(graphics.tiles))} - {*firsts, *seconds}), *seconds]
    numbers = {old: new for new, old in enumerate(order)}
    return replace(
        graphics,
        tiles=tuple(graphics.tiles[old] for old in order),
        tile_palettes=tuple(graphics.tile_palettes[old] for old in order),
        placements=tuple(p._replace(tile=numbers[p.tile]) for p in graphics.placements),
    )
