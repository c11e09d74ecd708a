"""`cartsmith gfx -r`: the files that are otherwise written are read, to make a picture."""

import argparse
from dataclasses import replace
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.outputs import STANDARD_STREAM, Output, write_outputs
from cartsmith.cli.gfx.arguments import OUTPUTS
from cartsmith.cli.gfx.destinations import Paths, previews, read
from cartsmith.cli.gfx.forms import picture_of
from cartsmith.gfx.model.options import Options
from cartsmith.gfx.palettes.color_curve import off_curve
from cartsmith.gfx.palettes.palette_spec import PaletteSpec, in_palettes
from cartsmith.gfx.read.palette_files import color_of, read_swatches
from cartsmith.gfx.read.png import png_bytes
from cartsmith.gfx.write import reverse


def write_picture(
    args: argparse.Namespace, options: Options, spec: PaletteSpec, paths: Paths, inputs: list[str]
) -> None:
    picture = args.pictures[0]
    if picture != STANDARD_STREAM and Path(picture).suffix.lower() != ".png":
        raise CartsmithError("-r writes a picture, whose name must end in .png", file=picture)
    size, palettes = options.palette_size, spec.palettes
    if "palette_data" in paths:
        swatches = read_swatches(Path(paths["palette_data"]), "gbc", size)
        palettes = in_palettes(list(map(color_of, swatches)), size)
    # Greys that only stand for shades never went through the curve.
    curved = args.color_curve and palettes is not None
    if palettes is None and spec.bgp is not None:
        palettes = (reverse.greys(size, spec.bgp),)
    graphics = reverse.from_bytes(
        read(paths["tile_data"]),
        args.reverse,
        replace(options, palettes=palettes),
        file=paths.get("tilemap", paths["tile_data"]),
        **{name: read(paths[name]) for name in ("tilemap", "attrmap", "palmap") if name in paths},
    )
    image = reverse.editable(graphics)
    image = off_curve(image) if curved else image
    write_outputs(
        [Output(picture, picture_of(image), png_bytes(image)), *previews(graphics, paths)],
        [*inputs, *(path for name, path in paths.items() if name in OUTPUTS)],
    )
