"""`kind: sprites`: frames, as GBDK's metasprites."""

from cartsmith.assets import sprite_keys
from cartsmith.assets.picture import PictureKind
from cartsmith.base.yamlfile import Node
from cartsmith.gfx.options import Options


class _Sprites(PictureKind):
    name = "sprites"
    keys = (*PictureKind.keys, "share_tiles", "unique", "flips", "structs", *sprite_keys.KEYS)

    def read_options(self, fields: dict[str, Node]) -> Options:
        return sprite_keys.with_sprite_keys(super().read_options(fields), fields)


KINDS = (_Sprites(),)
