"""The argument of -c, as rgbgfx has it: inline colours, FORMAT:PATH, embedded, dmg or auto."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.textfile import read_text
from cartsmith.gfx import ordering
from cartsmith.gfx.color import EMPTY, TRANSPARENT, from_rgb, is_opaque, parse_color
from cartsmith.gfx.loading import load_picture
from cartsmith.gfx.options import Palette
from cartsmith.gfx.picture import Picture
from cartsmith.gfx.png import ALPHA_VISIBLE

USUAL_BGP = 0xE4
_MAX_PALETTES = 256
_DMG = re.compile(r"dmg(?:=([0-9a-f]{2}))?", re.IGNORECASE)
_DECIMAL_COLOR = re.compile(r"([0-9]{1,3})\s+([0-9]{1,3})\s+([0-9]{1,3})(\s.*)?")


@dataclass(frozen=True)
class PaletteSpec:
    """At most one of `palettes`, `embedded` and `bgp` is set. `file` is where they came from."""

    palettes: tuple[Palette, ...] | None = None
    embedded: bool = False
    bgp: int | None = None
    file: Path | None = None

    def for_picture(self, picture: Picture, size: int) -> tuple[Palette, ...] | None:
        if self.embedded:
            if not picture.entries:
                raise CartsmithError("-c embedded needs an indexed PNG", file=picture.file)
            return (tuple(c if is_opaque(c) else EMPTY for c in picture.entries[:size]),)
        return self.palettes if self.bgp is None else (_dmg_palette(picture, size, self.bgp),)


def parse_spec(text: str, size: int) -> PaletteSpec:
    text = text.strip()
    if text.lower() in ("auto", "embedded"):
        return PaletteSpec(embedded=text.lower() == "embedded")
    if match := _DMG.fullmatch(text):
        bgp = int(match[1], 16) if match[1] else USUAL_BGP
        if len(set(bgp_shades(bgp))) < 4:
            raise CartsmithError(f"-c {text} gives two slots the same shade")
        return PaletteSpec(bgp=bgp)
    if text.startswith("#"):
        rows = (row.strip().rstrip(",") for row in re.split("[:;]", text) if row.strip())
        return PaletteSpec(tuple(tuple(map(_inline_color, row.split(","))) for row in rows))

    kind, colon, name = text.partition(":")
    if not colon or kind.lower() not in _READERS:
        raise CartsmithError(
            f"-c {text} is not supported",
            hint="give '#rrggbb,...', embedded, dmg, auto, or a file as FORMAT:PATH with one of "
            + ", ".join(_READERS),
        )
    path = Path(name)
    colors = _READERS[kind.lower()](path, size)
    if not colors:
        raise CartsmithError("there are no colours in it", file=path)
    return PaletteSpec(in_palettes(colors, size), file=path)


def bgp_shades(bgp: int) -> list[int]:
    return [bgp >> 2 * slot & 3 for slot in range(4)]


def in_palettes(colors: Sequence[int], size: int) -> tuple[Palette, ...]:
    return tuple(ordering.packed(colors[n : n + size], size) for n in range(0, len(colors), size))


def read_gbc(path: Path, size: int) -> list[int]:
    """A dump of palette memory, as -p writes it."""
    most = 2 * size * _MAX_PALETTES
    with path.open("rb") as stream:
        data = stream.read(most + 1)
    if data.startswith(b"JASC-PAL"):
        raise CartsmithError("this is a Paint Shop Pro palette", file=path, hint="use -c psp:PATH")
    if len(data) % 2 or not data:
        cause = f"a palette file has 2 bytes a colour, and at most {_MAX_PALETTES} palettes"
        raise CartsmithError(cause, file=path)
    words = (int.from_bytes(data[n : n + 2], "little") for n in range(0, len(data), 2))
    # The hardware ignores bit 15, and a dump from an emulator may have it set.
    return [word if word in (EMPTY, TRANSPARENT) else word % TRANSPARENT for word in words]


def _inline_color(text: str) -> int:
    color = parse_color(text)
    if color is None:
        raise CartsmithError(f"-c: {text.strip()!r} is not a colour", hint="write #rrggbb or #none")
    return color


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            yield number, line.strip()


def _read_hex(path: Path, _: int) -> list[int]:
    colors = []
    for number, line in _lines(path):
        if (color := parse_color(line)) is None:
            raise CartsmithError("expected a colour, as rrggbb", file=path, line=number)
        colors.append(color)
    return colors


def _decimal_color(path: Path, number: int, line: str) -> int:
    match = _DECIMAL_COLOR.fullmatch(line)
    if match is None or max(levels := [int(match[n]) for n in (1, 2, 3)]) > 255:
        raise CartsmithError("expected red, green and blue, 0 to 255", file=path, line=number)
    return from_rgb(*levels)


def _after_signature(path: Path, signature: str) -> list[tuple[int, str]]:
    lines = list(_lines(path))
    if not lines or lines[0][1] != signature:
        raise CartsmithError(f"expected '{signature}'", file=path, line=1)
    return lines[1:]


def _read_gpl(path: Path, _: int) -> list[int]:
    lines = _after_signature(path, "GIMP Palette")
    notes = ("#", "Name:", "Columns:", "Channels:")
    return [_decimal_color(path, n, line) for n, line in lines if not line.startswith(notes)]


def _read_psp(path: Path, _: int) -> list[int]:
    after_version_and_count = _after_signature(path, "JASC-PAL")[2:]
    return [_decimal_color(path, n, line) for n, line in after_version_and_count]


def _read_swatches(path: Path, size: int) -> list[int]:
    image = load_picture(path).image
    side = image.width // size
    if not side or image.width % size or image.height % side or image.height > side * _MAX_PALETTES:
        raise CartsmithError(f"expected rows of {size} square swatches", file=path)
    colors = []
    for y in range(0, image.height, side):
        for x in range(0, image.width, side):
            swatch = image.crop((x, y, x + side, y + side))
            if swatch.getcolors(1) is None:
                raise CartsmithError("this swatch is not one colour", file=path, at=(x, y))
            *rgb, alpha = swatch.tobytes()[:4]
            colors.append(from_rgb(*rgb) if alpha >= ALPHA_VISIBLE else EMPTY)
    return colors


def _dmg_palette(picture: Picture, size: int, bgp: int) -> Palette:
    levels = ordering.grey_levels(picture)
    if levels is None or len(levels) > size:
        raise CartsmithError(
            f"-c dmg needs a picture of {size} greys at most",
            file=picture.file,
            hint="--dmg orders any colours from light to dark",
        )
    by_shade = ordering.by_grey_bin(levels, size, transparent=False)
    by_shade = by_shade or ordering.by_shade([frozenset(levels)], size)[0]
    if size == 2:  # 1bpp: only whether black comes before white matters
        shades = bgp_shades(bgp)
        return by_shade if shades.index(0) < shades.index(3) else by_shade[::-1]
    return tuple(by_shade[shade] for shade in bgp_shades(bgp))


_READERS: dict[str, Callable[[Path, int], list[int]]] = {
    "gbc": read_gbc,
    "gpl": _read_gpl,
    "hex": _read_hex,
    "png": _read_swatches,
    "psp": _read_psp,
}
