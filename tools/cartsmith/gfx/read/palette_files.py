"""Reads the colours of a palette file. Binary numbers are big-endian, except in gbc.

act  256 times red, green, blue; then perhaps the count of colours (2 bytes) and 2 bytes more
aco  2-byte numbers: version, count, and for each colour its colour space and four values.
     In version 2 a name follows each: its length (4 bytes), then that many UTF-16 characters
gbc  palette memory: 2 bytes a colour, little-endian
gpl  "GIMP Palette", then a line of red, green, blue and a name for each colour
hex  a line of rrggbb for each colour
png  square swatches, a row of them for each palette or all in one row
psp  "JASC-PAL", a version, the count, then a line of red, green and blue for each colour
"""

import colorsys
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import checked_text, read_bytes
from cartsmith.gfx.model.color import EMPTY, TRANSPARENT, from_rgb, parse_color
from cartsmith.gfx.read.loading import load_picture
from cartsmith.gfx.read.png import ALPHA_VISIBLE

# Red, green and blue as the file has them, 8 bits each; or a word of palette memory.
Swatch = tuple[int, int, int] | int

FULL_TABLE = 256
MAX_PALETTES = 256
_ACT_BYTES = 3 * FULL_TABLE
_ACO_COLOR = struct.Struct(">5H")
_ACO_RGB, _ACO_HSB = 0, 1
_ACO_SPACES = {2: "CMYK", 7: "Lab", 8: "greyscale"}
_SIGNATURES = {"gpl": "GIMP Palette", "psp": "JASC-PAL"}
_DECIMAL_COLOR = re.compile(r"([0-9]{1,3})\s+([0-9]{1,3})\s+([0-9]{1,3})(\s.*)?")


def read_swatches(path: Path, file_format: str, size: int) -> list[Swatch]:
    """`file_format` is one of FORMATS, and `size` the number of colours in a palette."""
    swatches = FORMATS[file_format](path, size)
    if not swatches:
        raise CartsmithError("there are no colours in it", file=path)
    return swatches


def format_of(path: Path) -> str:
    """By the file's first line, or else by its suffix. Several formats are named .pal."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix == "png":
        return suffix
    data = read_bytes(path)
    text = _text_if_any(data, path)
    if signed := _signed_format(text):
        return signed
    if suffix in FORMATS:
        return suffix
    if data.startswith(b"\x89PNG"):
        return "png"
    if re.fullmatch(r"\s*(#?[0-9A-Fa-f]{6}\b\s*)+", text):
        return "hex"
    # Palette memory seldom passes for text: one colour may, but not several lines with words.
    is_other = data.startswith(b"RIFF") or ("\n" in text and re.search("[A-Za-z0-9, ]{8}", text))
    if suffix in ("pal", "gbcpal") and not is_other:
        return "act" if len(data) in (_ACT_BYTES, _ACT_BYTES + 4) else "gbc"
    hint = "export the palette as .gpl, .hex, .act, .aco, .png or Paint Shop Pro's .pal"
    raise CartsmithError("this is no palette format that cartsmith reads", file=path, hint=hint)


def swatch_of(text: str) -> Swatch | None:
    """As `parse_color`, but with all 8 bits of each channel."""
    color = parse_color(text)
    if color is None or color == EMPTY:
        return color
    digits = text.strip().removeprefix("#")
    red, green, blue = bytes.fromhex(digits if len(digits) == 6 else re.sub("(.)", r"\1\1", digits))
    return red, green, blue


def color_of(swatch: Swatch, to_color: Callable[[int, int, int], int] = from_rgb) -> int:
    return swatch if isinstance(swatch, int) else to_color(*swatch)


def _text_if_any(data: bytes, path: Path) -> str:
    with suppress(CartsmithError):
        return checked_text(data, path, allow_stray=True)
    return ""


def _signed_format(text: str) -> str | None:
    start = text.lstrip().lower()
    return next(
        (name for name, line in _SIGNATURES.items() if start.startswith(line.lower())), None
    )


def _lines(path: Path) -> list[tuple[int, str]]:
    """Those that are not blank, with their numbers. Colours' names may be in any code page."""
    text = checked_text(read_bytes(path), path, allow_stray=True)
    return [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]


def _after_signature(path: Path, file_format: str) -> list[tuple[int, str]]:
    lines = _lines(path)
    if not lines or _signed_format(lines[0][1]) != file_format:
        line = lines[0][0] if lines else 1
        raise CartsmithError(f"expected '{_SIGNATURES[file_format]}'", file=path, line=line)
    return lines[1:]


def _decimal_color(path: Path, number: int, line: str) -> Swatch:
    if match := _DECIMAL_COLOR.fullmatch(line):
        red, green, blue = map(int, match.groups()[:3])
        if max(red, green, blue) <= 255:
            return red, green, blue
    raise CartsmithError("expected red, green and blue, 0 to 255", file=path, line=number)


