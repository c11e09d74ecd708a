"""The line of ROM, RAM and VRAM use that ends a build."""

from collections.abc import Iterable

from cartsmith.assets.usage import AssetUsage
from cartsmith.rom import Usage

TILES_PER_VRAM_BANK = 384


def tile_capacity(*, dmg: bool) -> int:
    """A CGB has a second bank of VRAM."""
    return TILES_PER_VRAM_BANK if dmg else 2 * TILES_PER_VRAM_BANK


def usage_line(memory: Usage, assets: Iterable[AssetUsage], *, dmg: bool) -> str:
    tiles, capacity = sum(asset.tiles for asset in assets), tile_capacity(dmg=dmg)
    if not tiles:
        return memory.summary()
    if tiles > capacity:
        # Not an overflow: a game loads one screen's tiles over another's.
        return f"{memory.summary()}, VRAM {tiles:,} tiles in all ({capacity} fit at once)"
    return f"{memory.summary()}, VRAM {tiles} of {capacity} tiles ({tiles / capacity:.0%})"
