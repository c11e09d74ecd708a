"""Changes a picture until it fits. Only this module and its clustering use numpy."""

import math
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from cartsmith.gfx.cells.cutting import check_frames, region_box
from cartsmith.gfx.model.color import TRANSPARENT, from_rgb, is_opaque, to_rgb
from cartsmith.gfx.model.options import TILE_SIDE, Options, Palette
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.palettes import clustering
from cartsmith.gfx.palettes.choosing import given_palettes, shifted
from cartsmith.gfx.palettes.clustering import Bytes, Fit

_HALF_ALPHA = 128
_MAX_ENTRIES = 256


@dataclass(frozen=True)
class Quantized:
    """A picture that converts with `options`, and what was lost, in words."""

    picture: Picture
    options: Options
    report: str


def quantize(picture: Picture, options: Options) -> Quantized:
    source = np.array(picture.image.crop(region_box(picture, options)))
    if options.transparent is not None:
        key = np.array(to_rgb(options.transparent), np.uint8)
        source[(source[..., :3] >> 3 == key >> 3).all(-1)] = 0
    # A slot kept for transparency would push every light pixel to a DMG's second shade.
    if options.dmg and options.is_background and not options.has_fixed_palettes:
        source[source[..., 3] < _HALF_ALPHA] = 255
    height, width = source.shape[:2]
    if options.kind == "sprites":
        check_frames(picture, options, (width, height))
    else:
        source = np.pad(source, ((0, -height % TILE_SIDE), (0, -width % TILE_SIDE), (0, 0)), "edge")
    grid = _Grid(source.shape[0], source.shape[1], options)
    cells = grid.cut(source)
    rgb, visible = cells[..., :3], cells[..., 3] >= _HALF_ALPHA

    size = options.palette_size
    first = int(options.kind == "sprites" or not visible.all())
    # Without this, a DMG shows each palette's colours as its four shades, from light to dark.
    keeps_shades = options.dmg and not (options.favor_color and options.cgb)
    fit = Fit(size, first, dmg=keeps_shades, dither=options.dither)
    if options.has_fixed_palettes:
        palettes = given_palettes(picture, options)[: _MAX_ENTRIES // size]
        if first and any(is_opaque(palette[0]) for palette in palettes):
            palettes = shifted(palettes) or palettes
        fit = replace(fit, dmg=False)
    else:
        count = min(options.max_palettes, _MAX_ENTRIES // size)
        palettes = _palettes(clustering.train_palettes(rgb, visible, count, fit), first)
    colors = np.array([[to_rgb(color) for color in palette] for palette in palettes], np.float32)
    colors[np.array([[not is_opaque(color) for color in p] for p in palettes])] = clustering.NOWHERE
    homes, slots = clustering.draw(rgb, visible, colors, fit)

    if options.unique and options.bank_sizes is not None:
        budget = max(sum(options.bank_sizes) * TILE_SIDE // options.cell_height, 1)
        if len(np.unique(slots, axis=0)) > budget:
            if options.dither and not keeps_shades:  # aim at the pattern, so that it survives
                rgb = colors.clip(0, 255).astype(np.uint8)[homes[:, None], slots]
            slots = clustering.merge_tiles(rgb, visible, colors, homes, budget, fit)
            homes = clustering.rehome(rgb, visible, colors, slots)
    if not options.has_fixed_palettes:
        kept, homes = np.unique(homes, return_inverse=True)
        palettes = tuple(palettes[number] for number in kept)

    indices = grid.join((homes[:, None] * size + slots).astype(np.uint8))
    fitted = _picture(picture, indices, palettes, first)
    if options.keep_palette_order:
        fitted = replace(fitted, entry_colors=picture.entry_colors)
    report = _report(source, np.asarray(fitted.image), len(palettes))
    if options.dmg and not keeps_shades:
        report += "; colour came first, so a DMG's shades may jump from tile to tile"
    if source.shape[:2] != (height, width):
        report += f"; its edges were extended to {source.shape[1]}x{source.shape[0]}"
    exact = replace(
        options, palettes=palettes, keep_palette_order=True, region=None, transparent=None
    )
    return Quantized(fitted, exact, report)


class _Grid:
    """Between a picture and its cells, each a row of pixels. Frames are filled out to cells."""

    def __init__(self, height: int, width: int, options: Options) -> None:
        frame_width, frame_height = options.frame or (width, height)
        self.frames = height // frame_height, frame_height, width // frame_width, frame_width
        self.cell_height = options.cell_height
        self.extra = -frame_height % self.cell_height, -frame_width % TILE_SIDE
        self.padded = (
            self.frames[0],
            frame_height + self.extra[0],
            self.frames[2],
            frame_width + self.extra[1],
        )
        self.columns = self.padded[2] * self.padded[3] // TILE_SIDE

    def cut(self, rgba: Bytes) -> Bytes:
        padding = (0, 0), (0, self.extra[0]), (0, 0), (0, self.extra[1]), (0, 0)
        frames = np.pad(rgba.reshape(*self.frames, 4), padding)
        cells = frames.reshape(-1, self.cell_height, self.columns, TILE_SIDE, 4).swapaxes(1, 2)
        return cells.reshape(-1, self.cell_height * TILE_SIDE, 4)

    def join(self, cells: Bytes) -> Bytes:
        rows = cells.reshape(-1, self.columns, self.cell_height, TILE_SIDE).swapaxes(1, 2)
        frames = rows.reshape(self.padded)[:, : self.frames[1], :, : self.frames[3]]
        return frames.reshape(self.frames[0] * self.frames[1], -1)


def _palettes(colors: clustering.Floats, first: int) -> tuple[Palette, ...]:
    def color(rgb: clustering.Floats) -> int:
        return from_rgb(*(round(float(level) * 31 / 255) << 3 for level in rgb))

    return tuple((*[TRANSPARENT] * first, *map(color, palette[first:])) for palette in colors)


def _picture(source: Picture, indices: Bytes, palettes: tuple[Palette, ...], first: int) -> Picture:
    entries = tuple(
        color if slot >= first else TRANSPARENT
        for palette in palettes
        for slot, color in enumerate(palette)
    )
    rgba = np.array([(*to_rgb(c), 255) if is_opaque(c) else (0,) * 4 for c in entries], np.uint8)
    image, numbers = Image.fromarray(rgba[indices]), Image.fromarray(indices)
    return Picture(
        source.file, image, numbers, entries, warnings=source.warnings, marks=source.marks
    )


def _report(before: Bytes, after: Bytes, palettes: int) -> str:
    squares = changed = compared = 0
    for old, new in zip(before, after, strict=True):  # by rows, to keep a large picture's peak low
        shown = new[:, 3] > 0
        squares += int(((old[shown, :3].astype(np.int32) - new[shown, :3]) ** 2).sum())
        compared += 3 * int(shown.sum())
        recolored = shown & (old[:, :3] >> 3 != new[:, :3] >> 3).any(-1)
        changed += int((recolored | (old[:, 3] != new[:, 3])).sum())
    error = math.sqrt(squares / max(compared, 1))
    psnr = f" (PSNR {20 * math.log10(255 / error):.1f} dB)" if error else ""
    return (
        f"quantized to {palettes} palette{'s' * (palettes > 1)}: "
        f"{changed / before[..., 0].size:.1%} of pixels changed, RMS error {error:.1f} of 255{psnr}"
    )
