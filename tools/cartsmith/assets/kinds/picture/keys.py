"""Reads the keys of a picture's entry in assets.yaml. No picture is opened."""

from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.gfx.model.color import is_opaque, parse_color
from cartsmith.gfx.model.options import HARDWARE_PALETTES, TILES_PER_BANK, Kind, Options, Palette

PALETTE_KEYS = ("bpp", "base_palette", "max_palettes", "palettes", "keep_palette_order")
TILE_KEYS = ("base_tile", "max_tiles")
KEYS = (
    "transparent",
    "share_palettes",
    "quantize",
    "dither",
    "compress",
    "animated",
    *PALETTE_KEYS,
    *TILE_KEYS,
)


def read_options(kind: Kind, fields: dict[str, Node]) -> Options:
    bpp = fields["bpp"].integer(1, 2, default=2)
    base_tile = fields["base_tile"].integer(0, TILES_PER_BANK - 1, default=0)
    base_palette = fields["base_palette"].integer(0, HARDWARE_PALETTES - 1, default=0)
    room = HARDWARE_PALETTES - base_palette
    max_palettes = fields["max_palettes"].integer(1, room, default=room)
    max_tiles = fields["max_tiles"].integer(1, 2 * TILES_PER_BANK, default=0)
    attributes = fields["attributes"].boolean(default=True)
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
        keep_palette_order=fields["keep_palette_order"].boolean(default=False),
        transparent=read_transparent(fields["transparent"]),
        max_tiles=in_banks(max_tiles, kind),
        base_tiles=(base_tile, base_tile),
        quantize=favor_color or fields["quantize"].boolean(default=False),
        favor_color=favor_color,
        dither=fields["dither"].boolean(default=False),
        attributes=attributes,
        # Attributes that are asked for by name are stored even if no target has colour.
        cgb=fields["attributes"].present,
        animated=fields["animated"].boolean() if fields["animated"].present else None,
        structs=fields["structs"].boolean(default=False),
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
