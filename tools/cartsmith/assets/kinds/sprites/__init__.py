"""`kind: sprites`: frames, as GBDK's metasprites, with any animations and slices of their file."""

from collections.abc import Sequence

from cartsmith.assets.kinds.picture import Made, PictureKind
from cartsmith.assets.kinds.sprites import keys as sprite_keys
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node
from cartsmith.codegen.data import NamedData
from cartsmith.gfx.model.options import Options


class _Sprites(PictureKind):
    name = "sprites"
    keys = sprite_keys.KEYS

    def read_options(self, fields: dict[str, Node]) -> Options:
        return sprite_keys.with_sprite_keys(super().read_options(fields), fields)

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        count = len(made.graphics.frames)
        data.define(FRAME_COUNT=count)
        if made.picture.frame_info is None:
            return ()
        from cartsmith.gfx.write.animations import add_frame_info

        return add_frame_info(data, made.picture.frame_info, count, made.picture.file)

    def facts(self, made: Made) -> Sequence[str]:
        from cartsmith.gfx.model.sprite_pixels import most_on_a_line

        frames, options, frame_info = (
            made.graphics.frames,
            made.graphics.options,
            made.picture.frame_info,
        )
        on_a_line = (most_on_a_line([s.y for s in each], options.cell_height) for each in frames)
        facts = [f"{len(frames)} frames"] if len(frames) > 1 else []
        facts.append(f"up to {max(map(len, frames))} objects, {max(on_a_line)} on a line")
        if options.stream:
            facts.append("loaded a frame at a time")
        if frame_info and frame_info.tags:
            facts.append("animations: " + ", ".join(tag.name for tag in frame_info.tags))
        return facts


KINDS = (_Sprites(),)
