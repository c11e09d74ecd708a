"""What -c and -C do to each picture and its options."""

import argparse
from dataclasses import replace

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.model.color import TRANSPARENT, from_rgb
from cartsmith.gfx.model.options import Options, Palette
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.palettes import ordering
from cartsmith.gfx.palettes.choosing import filled_out
from cartsmith.gfx.palettes.color_curve import from_rgb_on_curve, on_curve
from cartsmith.gfx.palettes.palette_spec import PaletteSpec, dmg_palette, embedded_palette
from cartsmith.gfx.read.png import ALPHA_VISIBLE

CURVE_NOTE = "these colours are named as -C made them, not as the file has them"


def reduction(args: argparse.Namespace) -> ordering.ToColor:
    return from_rgb_on_curve if args.color_curve else from_rgb


def prepared(
    pictures: list[Picture], options: Options, spec: PaletteSpec, args: argparse.Namespace
) -> tuple[list[Picture], Options]:
    as_saved, size, palettes = pictures[0], options.palette_size, spec.palettes
    if args.color_curve:
        pictures = list(map(on_curve, pictures))
    if spec.embedded:
        palettes = (embedded_palette(pictures[0], size),)
    elif spec.bgp is not None:
        palettes = (dmg_palette(as_saved, size, spec.bgp, reduction(args)),)
    elif palettes is None and args.color_curve and len(pictures) == 1:
        palettes = _greys_on_curve(as_saved, options)
    return pictures, options if palettes is None else replace(options, palettes=palettes)


def palette_data(spec: PaletteSpec, options: Options) -> bytes:
    """What -p writes when there is no picture."""
    if spec.palettes is None:
        raise CartsmithError("with no picture, -c must give colours or a palette file")
    palettes = filled_out(spec.palettes, options, spec.file)
    return b"".join(color.to_bytes(2, "little") for palette in palettes for color in palette)


def _greys_on_curve(picture: Picture, options: Options) -> tuple[Palette] | None:
    """A grey keeps the slot that it has without -C, though the curve may move it to another bin."""
    levels = ordering.grey_levels(picture, from_rgb_on_curve)
    if levels is None or picture.entries or options.transparent is not None:
        return None
    clear = any(picture.image.getchannel("A").histogram()[:ALPHA_VISIBLE])
    clear = (clear and options.backdrop != TRANSPARENT) or options.kind == "sprites"
    palette = ordering.by_grey_bin(levels, options.palette_size, transparent=clear)
    return None if palette is None else (palette,)
