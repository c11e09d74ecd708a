"""The stages in order: cut into cells, choose palettes, store tiles, check the limits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx import backdrop, picture_errors
from cartsmith.gfx.cells import Sheet, cut
from cartsmith.gfx.color import TRANSPARENT
from cartsmith.gfx.graphics import NOTHING, Graphics, Placement
from cartsmith.gfx.options import Options
from cartsmith.gfx.palettes import Seat, choose_palettes
from cartsmith.gfx.picture import Picture
from cartsmith.gfx.picture_warnings import warnings_about
from cartsmith.gfx.tiles import TileSet, allowed_flips, recoloring


def convert_on_grid(
    pictures: Sequence[tuple[Picture, Options]], tile_sets: Sequence[int]
) -> list[Graphics]:
    sheets = [backdrop.clear(cut(picture, options)) for picture, options in pictures]
    coloring = choose_palettes(sheets, tile_sets)
    stores = {number: _new_store(sheets[0].options) for number in dict.fromkeys(tile_sets)}
    seats = iter(coloring.seats)
    placements = [
        _place(sheet, islice(seats, len(sheet.cells)), stores[number])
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
    converted = list(map(backdrop.with_stand_ins, converted, sheets))
    for number in stores:
        users = [n for n, used in enumerate(tile_sets) if used == number]
        _check_tile_count([sheets[n] for n in users], [converted[n] for n in users])
    warnings = warnings_about(sheets, converted, tile_sets)
    warnings[0][:0] = coloring.warnings
    return [
        replace(each, warnings=tuple(own)) for each, own in zip(converted, warnings, strict=True)
    ]


def _new_store(options: Options) -> TileSet:
    store = TileSet()
    for tile in options.input_tiles or ():
        store.append(tile, 0)
    return store


def _place(sheet: Sheet, seats: Iterable[Seat], store: TileSet) -> tuple[Placement, ...]:
    drawn = [
        (cell.shape.translate(recoloring(slots)), palette)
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
            placed.append(Placement(number, palette, flip))
    return tuple(map(placed.__getitem__, sheet.grid))


def _check_tile_count(sheets: Sequence[Sheet], converted: Sequence[Graphics]) -> None:
    limits = [sum(sizes) for sheet in sheets if (sizes := sheet.options.bank_sizes) is not None]
    if limits and converted[0].tile_count > min(limits):
        if given := sheets[0].options.input_tiles:
            cause = f"with the {len(given)} input tiles it needs {converted[0].tile_count}"
            file = sheets[0].picture.file
            raise CartsmithError(f"{cause}, over the limit of {min(limits)}", file=file)
        raise picture_errors.too_many_tiles(sheets, converted, min(limits))
