"""Lists and reads the keys of a picture's entry in assets.yaml. No picture is opened."""

from functools import partial

from cartsmith.assets.kind import COMPRESS
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import (
    BOOLEAN,
    TEXT,
    TEXTS,
    Either,
    Key,
    ListOf,
    Number,
    OneOf,
    read_value,
)
from cartsmith.gfx.model.color import is_opaque, parse_color
from cartsmith.gfx.model.options import HARDWARE_PALETTES, TILES_PER_BANK, Kind, Options, Palette

PALETTE_KEYS = {
    "bpp": Key(Number(1, 2), "Bits for each pixel. 1 gives two colours a palette.", default=2),
    "base_palette": Key(
        Number(0, HARDWARE_PALETTES - 1), "Where the game loads the first palette.", default=0
    ),
    "max_palettes": Key(
        Number(1, HARDWARE_PALETTES), "More palettes are an error. By default, as many as fit."
    ),
    "palettes": Key(
        ListOf(TEXTS), 'Fixed palettes, each a list of "#rrggbb" colours; or a file of palettes.'
    ),
    "keep_palette_order": Key(
        BOOLEAN, "Takes an indexed picture's entries, in fours, as the palettes.", default=False
    ),
}
TILE_KEYS = {
    "base_tile": Key(
        Number(0, TILES_PER_BANK - 1), "Where the game loads the first tile.", default=0
    ),
    "max_tiles": Key(Number(1, 2 * TILES_PER_BANK), "More tiles are an error."),
}
# Every kind of picture has these.
KEYS = {
    "transparent": Key(TEXT, 'A colour to read as transparent, as "#rrggbb".'),
    "share_palettes": Key(TEXT, "The name of another entry, whose palettes this one uses."),
    "quantize": Key(
        Either(BOOLEAN, OneOf(("color", "colour"))),
        "Changes the picture to fit `max_palettes` and `max_tiles`. `color` favours the CGB.",
        default=False,
    ),
    "dither": Key(BOOLEAN, "With `quantize`, mixes colours to hide those lost.", default=False),
    "compress": COMPRESS,
    "animated": Key(BOOLEAN, "Whether to take all of a file's frames, or only its first."),
    **PALETTE_KEYS,
    **TILE_KEYS,
}
_SOME_KINDS_KEYS = {
    "share_tiles": Key(TEXT, "The name of another entry, whose tiles and palettes this one uses."),
    "unique": Key(BOOLEAN, "Stores a repeated tile once. Maps and sprites do so by default."),
    "flips": Key(BOOLEAN, "Whether a mirrored tile counts as repeated. By default it does."),
    "attributes": Key(BOOLEAN, "Whether to store the CGB's attributes of the map.", default=True),
    "structs": Key(BOOLEAN, "Also writes the structs that ZGB reads.", default=False),
}


def some_kinds_keys(*names: str) -> dict[str, Key]:
    """For a kind's own table: keys that are read here, but that not every kind of picture has."""
    return {name: _SOME_KINDS_KEYS[name] for name in names}


def read_options(kind: Kind, fields: dict[str, Node]) -> Options:
    read = partial(read_value, KEYS | _SOME_KINDS_KEYS, fields)
    bpp, base_tile, base_palette = read("bpp"), read("base_tile"), read("base_palette")
    room = HARDWARE_PALETTES - base_palette
    max_palettes = fields["max_palettes"].integer(1, room, default=room)
    max_tiles = read("max_tiles") or 0
    attributes = read("attributes")
    flips = fields["flips"].boolean(default=attributes) and kind in ("map", "sprites")
    favor_color = str(fields["quantize"].data()).strip().lower() in ("color", "colour")
    options = Options(
        kind=kind,
        bpp=bpp,
        unique=fields["unique"].boolean(default=kind in ("map", "sprites")),
        flip_x=flips,
        flip_y=flips,
        max_palettes=max_palettes,
        base_palette=base_palette,
        palettes=_palettes(fields["palettes"], 1 << bpp, max_palettes),
        keep_palette_order=read("keep_palette_order"),
        transparent=read_transparent(fields["transparent"]),
        max_tiles=in_banks(max_tiles, kind),
        base_tiles=(base_tile, base_tile),
        quantize=favor_color or fields["quantize"].boolean(default=False),
        favor_color=favor_color,
        dither=read("dither"),
        attributes=attributes,
        # Attributes that are asked for by name are stored even if no target has colour.
        cgb=fields["attributes"].present,
        animated=read("animated"),
        structs=read("structs"),
    )
    if flips and not attributes:
        fields["flips"].problem("a map without attributes cannot flip its tiles")
    if options.structs and fields["compress"].present:
        fields["compress"].problem(
            "ZGB reads its structs' data as it is, so it cannot be compressed"
        )
    if options.dither and not options.quantize:
        fields["dither"].problem("'dither' needs 'quantize: true'")
    if options.keep_palette_order and fields["palettes"].present:
        fields["palettes"].problem("'palettes' and 'keep_palette_order' both give the palettes")
    return options


def names_a_file(palettes: Node) -> bool:
    """A file's name has a suffix, and no colour has a dot."""
    return palettes.present and isinstance(palettes.data(), str) and "." in str(palettes.data())


def in_banks(tiles: int, kind: Kind | None) -> tuple[int, int] | None:
    if not tiles:
        return None
    first = tiles if kind in ("tiles", "font") else min(tiles, TILES_PER_BANK)
    return first, tiles - first


def _color(field: Node, text: str) -> int:
    color = parse_color(text)
    if color is None and field.ok:
        field.problem(f"{shown(text.strip())} is not a colour", 'write it as "#rrggbb"')
    return color or 0


def read_transparent(field: Node) -> int | None:
    color = _color(field, field.text()) if field.present else None
    return color if color is not None and is_opaque(color) else None


def _palettes(field: Node, size: int, limit: int) -> tuple[Palette, ...] | None:
    if not field.present or names_a_file(field):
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
