"""`optimize`: sprites whose objects are placed freely, and stacked where colours need it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.cells.cutting import Sheet
from cartsmith.gfx.diagnose.picture_errors import PictureError
from cartsmith.gfx.model.color import is_opaque
from cartsmith.gfx.model.graphics import Graphics, Sprite
from cartsmith.gfx.model.options import TILE_SIDE, Palette
from cartsmith.gfx.model.sprite_pixels import Canvas, FramePixels
from cartsmith.gfx.model.tiles import TileSet, allowed_flips
from cartsmith.gfx.sprites.sheet_search import Cover, lay_out
from cartsmith.gfx.sprites.stacked_palettes import stacking_palettes
from cartsmith.gfx.tiling.grid import on_grid

# A metasprite's offsets are signed bytes.
MAX_FRAME_SIDE = 256
# The search keeps up to 400 bytes for each pixel.
MAX_AREA = 1024 * 1024

# A frame's pixels, for each opaque colour.
_Drawing = tuple[tuple[int, int], ...]


def off_grid(sheets: Sequence[Sheet], tile_sets: Sequence[int]) -> list[Graphics]:
    _check_size(sheets)
    try:
        grids = on_grid(sheets, tile_sets)
        palettes = grids[0].palettes
    except PictureError:
        grids, palettes = [], stacking_palettes(sheets)

    converted: dict[int, Graphics] = {}
    for tile_set in dict.fromkeys(tile_sets):
        users = [n for n, used in enumerate(tile_sets) if used == tile_set]
        own_grids = [grids[n] for n in users] if grids else []
        laid_out = _sharing_tiles([sheets[n] for n in users], own_grids, palettes)
        converted.update(zip(users, laid_out, strict=True))
    if grids:
        converted[0] = replace(converted[0], warnings=grids[0].warnings)
    return [converted[number] for number in range(len(sheets))]


def _check_size(sheets: Sequence[Sheet]) -> None:
    area = 0
    for sheet in sheets:
        if max(sheet.frame) > MAX_FRAME_SIDE:
            cause = f"a frame is {sheet.frame[0]}x{sheet.frame[1]}"
            raise CartsmithError(
                f"{cause}, and 'optimize' takes up to {MAX_FRAME_SIDE}x{MAX_FRAME_SIDE}",
                file=sheet.picture.file,
                hint="give the size of one frame, in pixels, as 'frame'",
            )
        area += len(sheet.grid) * TILE_SIDE * sheet.options.cell_height
        if area > MAX_AREA:
            raise CartsmithError(
                f"the frames come to {area:,} pixels, and 'optimize' takes up to {MAX_AREA:,}",
                file=sheet.picture.file,
                hint="crop the frames, or split them among entries that share nothing",
            )


def _sharing_tiles(
    sheets: Sequence[Sheet], grids: Sequence[Graphics], palettes: tuple[Palette, ...]
) -> list[Graphics]:
    flips = min((allowed_flips(sheet.options) for sheet in sheets), key=len)
    height = sheets[0].options.cell_height
    columns, rows = max(sheet.columns for sheet in sheets), max(sheet.rows for sheet in sheets)
    canvas = Canvas(columns * TILE_SIDE, rows * height, height, flips)

    drawings = [list(_drawings(sheet, canvas)) for sheet in sheets]
    distinct = dict.fromkeys(each for own in drawings for each in own if each)
    frames = {each: FramePixels(canvas, dict(each), palettes) for each in distinct}
    start = {
        each: [frames[each].piece_at(canvas.bit(s.x, s.y), s.palette) for s in sprites]
        for own, grid in zip(drawings, grids, strict=False)
        for each, sprites in zip(own, grid.frames, strict=True)
        if each
    }
    laid_out = lay_out(canvas, list(frames.values()), list(start.values()) or None)

    store = TileSet()

    def objects(cover: Cover) -> tuple[Sprite, ...]:
        made = []
        for at, palette, tile, flip, _ in sorted(cover):
            number, _ = store.find_or_append(tile, palette, (0,))
            made.append(Sprite(*canvas.point(at), number, palette, flip))
        return tuple(made)

    layouts = dict(zip(frames, map(objects, laid_out), strict=True))
    return [
        Graphics(
            sheet.options,
            tuple(store.tiles),
            tuple(store.palettes),
            palettes,
            (),
            sheet.columns,
            sheet.rows,
            sheet.frame,
            layout=tuple(layouts.get(each, ()) for each in own),
        )
        for sheet, own in zip(sheets, drawings, strict=True)
    ]


def _drawings(sheet: Sheet, canvas: Canvas) -> Iterator[_Drawing]:
    cells = []
    for colors, shape, _ in sheet.cells:
        pixels = [0] * len(colors)
        for place, label in enumerate(shape):
            pixels[label] |= 1 << place // TILE_SIDE * canvas.stride + place % TILE_SIDE
        cells.append([pair for pair in zip(colors, pixels, strict=True) if is_opaque(pair[0])])

    per_frame = sheet.columns * sheet.rows
    for start in range(0, len(sheet.grid), per_frame):
        drawing: defaultdict[int, int] = defaultdict(int)
        for place, number in enumerate(sheet.grid[start : start + per_frame]):
            row, column = divmod(place, sheet.columns)
            at = canvas.bit(column * TILE_SIDE, row * canvas.object_height)
            for color, colored in cells[number]:
                drawing[color] |= colored << at
        yield tuple(sorted(drawing.items()))
