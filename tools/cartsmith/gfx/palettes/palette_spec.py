"""Palettes that the user gives: in a file, or as the argument of rgbgfx's -c."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.model.color import EMPTY, TRANSPARENT, from_rgb, is_opaque
from cartsmith.gfx.model.options import Options, Palette
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.palettes import ordering
from cartsmith.gfx.palettes.ordering import ToColor
from cartsmith.gfx.read.palette_files import (
    FORMATS,
    FULL_TABLE,
    Swatch,
    color_of,
    format_of,
    read_swatches,
    swatch_of,
)

USUAL_BGP = 0xE4
_DMG = re.compile(r"dmg(?:=([0-9a-f]{2}))?", re.IGNORECASE)


@dataclass(frozen=True)
class PaletteSpec:
    """At most one of `palettes`, `embedded` and `bgp` is set. `file` is where they came from."""

    palettes: tuple[Palette, ...] | None = None
    embedded: bool = False
    bgp: int | None = None
    file: Path | None = None
    warnings: tuple[Problem, ...] = ()


def read_palettes(path: Path, options: Options) -> tuple[Palette, ...]:
    """From a file of any format that `palette_files` reads. Empty slots fill out the last one."""
    size, most = options.palette_size, options.palette_size * options.max_palettes
    colors = _without_padding(list(map(color_of, read_swatches(path, format_of(path), size))), size)
    if len(colors) > most:
        raise CartsmithError(
            f"it has {len(colors)} colours, but {options.max_palettes} palettes hold {most}",
            file=path,
            hint=f"its colours, {size} at a time, are the palettes",
        )
    return in_palettes(colors, size)


def parse_spec(text: str, options: Options, to_color: ToColor = from_rgb) -> PaletteSpec:
    text, size = text.strip(), options.palette_size
    if text.lower() in ("auto", "embedded"):
        return PaletteSpec(embedded=text.lower() == "embedded")
    if match := _DMG.fullmatch(text):
        bgp = int(match[1], 16) if match[1] else USUAL_BGP
        if len(set(bgp_shades(bgp))) < 4:
            raise CartsmithError(f"-c {text} gives two slots the same shade")
        return PaletteSpec(bgp=bgp)
    if text.startswith("#"):
        rows = (row.strip().rstrip(",") for row in re.split("[:;]", text) if row.strip())
        swatches = (map(_inline_swatch, row.split(",")) for row in rows)
        return PaletteSpec(tuple(tuple(color_of(s, to_color) for s in row) for row in swatches))

    prefix, colon, name = text.partition(":")
    if colon and prefix.lower() in FORMATS:
        path, file_format = Path(name), prefix.lower()
    elif (path := Path(text)).suffix:
        file_format = format_of(path)
    else:
        raise CartsmithError(
            f"-c {text} is not supported",
            hint="give '#rrggbb,...', embedded, dmg, auto, or a file as FORMAT:PATH with one of "
            + ", ".join(FORMATS),
        )
    colors = [color_of(swatch, to_color) for swatch in read_swatches(path, file_format, size)]
    most = options.max_palettes * size
    spec = PaletteSpec(in_palettes(colors[:most], size), file=path)
    if (count := len(_without_padding(colors, size))) <= most:
        return spec
    cause = f"only the first {most} of its {count} colours are used"
    return replace(
        spec, warnings=(Problem.warning(cause, path, hint="-n gives the most palettes"),)
    )


def embedded_palette(picture: Picture, size: int) -> Palette:
    if not picture.entries:
        raise CartsmithError("-c embedded needs an indexed PNG", file=picture.file)
    return tuple(color if is_opaque(color) else EMPTY for color in picture.entries[:size])


def dmg_palette(picture: Picture, size: int, bgp: int, to_color: ToColor) -> Palette:
    shades = bgp_shades(bgp)
    levels = ordering.grey_levels(picture, to_color)
    if levels is None or len(levels) > size:
        raise CartsmithError(
            f"-c dmg needs a picture of {size} greys at most",
            file=picture.file,
            hint="--dmg orders any colours from light to dark",
        )
    placed = {shades.index((255 - level) // 64) * size // 4: c for c, level in levels.items()}
    if len(placed) == len(levels):
        return tuple(placed.get(slot, TRANSPARENT) for slot in range(size))
    # Two greys are of one shade, which rgbgfx refuses. Here each gets a slot.
    by_shade = ordering.by_grey_bin(levels, size, transparent=False)
    by_shade = by_shade or ordering.by_shade([frozenset(levels)], size)[0]
    if size < 4:  # only whether black comes before white matters
        return by_shade if shades.index(0) < shades.index(3) else by_shade[::-1]
    return tuple(by_shade[shade] for shade in shades)


def bgp_shades(bgp: int) -> list[int]:
    return [bgp >> 2 * slot & 3 for slot in range(4)]


def in_palettes(colors: Sequence[int], size: int) -> tuple[Palette, ...]:
    return tuple(ordering.packed(colors[n : n + size], size) for n in range(0, len(colors), size))


def _without_padding(colors: list[int], size: int) -> list[int]:
    """Some editors always save 256 colours, and repeat one in the places that are not used."""
    if len(colors) != FULL_TABLE:
        return colors
    end = max((n for n, color in enumerate(colors) if color != colors[-1]), default=0) + 1
    return colors[: end + -end % size]


def _inline_swatch(text: str) -> Swatch:
    swatch = swatch_of(text)
    if swatch is None:
        raise CartsmithError(f"-c: {text.strip()!r} is not a colour", hint="write #rrggbb or #none")
    return swatch
