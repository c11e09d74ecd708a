"""Colours as the CGB holds them: 15 bits, red in the low five."""

import re
from functools import cache

# The two values that rgbgfx writes in a palette for "no colour".
TRANSPARENT = 0x8000
EMPTY = 0xFFFF
WHITE = 0x7FFF
BLACK = 0x0000
DARKEST_SHADE = 3

LUMA_WEIGHTS = (2126, 7152, 722)
_HEX_COLOR = re.compile(r"#?([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)


def is_opaque(color: int) -> bool:
    return color < TRANSPARENT


def from_rgb(red: int, green: int, blue: int) -> int:
    return red >> 3 | green >> 3 << 5 | blue >> 3 << 10


def channels(color: int) -> tuple[int, int, int]:
    return color & 31, color >> 5 & 31, color >> 10 & 31


def to_rgb(color: int) -> tuple[int, int, int]:
    red, green, blue = (level << 3 | level >> 2 for level in channels(color))
    return red, green, blue


@cache
def darkness(color: int) -> float:
    """0 for white to 3 for black: the DMG shade, before rounding. Transparent sorts first."""
    if not is_opaque(color):
        return -1
    red, green, blue = channels(color)
    luma = red * LUMA_WEIGHTS[0] + green * LUMA_WEIGHTS[1] + blue * LUMA_WEIGHTS[2]
    return DARKEST_SHADE * (1 - luma / (31 * sum(LUMA_WEIGHTS)))


def light_first(color: int) -> tuple[float, int]:
    return darkness(color), color


def parse_color(text: str) -> int | None:
    """Reads #rgb, #rrggbb or none, with or without the #. None if it is not a colour."""
    text = text.strip()
    if text.lower() in ("none", "#none"):
        return EMPTY
    match = _HEX_COLOR.fullmatch(text)
    if match is None:
        return None
    digits = match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1])
    return from_rgb(*bytes.fromhex(digits))


def color_name(color: int) -> str:
    return "#" + bytes(to_rgb(color)).hex() if is_opaque(color) else "transparent"
