"""The stages in order: cut into cells, lay out and store tiles, check the limits, and warn."""

from collections.abc import Sequence
from dataclasses import replace

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.base.warned import keeping_warnings
from cartsmith.gfx.cells.cutting import cut
from cartsmith.gfx.diagnose.picture_warnings import warnings_about
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.motion import STAND_STILL
from cartsmith.gfx.model.options import Options
from cartsmith.gfx.model.picture import Picture, options_for, placing_in_frames
from cartsmith.gfx.tiling import backdrop
from cartsmith.gfx.tiling.clear_pixels import joined_with_lightest, with_clear_colors
from cartsmith.gfx.tiling.grid import on_grid
from cartsmith.gfx.tiling.limits import within_vram


def convert(picture: Picture, options: Options | None = None) -> Graphics:
    """Changes no pixel unless `options.quantize` is set; what does not fit is a CartsmithError."""
    options = options_for(picture, options or Options())
    try:
        graphics = convert_together([(picture, options)])[0]
        report = "the picture already fits, so quantizing changed nothing"
    except CartsmithError:
        if not options.quantize:
            raise
        from cartsmith.gfx.palettes.quantize import quantize  # imports numpy

        with keeping_warnings(lambda: picture.warnings):
            fitted = quantize(picture, options)
        graphics, report = convert_together([(fitted.picture, fitted.options)])[0], fitted.report
        if picture.motions:
            cause = "its tile animations are left out, as the picture had to be quantized"
            hint = f"make the art fit as it is; {STAND_STILL}, with no warning"
            left_out = Problem.warning(cause, picture.file, hint=hint)
            graphics = replace(graphics, warnings=(*graphics.warnings, left_out))
    if not options.quantize:
        return graphics
    warnings = Problem(report, picture.file, severity=Severity.NOTE), *graphics.warnings
    return replace(graphics, options=options, warnings=warnings)


def convert_together(
    pictures: Sequence[tuple[Picture, Options]], tile_sets: Sequence[int] | None = None
) -> list[Graphics]:
    """Converts pictures that share their palettes, as the first one's options describe them.

    Those with the same number in `tile_sets` share their tiles too. By default all do.
    """
    if tile_sets is None:
        tile_sets = [0] * len(pictures)
    so_far = [warning for picture, _ in pictures for warning in picture.warnings]
    with keeping_warnings(lambda: so_far), placing_in_frames(picture for picture, _ in pictures):
        as_drawn = [cut(each, options_for(each, own)) for each, own in pictures]
        sheets = list(map(backdrop.clear, joined_with_lightest(as_drawn)))
        if sheets[0].options.optimize:
            from cartsmith.gfx.sprites.off_grid import off_grid

            converted = off_grid(sheets, tile_sets)
        else:
            converted = [with_clear_colors(each, sheets) for each in on_grid(sheets, tile_sets)]
        so_far += converted[0].warnings
        for tile_set in dict.fromkeys(tile_sets):
            users = [n for n, used in enumerate(tile_sets) if used == tile_set]
            fitted = within_vram([sheets[n] for n in users], [converted[n] for n in users])
            for number, graphics in zip(users, fitted, strict=True):
                picture, owner = sheets[number].picture, (sheets[users[0]], fitted[0])
                found = *graphics.warnings, *warnings_about(sheets[number], graphics, *owner)
                warnings = *picture.warnings, *picture.in_frames(found)
                converted[number] = replace(graphics, warnings=warnings) if warnings else graphics
                so_far += warnings
    return converted
