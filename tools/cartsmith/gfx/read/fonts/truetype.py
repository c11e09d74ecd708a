"""Reads a TrueType or OpenType font through Pillow, with no anti-aliasing."""

from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.model.typeface import MAX_SIZE
from cartsmith.gfx.read.fonts.drawings import Drawing, FontFile, Span, drawing_of

_MIN_SIZE = 5
_SMOOTH_SIZE = 12
_CURVES_AND_SLOPES = "AOSaegk25あ"
# Never a character, so a font draws its .notdef glyph for it, as for every character it lacks.
_NO_CHARACTER = "\U0010ffff"
# Large enough to tell a real box, such as 口, from .notdef.
_LARGE = 96
_PARTLY_COVERED = range(48, 208)


def read_truetype(data: bytes, file: Path, wanted_size: int | None) -> FontFile:
    sizes = _Sizes(data, file)
    own_size = next(filter(sizes.is_sharp, range(_MIN_SIZE, MAX_SIZE + 1)), None)
    size = wanted_size or own_size or _SMOOTH_SIZE
    font, warnings = sizes.font(size), []
    if own_size and not sizes.is_sharp(size):
        cause = f"this font's pixels are whole at size {own_size}, but not at {size}"
        if font is None:
            raise CartsmithError(cause, file=file, hint="remove 'size'")
        warnings.append(Problem.warning(cause, file, hint="remove 'size'"))
    if font is None:
        raise CartsmithError("the font is damaged", file=file, hint="get another copy")

    def draw(character: str) -> Drawing | None:
        is_there = character == " " or sizes.has(character, size) or sizes.has(character, _LARGE)
        return sizes.draw(character, size) if is_there else None

    ascent, descent = font.getmetrics()
    return FontFile(draw, Span(-ascent, descent), True, [f"size {size}"], warnings)


class _Sizes:
    """One font at any size."""

    def __init__(self, data: bytes, file: Path) -> None:
        self._data, self._file = data, file
        self.font, self.draw = lru_cache(2)(self._open), cache(self._draw)

    def has(self, character: str, size: int) -> bool:
        return self.draw(character, size) != self.draw(_NO_CHARACTER, size)

    def is_sharp(self, size: int) -> bool:
        """A pixel font at its own size leaves no pixel partly covered, but for rounding."""
        font = self.font(size)
        sample = "".join(each for each in _CURVES_AND_SLOPES if self.has(each, size))
        levels = set(bytes(font.getmask(sample, "L"))) if font else set()
        return any(levels) and levels.isdisjoint(_PARTLY_COVERED)

    def _open(self, size: int) -> ImageFont.FreeTypeFont | None:
        """None if the file is damaged, or has only bitmaps of other sizes."""
        try:
            # Not every system has Pillow's other layout, and the ROM must be the same on each.
            return ImageFont.FreeTypeFont(
                BytesIO(self._data), size, layout_engine=ImageFont.Layout.BASIC
            )
        except OSError:
            return None

    def _draw(self, character: str, size: int) -> Drawing | None:
        font = self.font(size)
        try:
            return _drawn(font, character) if font else None
        except (OSError, Image.DecompressionBombError) as error:
            cause = f"the font is damaged: U+{ord(character):04X} cannot be drawn"
            raise CartsmithError(cause, file=self._file, hint="get another copy") from error


def _drawn(font: ImageFont.FreeTypeFont, character: str) -> Drawing:
    left, top, right, bottom = map(int, font.getbbox(character, "1", anchor="ls"))
    advance = round(font.getlength(character, "1"))
    mask = Image.new("1", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), character, 1, font, anchor="ls")
    return drawing_of(mask, advance, left, top)
