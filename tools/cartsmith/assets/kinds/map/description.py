"""Describes a map to <cartsmith/map.h>, as the initializer of a cs_map_t."""

from cartsmith.assets.kinds.picture import Made
from cartsmith.codegen.data import NamedData
from cartsmith.gfx.model.options import TILES_PER_BANK

LONGEST_SIDE = 0x7FFF
# Of the 8 KiB of work RAM, this leaves 1 KiB for the sprites, the stack and the variables.
MOST_RAM = 7 * 1024
_TILE_BYTES = 16


def description(data: NamedData, made: Made, attributes: str | None = None) -> str:
    """What CS_MAP(NAME) of <cartsmith/map.h> becomes. As a macro it takes no ROM until it is used.

    For a map that the kit cannot draw it is an undefined name, which the compiler's error shows.
    """
    name, graphics, metatiles = data.name, made.graphics, made.asset.options.metatiles
    cell_count = graphics.columns * graphics.rows // (4 if metatiles else 1)
    unpacker = f"{name}_UNPACK" if made.asset.compress else None
    obstacles = {
        "1bpp": graphics.options.bpp == 1,
        "too_long": max(graphics.frame) > LONGEST_SIDE,
        "too_large_to_unpack": ram_bytes(made, cell_count if unpacker else 0) > MOST_RAM,
    }
    if obstacle := next((key for key, found in obstacles.items() if found), None):
        return f"{{CS_MAP_cannot_draw_a_map_that_is_{obstacle}}}"
    size = f"CS_MAP_SIZE({name}, {int(metatiles)})"
    in_rom = f"{name}_map", attributes or f"{name}_map_attributes"
    return initializer(data, made, size, in_rom, cell_count, unpacker)


def initializer(
    data: NamedData,
    made: Made,
    size: str,
    in_rom: tuple[str, str],
    cell_count: int,
    unpacker: str | None,
) -> str:
    """`size` is the struct's first fields, and `in_rom` the cells and their attributes. With an
    `unpacker`, the map is drawn from RAM that this declares in `data`.
    """
    name, metatiles = data.name, made.asset.options.metatiles
    ram = "0"
    if needed := ram_bytes(made, cell_count if unpacker else 0):
        # The link defines it: see toolchain/link/kit_modules.py.
        ram = f"cs_mapram_{needed}"
        data.declarations.append(f"extern uint8_t {ram}[];")
    stored = in_rom[0], in_rom[1] if has_attributes_by_cell(made) else "0"
    cells, attributes = (ram, f"{ram} + {cell_count}") if unpacker else stored
    numbers = cells
    if metatiles:
        numbers, attributes = f"{name}_metatiles", f"{name}_metatile_attributes"
    tiles_of = made.owner.name if made.asset.share_tiles else name
    tile_unpacker = None
    if has_packed_tiles(made):
        tile_unpacker = f"{tiles_of}_UNPACK" + "_VRAM" * (not _tiles_in_ram(made))
    fields = [
        size,
        str(int(metatiles)),
        f"BANK({name})",
        cells,
        numbers,
        attributes if has_attributes(made) else "0",
        f"CS_MAP_ART({name}, {tiles_of}, {made.owner.name})",
        f"BANK({name})",
        "cs_mappack_load" if unpacker or tile_unpacker else "cs_mapvram_tiles",
        tile_unpacker or "0",
        unpacker or "0",
        *(stored if unpacker else ("0", "0")),
        ram,
    ]
    return f"{{{', '.join(fields)}}}"


def has_attributes(made: Made) -> bool:
    return made.graphics.options.attributes and made.graphics.options.cgb


def has_attributes_by_cell(made: Made) -> bool:
    return has_attributes(made) and not made.asset.options.metatiles


def ram_bytes(made: Made, cell_count: int) -> int:
    """What the kit needs to load the map, if it draws that many cells from RAM."""
    return max(cell_count * (2 if has_attributes_by_cell(made) else 1), _tiles_in_ram(made))


def has_packed_tiles(made: Made) -> bool:
    """A world's are left plain if the kit would need kilobytes of RAM to unpack them."""
    owner = made.owner if made.asset.share_tiles else made.asset
    return bool(owner.compress) and not (owner.kind == "world" and _runs_past_255(made))


def _runs_past_255(made: Made) -> bool:
    return made.graphics.options.base_tiles[0] + made.graphics.tile_count > TILES_PER_BANK


def _tiles_in_ram(made: Made) -> int:
    """Packed tiles go to VRAM through RAM, if they do not lie there in one piece."""
    goes_through = _runs_past_255(made) and has_packed_tiles(made)
    return made.graphics.tile_count * _TILE_BYTES if goes_through else 0
