"""The stages in order: cut into cells, choose palettes, store tiles, check the limits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx import picture_errors
from cartsmith.gfx.cells import Sheet, cut
from cartsmith.gfx.color import TRANSPARENT
from cartsmith.gfx.graphics import NOTHING, Graphics, Placement
from cartsmith.gfx.options import Options
from cartsmith.gfx.palettes import Seat, choose_palettes
from cartsmith.gfx.picture_warnings import warnings_about
from cartsmith.gfx.png import Picture
from cartsmith.gfx.tiles import TileSet, allowed_flips, recoloring


def convert(picture: Picture, options: Options | None = None) -> Graphics:
    """Changes no pixel unless `options.quantize` is set; what does not fit is a CartsmithError."""
    options = options or Options()
    try:
        graphics = convert_together([(picture, options)])[0]
        report = "the picture already fits, so quantizing changed nothing"
    except CartsmithError:
        if not options.quantize:
            raise
        from cartsmith.gfx.quantize import quantize  # imports numpy

        fitted = quantize(picture, options)
        graphics, report = convert_together([(fitted.picture, fitted.options)])[0], fitted.report
    if not options.quantize:
        return graphics
    warnings = Problem(report, picture.file), *graphics.warnings
    return replace(graphics, options=options, warnings=warnings)


def convert_together(
    pictures: Sequence[tuple[Picture, Options]], tile_sets: Sequence[int] | None = None
) -> list[Graphics]:
    """Converts pictures that share their palettes, as the first one's options describe them.

    Those with the same number in `tile_sets` share their tiles too. By default all do.
    """
    if tile_sets is None:
        tile_sets = [0] * len(pictures)
    sheets = [cut(picture, options) for picture, options in pictures]
    coloring = choose_palettes(sheets, tile_sets)
    stores = {number: TileSet() for number in tile_sets}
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
    for number in stores:
        users = [n for n, used in enumerate(tile_sets) if used == number]
        _check_tile_count([sheets[n] for n in users], [converted[n] for n in users])
    return [
        replace(
            each, warnings=(*(() if n else coloring.warnings), *warnings_about(sheets[n], each))
        )
        for n, each in enumerate(converted)
    ]


def _place(sheet: Sheet, seats: Iterable[Seat], store: TileSet) -> tuple[Placement, ...]:
    drawn = [
        (cell.shape.translate(recoloring(slots)), palette)
        for cell, (palette, slots) in zip(sheet.cells, seats, strict=True)
    ]
    if not sheet.options.unique:
        return tuple(Placement(store.append(*drawn[n]), drawn[n][1], 0) for n in sheet.grid)
    flips, objects = allowed_flips(sheet.options), sheet.options.kind == "sprites"
    placed = []
    for cell, (tile, palette) in zip(sheet.cells, drawn, strict=True):
        if objects and {*cell.colors} == {TRANSPARENT}:
            placed.append(NOTHING)
        else:
            number, flip = store.find_or_append(tile, palette, flips)
            placed.append(Placement(number, palette, flip))
    return tuple(map(placed.__getitem__, sheet.grid))


def _check_tile_count(sheets: Sequence[Sheet], converted: Sequence[Graphics]) -> None:
    limits = [sum(sizes) for sheet in sheets if (sizes := sheet.options.bank_sizes) is not None]
    if limits and converted[0].tile_count > min(limits):
        raise picture_errors.too_many_tiles(sheets, converted, min(limits))
