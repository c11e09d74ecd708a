"""A tile for each cell: chooses the palettes, then stores the tiles."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from cartsmith.gfx.cells.cutting import Sheet
from cartsmith.gfx.model.color import TRANSPARENT
from cartsmith.gfx.model.graphics import NOTHING, Graphics, Placement
from cartsmith.gfx.model.options import Options
from cartsmith.gfx.model.tiles import TileSet, allowed_flips, recolored
from cartsmith.gfx.palettes.choosing import Seat, choose_palettes
from cartsmith.gfx.tiling import backdrop
from cartsmith.gfx.tiling.marks import keep_apart

# Pictures repeat the same few, and finding one is quicker than making it.
_placement = lru_cache(4096)(Placement)


def on_grid(sheets: Sequence[Sheet], tile_sets: Sequence[int]) -> list[Graphics]:
    coloring = choose_palettes(sheets, tile_sets)
    stores = {number: _new_store(sheets[0].options) for number in dict.fromkeys(tile_sets)}
    claims: dict[int, dict[int, Hashable]] = {number: {} for number in stores}
    seats = iter(coloring.seats)
    placements = [
        _place(sheet, islice(seats, len(sheet.cells)), stores[number], claims[number])
        for sheet, number in zip(sheets, tile_sets, strict=True)
    ]
    converted = [
        Graphics(
            sheet.options,
            tuple(stores[number].tiles),
            tuple(stores[number].palettes),
            coloring.palettes,
            placed,
            sheet.columns,
            sheet.rows,
            sheet.frame,
        )
        for sheet, number, placed in zip(sheets, tile_sets, placements, strict=True)
    ]
    if coloring.warnings:
        converted[0] = replace(converted[0], warnings=coloring.warnings)
    return list(map(backdrop.with_stand_ins, converted, sheets))


def _new_store(options: Options) -> TileSet:
    store = TileSet()
    for tile in options.input_tiles or ():
        store.append(tile, 0)
    return store


def _place(
    sheet: Sheet, seats: Iterable[Seat], store: TileSet, claims: dict[int, Hashable]
) -> tuple[Placement, ...]:
    drawn = [
        (recolored(cell.shape, slots), palette)
        for cell, (palette, slots) in zip(sheet.cells, seats, strict=True)
    ]
    # A cell of backdrop has no pixels. As in rgbgfx, it takes the first palette that is used.
    stand_in = Placement(0, next(palette for tile, palette in drawn if tile), 0)
    if not sheet.options.unique:
        return tuple(
            Placement(store.append(tile, palette), palette, 0) if tile else stand_in
            for tile, palette in map(drawn.__getitem__, sheet.grid)
        )
    flips, objects = allowed_flips(sheet.options), sheet.options.kind == "sprites"
    placed = []
    for cell, (tile, palette) in zip(sheet.cells, drawn, strict=True):
        if objects and {*cell.colors} == {TRANSPARENT}:
            placed.append(NOTHING)
        elif not tile:
            placed.append(stand_in)
        else:
            number, flip = store.find_or_append(tile, palette, flips)
            placed.append(_placement(number, palette, flip))
    placements = tuple(map(placed.__getitem__, sheet.grid))
    if not sheet.picture.marks:
        return placements
    return keep_apart(
        placements, sheet.picture.marks, store, claims if sheet.picture.shares_marks else {}
    )
