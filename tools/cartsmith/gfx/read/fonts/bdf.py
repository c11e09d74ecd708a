"""Reads a BDF font, as Adobe's specification 2.2 gives it. Pillow's reader stops at code 255.

Opening a font only finds where each glyph starts, so one of 60,000 glyphs costs little.
"""

import codecs
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.textfile import decode
from cartsmith.base.text.yamlfile import shown
from cartsmith.gfx.read.fonts.drawings import Drawing, FontFile, Span, trimmed

_ENCODING = re.compile(r"\n[ \t]*ENCODING[ \t]+(-1[ \t]+)?(\S*)")
_COMMENT = re.compile(r"\n[ \t]*COMMENT.*")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_HEX = re.compile(r"[0-9A-Fa-f]+")
_UNICODE = re.compile(r"(iso10646|unicode|fontspecific|iso8859-1$|iso646|ascii|-?$)")
# A code in these sets is its two bytes in EUC, without their top bits.
_TWO_BYTE_SETS = {"jisx0208": "euc_jp", "jisx0213": "euc_jis_2004", "gb2312": "gb2312"}
_TWO_BYTE_SETS |= {"ksc5601": "euc_kr", "ksx1001": "euc_kr"}
_OTHER_SETS = {"jisx0201": "shift_jis", "big5": "big5", "gbk": "gbk"}


def read_bdf(data: bytes, file: Path) -> FontFile:
    text = _COMMENT.sub("\n", decode(data))
    first = text.find("STARTCHAR")
    header = _Block(text, 0, max(first, 0) or len(text), file)
    if "STARTFONT" not in header.fields:
        raise CartsmithError("this is not a BDF font: it has no STARTFONT", file=file)
    starts = _glyph_starts(header, first)
    code_of, warnings = _character_set(header)

    @cache
    def draw(character: str) -> Drawing | None:
        start = starts.get(code_of(character))
        return None if start is None else _drawing(_glyph_block(header, start), header)

    facts = [f"{len(starts):,} glyphs"]
    return FontFile(draw, _line(header), facts=facts, warnings=warnings)


class _Block:
    """The header or one glyph. `fields` has each line's words and place, by its first word."""

    def __init__(self, text: str, start: int, end: int, file: Path) -> None:
        self.text, self.start, self.file = text, start, file
        self.fields: dict[str, tuple[list[str], int]] = {}
        self.bitmap: list[tuple[str, int]] = []
        for line in text[start:end].split("\n"):
            keyword, *words = line.split() or [""]
            if keyword and "BITMAP" in self.fields:
                self.bitmap.append((keyword + "".join(words), start))
            else:
                self.fields[keyword] = words, start
            start += len(line) + 1

    def error(self, cause: str, at: int) -> CartsmithError:
        line = self.text.count("\n", 0, at) + 1
        return CartsmithError(cause, file=self.file, line=line, hint="export the font again")

    def numbers(self, keyword: str, count: int) -> list[int] | None:
        if keyword not in self.fields:
            return None
        words, at = self.fields[keyword]
        numbers = [word.strip('"') for word in words[:count]]
        if len(numbers) < count or not all(map(_NUMBER.fullmatch, numbers)):
            wanted = f"{count} whole numbers" if count > 1 else "a whole number"
            raise self.error(f"{keyword} must have {wanted}, not {shown(' '.join(words))}", at)
        return list(map(int, numbers))

    def word(self, keyword: str) -> str:
        return "".join(self.fields.get(keyword, ([], 0))[0]).strip('"').lower()


def _glyph_starts(header: _Block, first: int) -> dict[int, int]:
    """Where each code's ENCODING line is."""
    text, starts = header.text, {}
    for match in _ENCODING.finditer(text, max(first, 0)):
        if not _NUMBER.fullmatch(match[2]):
            raise header.error(f"ENCODING must be a number, not {shown(match[2])}", match.end())
        if not match[1] and (code := int(match[2])) >= 0:  # A glyph with -1 is no character's.
            starts[code] = match.start() + 1
    if text.rfind("STARTCHAR") > text.rfind("ENDCHAR"):
        raise header.error("the file ends in the middle of a glyph", len(text.rstrip()))
    if not starts:
        raise CartsmithError("the font has no glyph with an ENCODING", file=header.file)
    return starts


def _line(header: _Block) -> Span:
    ascent, descent = header.numbers("FONT_ASCENT", 1), header.numbers("FONT_DESCENT", 1)
    if ascent and descent:
        return Span(-ascent[0], abs(descent[0]))
    box = header.numbers("FONTBOUNDINGBOX", 4)
    if box is None:
        raise header.error("the font has no FONTBOUNDINGBOX", 0)
    return Span(-box[1] - box[3], -box[3])


def _character_set(header: _Block) -> tuple[Callable[[str], int], list[Problem]]:
    """Gives a character's code in the font, or -1."""
    name = f"{header.word('CHARSET_REGISTRY')}-{header.word('CHARSET_ENCODING')}"
    if _UNICODE.match(name):
        return ord, []
    family = re.split(r"[-.]", name)[0]
    known = _TWO_BYTE_SETS.get(family) or _OTHER_SETS.get(family)
    codec = known or next(filter(_is_codec, (name, name.partition("-")[2])), None)
    mask = 0x7F7F if family in _TWO_BYTE_SETS and name.endswith(("-0", "13-1")) else 0xFFFF

    def code_of(character: str) -> int:
        encoded = character.encode(codec or "ascii", "ignore")
        return int.from_bytes(encoded) & mask if 0 < len(encoded) <= 2 else -1

    if codec:
        return code_of, []
    cause = f"the character set {shown(name)} is not known, so only ASCII is read from the font"
    hint = 'if its codes are Unicode\'s, set CHARSET_REGISTRY to "ISO10646"'
    return code_of, [Problem.warning(cause, header.file, hint=hint)]


def _is_codec(name: str) -> bool:
    try:
        return codecs.encode("A", name) == b"A" and not name.isdigit()
    except (LookupError, TypeError, ValueError):
        return False


def _glyph_block(header: _Block, encoding: int) -> _Block:
    text = header.text
    start, end = text.rfind("STARTCHAR", 0, encoding), text.find("ENDCHAR", encoding)
    if end < 0 or text.find("STARTCHAR", encoding, end) >= 0:
        raise header.error("this glyph has no ENDCHAR", encoding)
    return _Block(
        text, max(start, text.rfind("ENDCHAR", max(start, 0), encoding)), end, header.file
    )


def _drawing(glyph: _Block, header: _Block) -> Drawing:
    box = glyph.numbers("BBX", 4)
    if box is None or min(box[:2]) < 0:
        raise glyph.error("this glyph has no BBX that gives its size", glyph.start)
    width, height, left, bottom = box
    advance = (glyph.numbers("DWIDTH", 1) or header.numbers("DWIDTH", 1) or [left + width])[0]
    if not width or not height:
        return Drawing(advance)
    if len(glyph.bitmap) != height:
        cause = f"BBX gives this glyph {height} rows, and its BITMAP has {len(glyph.bitmap)}"
        raise glyph.error(cause, glyph.fields["BBX"][1])
    rows = []
    for digits, at in glyph.bitmap:
        padding = 4 * len(digits) - width
        if padding < 0 or not _HEX.fullmatch(digits):
            raise glyph.error(f"{shown(digits)} is not a row of {width} pixels in hex", at)
        rows.append(int(digits, 16) >> padding)
    return trimmed(advance, left, -bottom - height, width, rows)
