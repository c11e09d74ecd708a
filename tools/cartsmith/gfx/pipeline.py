"""The converter's front door: it chooses a way to convert, and gathers the warnings."""

from collections.abc import Sequence
from dataclasses import replace

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.grid import convert_on_grid
from cartsmith.gfx.options import Options
from cartsmith.gfx.picture import Picture, options_for, placing_in_frames


def convert(picture: Picture, options: Options | None = None) -> Graphics:
    """Changes no pixel unless `options.quantize` is set; what does not fit is a CartsmithError."""
    options = options_for(picture, options or Options())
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
    pictures = [(picture, options_for(picture, options)) for picture, options in pictures]
    with placing_in_frames(picture for picture, _ in pictures):
        converted = convert_on_grid(pictures, tile_sets)
    return [
        replace(graphics, warnings=(*picture.warnings, *picture.in_frames(graphics.warnings)))
        for (picture, _), graphics in zip(pictures, converted, strict=True)
    ]
