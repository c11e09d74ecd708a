"""Lists the keys of sprites, and reads those that only they have."""

import re
from dataclasses import replace
from functools import partial

from cartsmith.assets.kinds.picture import keys as picture_keys
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import (
    BOOLEAN,
    TEXT,
    TEXTS,
    Either,
    Key,
    Keys,
    Number,
    OneOf,
    read_value,
)
from cartsmith.gfx.model.options import ODD_BASE, Options

_TWO_NUMBERS = Either(TEXT, TEXTS)
KEYS: Keys = {
    **picture_keys.KEYS,
    **picture_keys.some_kinds_keys("share_tiles", "unique", "flips", "structs"),
    "frame": Key(
        _TWO_NUMBERS, "The size of a frame in pixels, as 24x32. By default, the whole picture."
    ),
    "sprite_size": Key(OneOf(("8x8", "8x16")), "The size of an object in OAM.", default="8x8"),
    "pivot": Key(_TWO_NUMBERS, "The point of a frame that move_metasprite places, as [12, 6]."),
    "hitbox": Key(_TWO_NUMBERS, "NAME_PIVOT_W and NAME_PIVOT_H, as 16x24."),
    "props": Key(
        Number(0, 255), "OAM flags: 16 for OBP1, 128 for behind the background.", default=0
    ),
    "optimize": Key(
        BOOLEAN, "Places objects off the grid, and stacks them for more colours.", default=False
    ),
    "stream": Key(BOOLEAN, "Loads the tiles a frame at a time. By default, past 256 tiles."),
}
_MAX_SIDE = 4096
_OBJECT_FLAGS = 0x10 | 0x80  # OBP1, and behind the background
_PAIR = re.compile(r"\s*(-?[0-9]{1,4})\s*[x\u00d7, ]\s*(-?[0-9]{1,4})\s*", re.IGNORECASE)


def with_sprite_keys(options: Options, fields: dict[str, Node]) -> Options:
    read = partial(read_value, KEYS, fields)
    options = replace(
        options,
        tall=read("sprite_size") == "8x16",
        frame=read_pair(fields["frame"], 1, "a size in pixels, such as 16x24"),
        pivot=read_pair(fields["pivot"], -_MAX_SIDE, "a point, such as [8, 12]"),
        hitbox=read_pair(fields["hitbox"], 0, "a size in pixels, such as 16x24"),
        props=read("props"),
        optimize=read("optimize"),
        stream=read("stream"),
    )
    if options.tall and options.base_tiles[0] % 2:
        fields["base_tile"].problem(ODD_BASE, f"use {options.base_tiles[0] + 1}")
    if options.optimize and not options.unique:
        fields["unique"].problem("'optimize' always stores a repeated tile once", "remove this")
    for key in ("compress", "structs", "share_tiles") if options.stream else ():
        if fields[key].present and fields[key].data() is not False:
            fields[key].problem(f"tiles that are loaded a frame at a time cannot have '{key}'")
    if options.props & ~_OBJECT_FLAGS:
        fields["props"].problem(
            "'props' must be 0, 16, 128 or 144", "the converter sets the flips and the palette"
        )
    return options


def read_pair(field: Node, low: int, wanted: str) -> tuple[int, int] | None:
    if not field.present:
        return None
    text = ",".join(item.text() for item in field.items()) if field.is_list else field.text()
    match = _PAIR.fullmatch(text)
    if match and all(low <= int(number) <= _MAX_SIDE for number in match.groups()):
        return int(match[1]), int(match[2])
    if field.ok:
        field.problem(f"{field.name} must be {wanted}, not {shown(text)}")
    return None
