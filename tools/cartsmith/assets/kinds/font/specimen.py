"""Draws some of a font's characters for the report, spaced as text would be."""

from contextlib import suppress

from PIL import Image

from cartsmith.assets.kind import Figure
from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.model.typeface import MAX_SIDE, Glyph, Typeface
from cartsmith.gfx.read.png import png_bytes

_WIDTH = 240
_MARGIN = 2
_MOST_GLYPHS = 512
_SENTENCE = "Wyverns jog by a quiet fell."
_SAMPLES = (
    "".join(map(chr, [*range(0x21, 0x7F), *range(0xBF, 0x100)]))
    + "ĄąČčĞğŁłŐőŒœ€…“”ΑΒΓΔαβγδАБВГДабвгдあいうえおアイウエオ日本語中文汉字한국어"
)


def specimen(typeface: Typeface) -> Figure:
    lines: list[list[Glyph]] = []
    for text in (_SENTENCE, (typeface.characters or _SAMPLES)[:_MOST_GLYPHS]):
        glyphs = _glyphs(typeface, text)
        if text is _SENTENCE and len(glyphs) < len(text):
            continue
        room = 0
        for glyph in glyphs:
            if glyph.advance > room or not lines:
                lines.append([])
                room = _WIDTH
            lines[-1].append(glyph)
            room -= glyph.advance
    step = typeface.height + _MARGIN
    image = Image.new("1", (_WIDTH + 2 * _MARGIN, len(lines) * step + _MARGIN), 1)
    for number, line in enumerate(lines):
        x = _MARGIN
        for glyph in line:
            ink = b"".join(row.to_bytes(MAX_SIDE // 8) for row in glyph.rows)
            mask = Image.frombytes("1", (MAX_SIDE, len(glyph.rows)), ink)
            image.paste(0, (x, _MARGIN + number * step), mask)
            x += glyph.advance
    return Figure("as text", png_bytes(image), 2)


def _glyphs(typeface: Typeface, text: str) -> list[Glyph]:
    glyphs = []
    for character in text:
        with suppress(CartsmithError):  # A glyph that is too large matters only if a line uses it.
            glyphs.append(typeface.glyph(character))
    return list(filter(None, glyphs))
