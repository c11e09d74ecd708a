"""Reads the keys of a picture's entry in assets.yaml. No picture is opened."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

from cartsmith.assets.job import Asset, AssetJob
from cartsmith.assets.kind import Entry
from cartsmith.base.yamlfile import Node, shown, suggest
from cartsmith.gfx.color import is_opaque, parse_color
from cartsmith.gfx.options import ASCII, HARDWARE_PALETTES, TILES_PER_BANK, Kind, Options, Palette

_PALETTE_KEYS = ("bpp", "base_palette", "max_palettes", "palettes", "keep_palette_order")
_TILE_KEYS = ("base_tile", "max_tiles", "sprite_size")
_KEY_KINDS = {
    "characters": ("font",),
    "share_tiles": ("map", "sprites"),
    "unique": ("tiles", "map", "sprites"),
    "flips": ("map", "sprites"),
    "attributes": ("map",),
    "structs": ("tiles", "map", "sprites"),
    **dict.fromkeys(("frame", "sprite_size", "pivot", "hitbox", "props"), ("sprites",)),
}
_OTHER_KEYS = ("transparent", "share_palettes", "quantize", "dither")
_MAX_SIDE = 4096
_OBJECT_FLAGS = 0x10 | 0x80  # OBP1, and behind the background
_PAIR = re.compile(r"\s*(-?[0-9]{1,4})\s*[x\u00d7, ]\s*(-?[0-9]{1,4})\s*", re.IGNORECASE)


def keys_of(kind: Kind) -> list[str]:
    keys = dict.fromkeys((*_OTHER_KEYS, *_PALETTE_KEYS, *_TILE_KEYS, *_KEY_KINDS))
    return [key for key in keys if kind in _KEY_KINDS.get(key, (kind,))]


def read_options(kind: Kind, fields: dict[str, Node]) -> Options:
    bpp = fields["bpp"].integer(1, 2, default=2)
    base_tile = fields["base_tile"].integer(0, TILES_PER_BANK - 1, default=0)
    base_palette = fields["base_palette"].integer(0, HARDWARE_PALETTES - 1, default=0)
    room = HARDWARE_PALETTES - base_palette
    max_palettes = fields["max_palettes"].integer(1, room, default=room)
    max_tiles = fields["max_tiles"].integer(1, 2 * TILES_PER_BANK, default=0)
    attributes = fields["attributes"].boolean(default=True)
    flips = fields["flips"].boolean(default=attributes) and kind in ("map", "sprites")
    tall = fields["sprite_size"].choice(("8x8", "8x16"), default="8x8") == "8x16"
    frame = _pair(fields["frame"], 1, "a size in pixels, such as 16x24")
    options = Options(
        kind=kind,
        bpp=bpp,
        unique=fields["unique"].boolean(default=kind in ("map", "sprites")),
        flip_x=flips,
        flip_y=flips,
        max_palettes=max_palettes,
        base_palette=base_palette,
        palettes=_palettes(fields["palettes"], 1 << bpp, max_palettes),
        keep_palette_order=fields["keep_palette_order"].boolean(default=False),
        transparent=_transparent(fields["transparent"]),
        max_tiles=_in_banks(max_tiles, kind),
        base_tiles=(base_tile, base_tile),
        characters=_characters(fields["characters"]) if kind == "font" else None,
        tall=tall and kind == "sprites",
        frame=frame if kind == "sprites" else None,
        pivot=_pair(fields["pivot"], -_MAX_SIDE, "a point, such as [8, 12]"),
        hitbox=_pair(fields["hitbox"], 0, "a size in pixels, such as 16x24"),
        props=fields["props"].integer(0, 255, default=0),
        quantize=fields["quantize"].boolean(default=False),
        dither=fields["dither"].boolean(default=False),
        attributes=attributes,
        structs=fields["structs"].boolean(default=False),
    )
    if flips and not attributes:
        fields["flips"].problem("a map without attributes cannot flip its tiles")
    if options.props & ~_OBJECT_FLAGS:
        fields["props"].problem(
            "'props' must be 0, 16, 128 or 144", "the converter sets the flips and the palette"
        )
    if options.dither and not options.quantize:
        fields["dither"].problem("'dither' needs 'quantize: true'")
    if options.keep_palette_order and options.palettes:
        fields["palettes"].problem("'palettes' and 'keep_palette_order' both give the palettes")
    return options


def _in_banks(tiles: int, kind: Kind | None) -> tuple[int, int] | None:
    if not tiles:
        return None
    first = tiles if kind in ("tiles", "font") else min(tiles, TILES_PER_BANK)
    return first, tiles - first


def _color(field: Node, text: str) -> int:
    color = parse_color(text)
    if color is None and field.ok:
        field.problem(f"{shown(text.strip())} is not a colour", 'write it as "#rrggbb"')
    return color or 0


def _transparent(field: Node) -> int | None:
    color = _color(field, field.text()) if field.present else None
    return color if color is not None and is_opaque(color) else None


def _palettes(field: Node, size: int, limit: int) -> tuple[Palette, ...] | None:
    if not field.present:
        return None
    rows = field.items()
    if len(rows) > 1 and not any(row.is_list or "," in str(row.data()) for row in rows):
        rows = [field]  # a flat list of colours is one palette
    palettes = []
    for row in rows:
        items = row.items()
        texts = [(item, text) for item in items for text in item.text().split(",")]
        palettes.append(tuple(_color(item, text) for item, text in texts))
        if row.ok and not 0 < len(texts) <= size:
            hint = None if texts else "quote each colour, or # starts a comment"
            row.problem(f"a palette must have 1 to {size} colours, not {len(texts)}", hint)
    if field.ok and not 0 < len(palettes) <= limit:
        hint = None if palettes else "quote each colour, or # starts a comment"
        field.problem(f"there must be 1 to {limit} palettes, not {len(palettes)}", hint)
    return tuple(palettes)


def _characters(field: Node) -> str:
    # A block of several lines is the sheet's rows.
    typed = field.text(default=ASCII).replace("\n", "").replace("\N{NO-BREAK SPACE}", " ")
    characters = unicodedata.normalize("NFC", typed)  # an accent and its letter are one tile
    repeated = [c for c, count in Counter(characters).items() if count > 1 and c != " "]
    if repeated:
        field.problem(f"'characters' has {shown(''.join(repeated))} more than once")
    elif not characters:
        field.problem("'characters' is empty")
    return characters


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


def group_sharing(entries: dict[str, Entry]) -> list[AssetJob]:
    """Pictures that share tiles or palettes join the job of the entry that owns those."""
    jobs = {name: [entry.asset] for name, entry in entries.items() if not _link(entry).present}
    for entry in entries.values():
        if entry.fields["share_tiles"].present and entry.fields["share_palettes"].present:
            cause = "'share_tiles' already shares the palettes"
            entry.fields["share_palettes"].problem(cause, "remove this")
        if _link(entry).present and (owner := _owner(entry, entries)):
            jobs[owner.asset.name].append(_inherit(entry, owner))
    return [AssetJob(tuple(assets)) for assets in jobs.values()]


def _link(entry: Entry) -> Node:
    tiles = entry.fields["share_tiles"]
    return tiles if tiles.present else entry.fields["share_palettes"]


def _owner(entry: Entry, entries: dict[str, Entry]) -> Entry | None:
    link = _link(entry)
    name = link.text().strip()
    owner = entries.get(name.rpartition("/")[2])
    if not link.ok:
        return None
    if owner is None:
        nearest = suggest(name, entries)
        link.problem(
            f"there is no entry {shown(name)} for a picture",
            nearest and f"did you mean '{nearest}'?",
        )
    elif owner is entry:
        link.problem(f"{shown(name)} cannot share with itself")
    elif _link(owner).present:
        link.problem(f"{shown(name)} shares from another entry", "name that one here")
    elif (owner.asset.options.kind == "sprites") != (entry.asset.options.kind == "sprites"):
        link.problem("sprites and backgrounds cannot share: their palettes are separate")
    elif entry.asset.options.structs and not owner.asset.options.structs:
        link.problem(f"{shown(name)} needs 'structs: true' too")
    else:
        return owner
    return None


def _inherit(entry: Entry, owner: Entry) -> Asset:
    asset = replace(entry.asset, share_tiles=entry.fields["share_tiles"].present)
    ruling = owner.asset.options
    for key in _PALETTE_KEYS + (_TILE_KEYS if asset.share_tiles else ()):
        if entry.fields[key].present:
            hint = f"put it on '{owner.asset.name}'"
            entry.fields[key].problem(f"'{key}' is about what is shared", hint)
    for each in (entry, owner):
        if each.asset.options.quantize:
            each.fields["quantize"].problem(
                "a picture that shares cannot be quantized",
                "give both entries the same fixed 'palettes' instead",
            )
    options = replace(
        asset.options,
        bpp=ruling.bpp,
        base_palette=ruling.base_palette,
        max_palettes=ruling.max_palettes,
    )
    if asset.share_tiles:
        limit = _in_banks(sum(ruling.max_tiles or ()), options.kind)
        options = replace(options, base_tiles=ruling.base_tiles, max_tiles=limit, tall=ruling.tall)
    return replace(asset, options=options)
