"""rgbgfx's -C: the colours that a CGB's screen shows as the picture's own.

That screen is not linear, and some of its blue shows in its green. The numbers here are rgbgfx's,
so that both tools give the same bytes.
"""

from bisect import bisect_right
from dataclasses import replace
from functools import cache
from itertools import pairwise

from PIL import Image

from cartsmith.gfx.model.color import is_opaque, to_rgb
from cartsmith.gfx.model.picture import Picture

# The least 8-bit value that gives each 5-bit level.
_STARTS = (
    *(0, 11, 20, 29, 37, 44, 51, 57, 65, 71, 76, 82, 88, 93, 98, 104),
    *(109, 115, 120, 126, 131, 137, 143, 150, 156, 163, 171, 179, 188, 198, 209, 224),
)
_GAMMA = 2.2


def from_rgb_on_curve(red: int, green: int, blue: int) -> int:
    return _level(red) | _green_level(green, blue) << 5 | _level(blue) << 10


def on_curve(picture: Picture) -> Picture:
    """The picture in the colours that the hardware is to be given."""
    red, green, blue, alpha = picture.image.split()
    levels = bytes(map(_green_level, green.tobytes(), blue.tobytes()))
    widened = [to_rgb(level)[0] for level in range(32)]
    curve = [widened[_level(value)] for value in range(256)]
    green = Image.frombytes("L", green.size, levels).point(widened * 8)
    image = Image.merge("RGBA", (red.point(curve), green, blue.point(curve), alpha))

    # The curve needs all 8 bits of each entry, which only the indexed image still has.
    saved = (picture.indices and picture.indices.getpalette()) or []
    entries = tuple(
        from_rgb_on_curve(*saved[3 * n : 3 * n + 3] or to_rgb(color)) if is_opaque(color) else color
        for n, color in enumerate(picture.entries)
    )
    return replace(picture, image=image, entries=entries)


def off_curve(image: Image.Image) -> Image.Image:
    """The reverse of `on_curve`, for an RGBA or indexed image of 15-bit colours."""
    indexed = image.mode == "P"
    data = bytes(image.getpalette("RGBA") or ()) if indexed else image.tobytes()
    shown = b"".join(_as_shown(data[start : start + 4]) for start in range(0, len(data), 4))
    if not indexed:
        return Image.frombytes("RGBA", image.size, shown)
    image = image.copy()
    image.putpalette(shown, "RGBA")
    return image


def _level(value: int) -> int:
    return bisect_right(_STARTS, value) - 1


@cache
def _green_level(green: int, blue: int) -> int:
    """What is seen as green is three parts of green and one of blue."""
    light = (4 * (green / 255) ** _GAMMA - (blue / 255) ** _GAMMA) / 3
    return _level(round(min(max(light, 0), 1) ** (1 / _GAMMA) * 255))


@cache
def _as_shown(rgba: bytes) -> bytes:
    red, green, blue = (value >> 3 for value in rgba[:3])
    middles = [0, *((a + b) // 2 for a, b in pairwise(_STARTS[1:])), 255]
    # Of the greens that give this level, the nearest to its plain value: greys then stay grey.
    seen = min(
        range(256),
        key=lambda value: (
            abs(_green_level(value, middles[blue]) - green),
            abs(value - middles[green]),
        ),
    )
    return bytes((middles[red], seen, middles[blue], rgba[3]))
