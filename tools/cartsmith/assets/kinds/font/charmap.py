"""The table from characters to tiles, for a game that prints with a sheet's own tiles."""

from collections.abc import Sequence

from cartsmith.assets.kinds.picture import Made
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import shown
from cartsmith.codegen.data import NamedData
from cartsmith.gfx.model.options import TILES_PER_BANK
from cartsmith.gfx.read.fonts.layout import layout_of

_ASCII_CODES = 128


def add_charmap(data: NamedData, made: Made) -> Sequence[Problem]:
    """Only macros, so a game that does not use them pays nothing."""
    graphics = made.graphics
    tiles: dict[str, int] = {}
    beyond = ""
    for character, cell in layout_of(made.picture, made.asset.options.typeface).cells.items():
        if graphics.placements[cell].tile < TILES_PER_BANK:
            tiles[character] = graphics.tilemap[cell]
        elif character != " ":
            beyond += character
    tiles.pop("\0", None)  # it ends a string
    missing = tiles.get("?", tiles.get(" ", graphics.tilemap[0]))
    table = ",".join(map(str, _table(tiles, missing)))
    data.define(MISSING_TILE=missing, CHARMAP=f"{{{table}}}")
    data.charmap.update(tiles)
    if not beyond:
        return ()
    cause = (
        f"a tile's number is one byte, so {data.name}_CHARMAP lacks "
        f"the font's last {len(beyond)} characters, from {shown(beyond[0])}"
    )
    hint = "split the font; if the game has its own table, add 'silence: true'"
    return [Problem.warning(cause, made.asset.file, hint=hint)]


def _table(tiles: dict[str, int], missing: int) -> list[int]:
    """<cartsmith/font.h> gives the layout."""
    table = [tiles.get(chr(code), missing) for code in range(_ASCII_CODES)]
    for character, tile in tiles.items():
        if not character.isascii():
            table += [*character.encode(errors="surrogatepass"), 0, tile]
    return [*table, 0]
