"""`kind: map`: a background of any size."""

from cartsmith.assets.picture import PictureKind


class _Map(PictureKind):
    name = "map"
    keys = (*PictureKind.keys, "share_tiles", "unique", "flips", "attributes", "structs")


KINDS = (_Map(),)
