"""`kind: font`: a sheet of tiles, one for each character."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cartsmith.assets.kinds.picture import Made, PictureKind
from cartsmith.base.errors import Problem
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import TEXT, Key, Keys
from cartsmith.codegen.data import NamedData
from cartsmith.gfx.model.options import ASCII, TILES_PER_BANK, Options

_KEYS: Keys = {
    **PictureKind.keys,
    "characters": Key(TEXT, "The characters, in the sheet's order. By default, ASCII 32 to 126."),
}
_ASCII_CODES = 128


class _Font(PictureKind):
    name = "font"
    keys = _KEYS

    def read_options(self, fields: dict[str, Node]) -> Options:
        return replace(super().read_options(fields), characters=_characters(fields["characters"]))

    def add_to(self, data: NamedData, made: Made) -> Sequence[Problem]:
        """Only macros, so a game that does not use them pays nothing."""
        graphics, characters = made.graphics, made.asset.characters or ""
        tiles: dict[str, int] = {}
        beyond = ""
        for character, placed, number in zip(
            characters, graphics.placements, graphics.tilemap, strict=True
        ):
            if placed.tile < TILES_PER_BANK:
                tiles.setdefault(character, number)  # of several spaces, the first counts
            elif character != " ":
                beyond += character
        tiles.pop("\0", None)  # it ends a string
        missing = tiles.get("?", tiles.get(" ", graphics.tilemap[0]))
        table = ",".join(map(str, _charmap(tiles, missing)))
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


def _charmap(tiles: dict[str, int], missing: int) -> list[int]:
    """<cartsmith/font.h> gives the layout."""
    table = [tiles.get(chr(code), missing) for code in range(_ASCII_CODES)]
    for character, tile in tiles.items():
        if not character.isascii():
            table += [*character.encode(errors="surrogatepass"), 0, tile]
    return [*table, 0]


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


KINDS = (_Font(),)
