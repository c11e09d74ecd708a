"""Puts each palette's colours into slots."""

from collections.abc import Callable, Sequence
from itertools import combinations

from PIL import ImageChops

from cartsmith.gfx.model.color import (
    DARKEST_SHADE,
    EMPTY,
    TRANSPARENT,
    darkness,
    from_rgb,
    light_first,
)
from cartsmith.gfx.model.options import Palette
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.png import ALPHA_VISIBLE

# A colour that is one shade in this palette and another in that shows as a seam on a DMG,
# which is worse than a shade that is a little too light or dark.
_SEAM_COST = 4

# From 8-bit red, green and blue to a 15-bit colour.
ToColor = Callable[[int, int, int], int]


def packed(colors: Sequence[int], size: int) -> Palette:
    return (*colors, *[EMPTY] * (size - len(colors)))


def by_entry(colors: frozenset[int], entries: Sequence[int]) -> list[int]:
    """In the order of an indexed picture's palette, after transparent."""
    return sorted(colors, key=lambda color: -1 if color == TRANSPARENT else entries.index(color))


def by_shade(palettes: Sequence[frozenset[int]], size: int) -> list[Palette]:
    """Light to dark, leaving gaps so that each colour's slot is near its shade on a DMG."""
    ordered: dict[int, Palette] = {}
    settled: dict[int, int] = {}

    def misfit(colors: list[int], slots: tuple[int, ...]) -> float:
        return sum(
            (darkness(color) - slot * DARKEST_SHADE / max(size - 1, 1)) ** 2
            + _SEAM_COST * (settled.get(color, slot) != slot)
            for color, slot in zip(colors, slots, strict=True)
        )

    # Full palettes have no choice, so they go first and the others follow them.
    for number in sorted(range(len(palettes)), key=lambda n: -len(palettes[n])):
        colors = sorted(palettes[number], key=light_first)
        choices = [
            slots
            for slots in combinations(range(size), len(colors))
            if TRANSPARENT not in colors or slots[0] == 0
        ]
        slots = min((misfit(colors, slots), slots) for slots in choices)[1]
        placed = dict(zip(slots, colors, strict=True))
        ordered[number] = tuple(placed.get(slot, EMPTY) for slot in range(size))
        settled = dict(zip(colors, slots, strict=True)) | settled
    return [ordered[number] for number in range(len(palettes))]


def grey_levels(picture: Picture, to_color: ToColor = from_rgb) -> dict[int, int] | None:
    """Each opaque colour's 8-bit level, or None if the picture is not all grey."""
    red, green, blue, alpha = picture.image.split()
    visible = alpha.point([255 * (value >= ALPHA_VISIBLE) for value in range(256)])
    if any(any(ImageChops.difference(red, band).histogram(visible)[1:]) for band in (green, blue)):
        return None
    counts = red.histogram(visible)
    return {to_color(level, level, level): level for level in range(256) if counts[level]}


def by_grey_bin(levels: dict[int, int], size: int, *, transparent: bool) -> Palette | None:
    """rgbgfx's rule: white to black in equal bins, a slot each. None if two greys share a bin."""
    first = int(transparent)
    placed = {first + (255 - level) * (size - first) // 256: c for c, level in levels.items()}
    if len(placed) < len(levels) or size in placed:
        return None
    return tuple(placed.get(slot, TRANSPARENT) for slot in range(size))
