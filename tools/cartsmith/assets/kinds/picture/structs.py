"""The structs of png2asset's `-use_structs`, which the ZGB engine defines and reads."""

from cartsmith.assets.job import Asset
from cartsmith.codegen.data import NamedData, Struct
from cartsmith.gfx.model.options import TILE_SIDE


def structs_of(asset: Asset, data: NamedData, owner: Asset) -> list[Struct]:
    """`owner` holds the tiles that `asset` shows."""
    name = asset.name
    arrays = {array.name.removeprefix(f"{name}_"): array for array in data.arrays}

    def macro(key: str) -> int:
        return int(data.macros[f"{name}_{key}"])

    def pointer(suffix: str) -> str | int:
        is_shared = suffix in ("tiles", "palettes")
        # ZGB's pointers are not const.
        return f"(void *){name}_{suffix}" if suffix in arrays or is_shared else 0

    if asset.kind == "sprites":
        sprite: dict[str, int | str] = {
            "width": macro("PIVOT_W"),
            "height": macro("PIVOT_H"),
            "num_tiles": macro("TILE_COUNT"),
            "data": pointer("tiles"),
            "num_palettes": macro("PALETTE_COUNT"),
            "palettes": pointer("palettes"),
            "num_sprites": arrays["metasprites"].length,
            "metasprites": pointer("metasprites"),
        }
        return [Struct("MetaSpriteInfo", name, sprite)]

    tiles: dict[str, int | str] = {
        "num_frames": macro("TILE_COUNT"),
        "data": pointer("tiles"),
        "num_pals": macro("PALETTE_COUNT"),
        "pals": pointer("palettes"),
        "color_data": pointer("tile_pals"),
    }
    own_tiles = [Struct("TilesInfo", _tiles_name(asset), tiles)] if owner is asset else []
    if asset.kind != "map":
        return own_tiles
    layout: dict[str, int | str] = {
        "data": pointer("map"),
        "width": macro("WIDTH") // TILE_SIDE,
        "height": macro("HEIGHT") // TILE_SIDE,
        "attributes": pointer("map_attributes"),
        "tiles_bank": f"BANK({owner.name})",
        "tiles": f"(void *)&{_tiles_name(owner)}",
    }
    return [*own_tiles, Struct("MapInfo", name, layout)]


def _tiles_name(asset: Asset) -> str:
    return f"{asset.name}_tiles_info" if asset.kind == "map" else asset.name
