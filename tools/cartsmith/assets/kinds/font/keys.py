"""Lists the keys of a font, and reads those that only it has. No file is opened."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Entry
from cartsmith.assets.kinds.picture import keys as picture_keys
from cartsmith.assets.kinds.sprites.keys import read_pair
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import BOOLEAN, TEXT, TEXTS, Either, Key, Keys, Number, read_value
from cartsmith.gfx.model.options import ASCII, TILE_SIDE, Options
from cartsmith.gfx.model.typeface import MAX_SIDE, MAX_SIZE, TypefaceOptions, is_sheet

_SHEET_KEYS = {
    "characters": Key(TEXT, "The characters, in the sheet's order. By default, ASCII 32 to 126."),
    "cell": Key(Either(TEXT, TEXTS), "The size of a sheet's cells in pixels.", default="8x8"),
    "ink": Key(TEXTS, 'The colours that text draws, as "#rrggbb". By default, all but the paper.'),
    "tiles": Key(
        BOOLEAN, "Puts the whole sheet in the ROM. By default, unless it is only for text."
    ),
}
KEYS: Keys = {
    **picture_keys.KEYS,
    **_SHEET_KEYS,
    "proportional": Key(
        BOOLEAN, "Makes each glyph as wide as its ink, and one pixel more.", default=False
    ),
    "space": Key(Number(1, MAX_SIDE), "The width of a space in pixels."),
    "height": Key(
        Number(1, MAX_SIDE), "The height of a line of a BDF or TrueType font, in pixels."
    ),
    "size": Key(Number(4, MAX_SIZE), "A TrueType font's size in pixels. By default, its own."),
}
_TILE = TILE_SIDE, TILE_SIDE
_FOR_TILES = [key for key in picture_keys.KEYS if key != "transparent"]


@dataclass(frozen=True)
class FontOptions(Options):
    """The fields of `Options` are for the sheet as tiles."""

    typeface: TypefaceOptions = field(default_factory=TypefaceOptions)
    tiles: bool = True
    asks_for_tiles: bool = False


def with_font_keys(options: Options, fields: dict[str, Node]) -> FontOptions:
    read = partial(read_value, KEYS, fields)
    inks = fields["ink"].items(required=False)
    typeface = TypefaceOptions(
        proportional=read("proportional"),
        space=read("space"),
        characters=_characters(fields["characters"]) if fields["characters"].present else None,
        cell=_cell(fields["cell"]),
        ink=tuple(picture_keys.read_transparent(each) or 0 for each in inks),
        transparent=options.transparent,
        height=read("height"),
        size=read("size"),
    )
    tiles = fields["tiles"].boolean(default=typeface.cell == _TILE and not typeface.proportional)
    if tiles and typeface.cell != _TILE:
        fields["tiles"].problem("only cells of 8x8 can be tiles")
    if fields["ink"].present and not inks:
        fields["ink"].problem("'ink' has no colour", "quote each colour, or # starts a comment")
    options = replace(options, characters=typeface.characters or ASCII)
    asks = any(fields[key].present for key in ("tiles", *_FOR_TILES))
    return FontOptions(**vars(options), typeface=typeface, tiles=tiles, asks_for_tiles=asks)


def has_tiles(asset: Asset) -> bool:
    return bool(asset.options.tiles) and is_sheet(asset.file)


def check_keys(entry: Entry) -> None:
    """A key that would do nothing for this file is a mistake."""

    def refuse(keys: list[str], why: str, hint: str = "remove it") -> None:
        for key in keys:
            if entry.fields[key].present and entry.fields[key].data() is not False:
                entry.fields[key].problem(f"'{key}' needs {why}", hint)

    file = entry.asset.file
    if not is_sheet(file):
        refuse([*picture_keys.KEYS, *_SHEET_KEYS], f"a sheet, and {shown(file.name)} is a font")
        refuse(["size"] if file.suffix.lower() == ".bdf" else [], "a TrueType font")
        return
    refuse(["size", "height"], "a font file, not a sheet", "give the size of its cells as 'cell'")
    if not has_tiles(entry.asset):
        refuse(_FOR_TILES, "tiles, and this font has none", "remove it, or add 'tiles: true'")


def _cell(node: Node) -> tuple[int, int]:
    cell = read_pair(node, 1, "a size in pixels, such as 8x12") or _TILE
    if max(cell) > MAX_SIDE:
        node.problem(f"a cell is at most {MAX_SIDE}x{MAX_SIDE} pixels, not {cell[0]}x{cell[1]}")
    return cell


def _characters(node: Node) -> str:
    # A block of several lines is the sheet's rows.
    typed = node.text(default=ASCII).replace("\n", "").replace("\N{NO-BREAK SPACE}", " ")
    characters = unicodedata.normalize("NFC", typed)  # an accent and its letter are one tile
    repeated = [c for c, count in Counter(characters).items() if count > 1 and c != " "]
    if repeated:
        node.problem(f"'characters' has {shown(''.join(repeated))} more than once")
    elif not characters:
        node.problem("'characters' is empty")
    return characters
