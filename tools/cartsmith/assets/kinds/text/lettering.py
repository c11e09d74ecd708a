"""What a text entry takes from its font: glyphs, and the room that its placeholders need."""

import string
from collections.abc import Iterable

from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.font import typeface_of
from cartsmith.assets.kinds.text.keys import DIGIT, LETTER, MOST_ROOM, PIXEL, Options
from cartsmith.assets.kinds.text.markup import LINE_BREAK, PAGE_BREAK, SOFT_HYPHEN, UNSEEN
from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.yamlfile import shown
from cartsmith.gfx.model.options import ASCII, TILE_SIDE
from cartsmith.gfx.model.typeface import Glyph

_MOST_TILES, _MAP_SIDE = 256, 32
_USUAL_LETTERS = 8
# What is drawn for a character that differs only in how it wraps, if the font lacks it.
_STAND_INS = {**dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "), "\u2010": "-", "\u2011": "-"}
_TYPED_AS = {
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\u2013\u2014", "-"),
    "\u2026": "...",
}


class Lettering:
    """`glyphs` grows as characters are found. `widths` also has the marks and placeholders.

    The box is `columns` by `rows` tiles, and a line of it is `bands` tiles high.
    """

    def __init__(self, asset: Asset) -> None:
        self._asset = asset
        self._options: Options = asset.options
        self.typeface = typeface_of(asset.linked(self._options.font))
        self.glyphs: dict[str, Glyph] = {}
        self.widths = dict.fromkeys(LINE_BREAK + PAGE_BREAK + UNSEEN, 0)
        self.bands = -(-self.typeface.height // TILE_SIDE)
        self.columns = -(-self._options.width // TILE_SIDE)
        self.rows = self._options.lines * self.bands
        if self.rows > _MAP_SIDE or self.columns * self.rows > _MOST_TILES:
            raise self._error(
                f"the box is {self.columns} by {self.rows} tiles, "
                f"and the limit is {_MOST_TILES} tiles in {_MAP_SIDE} rows",
                "its height is in lines of text, not in pixels",
            )

    def lacking(self, characters: Iterable[str]) -> list[str]:
        """Finds the glyphs of these, and returns those that the font does not have."""
        wanted = {"-" if each == SOFT_HYPHEN else each for each in characters}
        new = sorted(each for each in wanted if each not in self.widths)
        return [each for each in new if not self._find(each)]

    def hint(self, lacking: str) -> str:
        font = self._options.font
        if typed := next((_TYPED_AS[each] for each in lacking if each in _TYPED_AS), None):
            return f"a spreadsheet may have put it in place of {typed}: type that, or add it"
        return f"add it to {font}, or use another character"

    def value_characters(self) -> str:
        """Those that a placeholder's value may have."""
        stated = self._options.characters
        if lacking := "".join(self.lacking(stated or "")):
            cause = f"the font has no glyph for {shown(lacking)}, which 'characters' lists"
            raise self._error(cause, self.hint(lacking))
        wanted = dict.fromkeys(f" {string.digits}{ASCII if stated is None else stated}")
        self.lacking(wanted)
        return "".join(each for each in wanted if each in self.glyphs)

    def room(self, name: str, characters: str) -> int:
        """The pixels for a placeholder whose value has those characters."""
        digit = max(self.widths.get(each, 0) for each in string.digits)
        letter = max(
            (self.widths[each] for each in characters if each.isalnum()), default=TILE_SIDE
        )
        most = min(self._options.width, MOST_ROOM)
        if name not in self._options.rooms:
            return min(_USUAL_LETTERS * letter, most // 2)
        amount, unit = self._options.rooms[name]
        if unit == DIGIT and (lacking := "".join(self.lacking(string.digits))):
            cause = f"the font has no glyph for {shown(lacking)}, which {{{name}}} needs"
            raise self._error(cause, self.hint(lacking))
        pixels = amount * {PIXEL: 1, LETTER: letter, DIGIT: digit}[unit]
        if pixels > most:
            cause = f"the room for {{{name}}} is {pixels} pixels, and a line has room for {most}"
            raise self._error(cause, "lower it under 'placeholders'")
        return pixels

    def _find(self, character: str) -> bool:
        glyph = self.typeface.glyph(character) if character >= " " else None
        if glyph is None and character in _STAND_INS:
            glyph = self.typeface.glyph(_STAND_INS[character])
        if glyph is not None:
            self.glyphs[character], self.widths[character] = glyph, glyph.advance
        return glyph is not None

    def _error(self, cause: str, hint: str) -> CartsmithError:
        return CartsmithError(cause, file=self._options.manifest, line=self._asset.line, hint=hint)
