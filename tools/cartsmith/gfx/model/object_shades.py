"""The values for OBP0 and OBP1 that show sprites on a DMG most as they were drawn.

A value has two bits for each slot, slot 0 lowest: 0 is white and 3 is black.
"""

from collections.abc import Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from cartsmith.gfx.model.color import DARKEST_SHADE, darkness, is_opaque, light_first
from cartsmith.gfx.model.graphics import Graphics

# In an object's flags.
USES_OBP1 = 0x10
_SHADES = range(DARKEST_SHADE + 1)
# The usual value, $E4, comes first and so wins a tie. No two slots get one shade.
_CHOICES: list[tuple[int, ...]] = sorted(permutations(_SHADES, 3), key=(1, 2, 3).__ne__)


class Shading(NamedTuple):
    """`values` has one for each register that is needed. `registers` has one for each palette."""

    values: tuple[int, ...]
    registers: tuple[int, ...]

    def shade(self, palette: int, slot: int) -> int:
        return self.values[self.registers[palette]] >> 2 * slot & DARKEST_SHADE


def shading(graphics: Graphics) -> Shading:
    """Only `optimize` may take both registers, and only if 'props' leaves it the choice."""
    options = graphics.options
    # A 1bpp object is loaded with its ink in slot 3.
    palettes = [each[1:] if options.bpp == 2 else each[1:] * 3 for each in graphics.palettes]
    wanted = _wanted_shades({color for each in palettes for color in each if is_opaque(color)})
    errors = {
        shades: [
            sum((wanted[c] - s) ** 2 for c, s in zip(each, shades, strict=False) if c in wanted)
            for each in palettes
        ]
        for shades in _CHOICES
    }
    sets: list[tuple[tuple[int, ...], ...]] = [(shades,) for shades in _CHOICES]
    if options.optimize and not options.props & USES_OBP1 and len(palettes) > 1:
        sets += combinations(_CHOICES, 2)

    def each_palette(chosen: Sequence[tuple[int, ...]]) -> list[tuple[float, int]]:
        by_register = zip(*(errors[shades] for shades in chosen), strict=True)
        return [min((error, n) for n, error in enumerate(each)) for each in by_register]

    best = min(sets, key=lambda chosen: round(sum(e for e, _ in each_palette(chosen)), 6))
    values = (sum(shade << 2 * slot for slot, shade in enumerate(each, 1)) for each in best)
    return Shading(tuple(values), tuple(register for _, register in each_palette(best)))


def _wanted_shades(colors: set[int]) -> dict[int, float]:
    """Up to four colours each get a shade of their own."""
    ordered = sorted(colors, key=light_first)
    if len(ordered) > len(_SHADES):
        return {color: darkness(color) for color in ordered}
    shades = min(
        combinations(reversed(_SHADES), len(ordered)),
        key=lambda each: round(
            sum((darkness(c) - s) ** 2 for c, s in zip(ordered[::-1], each, strict=True)), 6
        ),
    )
    return dict(zip(ordered[::-1], shades, strict=True))
