"""Describes a map to <cartsmith/map.h>."""

from cartsmith.assets.kinds.picture import Made
from cartsmith.codegen.data import NamedData

_LONGEST_SIDE = 0x7FFF


def description(data: NamedData, made: Made, attributes: str | None = None) -> str:
    """What CS_MAP(NAME) of <cartsmith/map.h> becomes. As a macro it takes no ROM until it is used.

    For a map that the kit cannot draw it is an undefined name, which the compiler's error shows.
    """
    name, options = data.name, made.graphics.options
    obstacles = {
        "compressed": made.asset.compress,
        "1bpp": options.bpp == 1,
        "too_long": max(made.graphics.frame) > _LONGEST_SIDE,
    }
    if obstacle := next((key for key, found in obstacles.items() if found), None):
        return f"{{CS_MAP_cannot_draw_a_map_that_is_{obstacle}}}"
    metatiles = made.asset.options.metatiles
    numbers = f"{name}_metatiles" if metatiles else f"{name}_map"
    if not (options.attributes and options.cgb):
        attributes = "0"
    attributes = attributes or f"{name}_{'metatile' if metatiles else 'map'}_attributes"
    # A shared array is a macro for its owner's.
    tiles, palettes = (
        str(data.macros.get(f"{name}_{part}", f"{name}_{part}")).removesuffix(f"_{part}")
        for part in ("tiles", "palettes")
    )
    return f"CS_MAP_FROM({name}, {int(metatiles)}, {numbers}, {attributes}, {tiles}, {palettes})"