def _read_gpl(path: Path, _: int) -> list[Swatch]:
    notes = ("#", "name:", "columns:", "channels:")
    lines = _after_signature(path, "gpl")
    return [
        _decimal_color(path, n, line) for n, line in lines if not line.lower().startswith(notes)
    ]


def _read_psp(path: Path, _: int) -> list[Swatch]:
    lines = _after_signature(path, "psp")
    for (number, line), what in zip(lines, ("the version, 0100", "the count"), strict=False):
        if not line.isdecimal():
            raise CartsmithError(f"expected {what}", file=path, line=number)
    return [_decimal_color(path, number, line) for number, line in lines[2:]]


def _read_hex(path: Path, _: int) -> list[Swatch]:
    swatches = []
    for number, line in _lines(path):
        if (swatch := swatch_of(line)) is None:
            raise CartsmithError("expected a colour, as rrggbb", file=path, line=number)
        swatches.append(swatch)
    return swatches


def _read_gbc(path: Path, size: int) -> list[Swatch]:
    data = read_bytes(path)
    if other := _signed_format(_text_if_any(data, path)):
        cause = f"this is a {_SIGNATURES[other]} file, not palette memory"
        raise CartsmithError(cause, file=path, hint=f"use -c {other}:PATH")
    if len(data) % 2 or len(data) > 2 * size * MAX_PALETTES:
        cause = f"a palette file has 2 bytes a colour, and at most {MAX_PALETTES} palettes"
        raise CartsmithError(f"{cause}; this has {len(data)} bytes", file=path)
    words = (word for (word,) in struct.iter_unpack("<H", data))
    # The hardware ignores bit 15, and a dump from an emulator may have it set.
    return [word if word in (EMPTY, TRANSPARENT) else word % TRANSPARENT for word in words]


def _read_act(path: Path, _: int) -> list[Swatch]:
    data = read_bytes(path)
    if len(data) not in (_ACT_BYTES, _ACT_BYTES + 4):
        cause = f"a colour table has {_ACT_BYTES} or {_ACT_BYTES + 4} bytes, not {len(data)}"
        raise CartsmithError(cause, file=path)
    count = int.from_bytes(data[_ACT_BYTES:][:2]) if data[_ACT_BYTES:] else FULL_TABLE
    if count > FULL_TABLE:
        raise CartsmithError(f"it claims {count} colours, but holds {FULL_TABLE}", file=path)
    return list(struct.iter_unpack("3B", data[: 3 * count]))


def _read_aco(path: Path, _: int) -> list[Swatch]:
    data = read_bytes(path)
    version, count, start = int.from_bytes(data[:2]), int.from_bytes(data[2:4]), 4
    if version not in (1, 2):
        raise CartsmithError("this is not a file of Photoshop swatches", file=path)
    swatches: list[Swatch] = []
    for number in range(1, count + 1):
        if len(data) < start + _ACO_COLOR.size:
            raise CartsmithError(f"the file ends at colour {number} of {count}", file=path)
        space, *values = _ACO_COLOR.unpack_from(data, start)
        start += _ACO_COLOR.size
        if version == 2:
            start += 4 + 2 * int.from_bytes(data[start : start + 4])
        if space == _ACO_HSB:
            rgb = colorsys.hsv_to_rgb(*(value / 0xFFFF for value in values[:3]))
            values = [round(share * 255) << 8 for share in rgb]
        elif space != _ACO_RGB:
            cause = f"colour {number} is in {_ACO_SPACES.get(space, f'colour space {space}')}"
            raise CartsmithError(cause, file=path, hint="save the swatches as RGB")
        swatches.append((values[0] >> 8, values[1] >> 8, values[2] >> 8))
    return swatches


def _read_png(path: Path, size: int) -> list[Swatch]:
    image = load_picture(path).image
    width, height = image.size
    in_rows = width % size == 0 and height % (width // size) == 0
    side = width // size if in_rows else height
    if width % side or width * height > side * side * size * MAX_PALETTES:
        cause = f"expected square swatches: one row, or up to {MAX_PALETTES} rows of {size}"
        raise CartsmithError(cause, file=path)
    swatches: list[Swatch] = []
    for y in range(0, height, side):
        for x in range(0, width, side):
            swatch = image.crop((x, y, x + side, y + side))
            if swatch.getcolors(1) is None:
                raise CartsmithError("this swatch is not one colour", file=path, at=(x, y))
            red, green, blue, alpha = swatch.crop((0, 0, 1, 1)).tobytes()
            swatches.append((red, green, blue) if alpha >= ALPHA_VISIBLE else EMPTY)
    return swatches


FORMATS: dict[str, Callable[[Path, int], list[Swatch]]] = {
    "aco": _read_aco,
    "act": _read_act,
    "gbc": _read_gbc,
    "gpl": _read_gpl,
    "hex": _read_hex,
    "png": _read_png,
    "psp": _read_psp,
}
