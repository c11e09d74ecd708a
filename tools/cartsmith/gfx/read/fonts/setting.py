"""Sets a font's drawings in a line: chooses the line's height, and each glyph's place and width."""

import unicodedata
from collections.abc import Iterable
from functools import cache, reduce
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.yamlfile import shown
from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.model.typeface import MAX_SIDE, Glyph, Typeface, TypefaceOptions
from cartsmith.gfx.read.fonts.drawings import Drawing, FontFile, Span

# The line is measured on these, so that it is the same whatever the game says.
_LETTERS = "AHQbdfgjlpqy0,ДрΞφあ国你事한"
_ACCENTED = "ÂÄÉÇÑ()|_"
_WIDE_SPACE = "\N{IDEOGRAPHIC SPACE}"


def set_in_line(font: FontFile, options: TypefaceOptions, file: Path) -> Typeface:
    line = _line(font, options.height, file)
    blank = (0,) * line.height
    space = Glyph(options.space or _space_width(font, line, options.proportional), blank)

    @cache
    def glyph(character: str) -> Glyph | None:
        if character in " \N{NO-BREAK SPACE}":
            return space
        category = unicodedata.category(character)
        drawing = None if category == "Cc" else font.draw(character)
        if drawing and drawing.rows:
            _check_fits(character, drawing, line, file)
            return _placed(drawing, line, options.proportional)
        if category != "Zs":
            return None  # An empty glyph would drop a letter without a word.
        if drawing:
            return Glyph(min(drawing.advance, MAX_SIDE), blank)
        return Glyph(line.height, blank) if character == _WIDE_SPACE else space

    return Typeface(line.height, glyph, font.facts, font.warnings, font.read, font.characters)


def _line(font: FontFile, height: int | None, file: Path) -> Span:
    """It holds the letters, and then whatever else fits in the same rows of tiles."""
    letters = _ink_of(font, _LETTERS)
    is_usable = not font.is_line_loose and 0 < font.line.height <= (height or MAX_SIDE)
    line = font.line if is_usable or not letters else letters
    if line.height > (height or MAX_SIDE) or line.height < 1:
        limit = f"'height' is {height}" if height else f"a line has 1 to {MAX_SIDE}"
        hint = "give a smaller 'size'" if font.is_line_loose else "use a smaller font"
        raise CartsmithError(
            f"the font is {line.height} pixels high, and {limit}", file=file, hint=hint
        )
    room = height or _room(line)
    for more in filter(None, (letters, _ink_of(font, _ACCENTED), font.line)):
        if line.joined(more).height <= room:
            line = line.joined(more)
    # Spare rows go above the letters, where accents need them.
    return Span(line.bottom - height, line.bottom) if height else line


def _ink_of(font: FontFile, characters: Iterable[str]) -> Span | None:
    drawings = filter(None, map(font.draw, characters))
    spans = [Span(each.top, each.top + len(each.rows)) for each in drawings if each.rows]
    return reduce(Span.joined, spans) if spans else None


def _space_width(font: FontFile, line: Span, proportional: bool) -> int:
    own = font.draw(" ")
    letter = next(filter(None, map(font.draw, "M0" + _LETTERS)), None)
    narrow = line.height // 4 + 1
    if own is None or own.advance < 1:
        width = letter.advance if letter and not proportional else narrow
    elif proportional and (letter is None or own.advance >= letter.advance):
        width = min(own.advance, narrow)  # The font's own is a whole cell.
    else:
        width = own.advance
    return min(width, MAX_SIDE)


def _room(line: Span) -> int:
    """A line takes whole rows of tiles, so a glyph may hang below it into those."""
    return TILE_SIDE if line.height <= TILE_SIDE else MAX_SIDE


def _check_fits(character: str, drawing: Drawing, line: Span, file: Path) -> None:
    width, height = drawing.width, len(drawing.rows)
    if width > MAX_SIDE or height > MAX_SIDE:
        cause, hint = f"past the limit of {MAX_SIDE}x{MAX_SIDE}", "use a smaller font"
    elif height > _room(line):
        cause, hint = f"and the font's line is {line.height} high", f"add 'height: {height}'"
    else:
        return
    named = f"{shown(character)} (U+{ord(character):04X})"
    raise CartsmithError(f"{named} is {width}x{height} pixels, {cause}", file=file, hint=hint)


def _placed(drawing: Drawing, line: Span, proportional: bool) -> Glyph:
    """Ink that sticks out of its line or its width is moved in, so that none is lost."""
    if proportional:
        left, advance = 0, drawing.width + 1
    else:
        left = max(0, min(drawing.left, MAX_SIDE - drawing.width))
        advance = min(max(drawing.advance, left + drawing.width), MAX_SIDE)
    above = max(0, min(drawing.top - line.top, _room(line) - len(drawing.rows)))
    below = line.height - above - len(drawing.rows)
    rows = [row << MAX_SIDE - left - drawing.width for row in drawing.rows]
    return Glyph(advance, (*[0] * above, *rows, *[0] * below))
