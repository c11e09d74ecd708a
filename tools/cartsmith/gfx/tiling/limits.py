"""Checks that tiles fit in VRAM, and decides whether sprites are loaded a frame at a time."""

from collections.abc import Sequence
from dataclasses import replace

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.cells.cutting import Sheet
from cartsmith.gfx.diagnose import picture_errors
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.options import ODD_BASE, TILE_SIDE, TILES_PER_BANK
from cartsmith.gfx.tiling.marks import pair_across_banks


def within_vram(sheets: Sequence[Sheet], converted: Sequence[Graphics]) -> Sequence[Graphics]:
    """For the pictures that share one set of tiles."""
    first, file = converted[0], sheets[0].picture.file
    options, count = first.options, first.tile_count
    if options.tall and options.base_tiles[0] % 2:
        raise CartsmithError(ODD_BASE, file=file)
    limits = [sum(sizes) for sheet in sheets if (sizes := sheet.options.bank_sizes) is not None]
    limit = min(limits, default=count)
    if options.stream:
        return [_streamed(sheets[0], first, limit)]
    if count <= limit:
        marks = [sheet.picture.marks for sheet in sheets]
        is_one_table = len(sheets) == 1 or all(sheet.picture.shares_marks for sheet in sheets)
        return pair_across_banks(converted, marks) if all(marks) and is_one_table else converted

    is_free = options.stream is None and not (options.max_tiles or options.quantize)
    if options.kind == "sprites" and is_free and not options.structs and len(sheets) == 1:
        warning = Problem.warning(
            f"its {count} tiles are more than the {TILES_PER_BANK} that sprites can "
            "have at once, so the game must load them a frame at a time",
            file,
            hint="do that with NAME_frame_tiles (docs/guide/sprites.md), and add `stream: true`",
        )
        streamed = _streamed(sheets[0], first, limit)
        return [replace(streamed, warnings=(*first.warnings, warning))]
    if options.input_tiles or options.optimize:
        given = f"with the {len(options.input_tiles)} input tiles " if options.input_tiles else ""
        raise CartsmithError(f"{given}it needs {count} tiles, over the limit of {limit}", file=file)
    raise picture_errors.too_many_tiles(sheets, converted, limit)


def _streamed(sheet: Sheet, graphics: Graphics, limit: int) -> Graphics:
    tiles_each = graphics.options.cell_height // TILE_SIDE
    for number, frame in enumerate(graphics.frames):
        if (count := len({each.tile for each in frame}) * tiles_each) > limit:
            raise CartsmithError(
                f"this frame alone needs {count} tiles, {count - limit} over the limit of {limit}",
                file=sheet.picture.file,
                at=sheet.origin(number * sheet.columns * sheet.rows),
                hint=None if sheet.options.frame else "give the size of one frame as 'frame'",
            )
    return replace(graphics, options=replace(graphics.options, stream=True))
