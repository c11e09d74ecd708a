"""Reads the keys that only sprites have."""

import re
from dataclasses import replace

from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.gfx.model.options import ODD_BASE, Options

KEYS = ("frame", "sprite_size", "pivot", "hitbox", "props", "optimize", "stream")
_MAX_SIDE = 4096
_OBJECT_FLAGS = 0x10 | 0x80  # OBP1, and behind the background
_PAIR = re.compile(r"\s*(-?[0-9]{1,4})\s*[x\u00d7, ]\s*(-?[0-9]{1,4})\s*", re.IGNORECASE)


def with_sprite_keys(options: Options, fields: dict[str, Node]) -> Options:
    options = replace(
        options,
        tall=fields["sprite_size"].choice(("8x8", "8x16"), default="8x8") == "8x16",
        frame=_pair(fields["frame"], 1, "a size in pixels, such as 16x24"),
        pivot=_pair(fields["pivot"], -_MAX_SIDE, "a point, such as [8, 12]"),
        hitbox=_pair(fields["hitbox"], 0, "a size in pixels, such as 16x24"),
        props=fields["props"].integer(0, 255, default=0),
        optimize=fields["optimize"].boolean(default=False),
        stream=fields["stream"].boolean() if fields["stream"].present else None,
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


def _pair(field: Node, low: int, wanted: str) -> tuple[int, int] | None:
    if not field.present:
        return None
    text = ",".join(item.text() for item in field.items()) if field.is_list else field.text()
    match = _PAIR.fullmatch(text)
    if match and all(low <= int(number) <= _MAX_SIDE for number in match.groups()):
        return int(match[1]), int(match[2])
    if field.ok:
        field.problem(f"{field.name} must be {wanted}, not {shown(text)}")
    return None
