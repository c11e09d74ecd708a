"""`kind: sprites`: frames, as GBDK's metasprites, with any animations and slices of their file."""

from collections.abc import Sequence

from cartsmith.assets import sprite_keys
from cartsmith.assets.picture import Made, PictureKind
from cartsmith.base.errors import Problem
from cartsmith.base.yamlfile import Node
from cartsmith.codegen.data import NamedData
from cartsmith.gfx.options import Options


class _Sprites(PictureKind):
    name = "sprites"
    keys = (*PictureKind.keys, "share_tiles", "unique", "flips", "structs", *sprite_keys.KEYS)

    def read_options(self, fields: dict[str, Node]) -> Options:
        return sprite_keys.with_sprite_keys(super().read_options(fields), fields)

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        count = _frame_count(made)
        data.define(FRAME_COUNT=count)
        if made.picture.timeline is None:
            return ()
        from cartsmith.gfx.animations import add_timeline

        return add_timeline(data, made.picture.timeline, count, made.picture.file)

    def facts(self, made: Made) -> Sequence[str]:
        count, timeline = _frame_count(made), made.picture.timeline
        facts = [f"{count} frames"] if count > 1 else []
        if timeline and timeline.tags:
            facts.append("animations: " + ", ".join(tag.name for tag in timeline.tags))
        return facts


def _frame_count(made: Made) -> int:
    image, (width, height) = made.picture.image, made.graphics.frame
    return image.width // width * (image.height // height)


KINDS = (_Sprites(),)
