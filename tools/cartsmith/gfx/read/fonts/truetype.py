"""Reads a TrueType or OpenType font through Pillow, with no anti-aliasing.

Pillow always lets FreeType hint, which helps a smooth font but moves the pixels of a pixel font.
So a pixel font is drawn several times too large, where hinting changes little, and then reduced.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.model.typeface import MAX_SIZE
from cartsmith.gfx.read.fonts.drawings import Drawing, FontFile, Span, drawing_of

_SIZES = range(5, MAX_SIZE + 1)
_SMOOTH_SIZE = 12
_ZOOM = 8
_CURVES_AND_SLOPES = "AOSaegk25あ"
_PARTLY_COVERED = range(80, 176)
# Never a character, so a font draws its .notdef glyph for it, as for every character it lacks.
_NO_CHARACTER = "\U0010ffff"
# Large enough to tell a real box, such as 口, from .notdef.
_LARGE = 96
_HINT = "get another copy"


def read_truetype(data: bytes, file: Path, wanted_size: int | None) -> FontFile:
    sizes = _Sizes(data, file)
    own_size = next((n for zoom in (_ZOOM, 1) for n in _SIZES if sizes.is_sharp(n, zoom)), None)
    size = wanted_size or own_size or _SMOOTH_SIZE
    font, warnings = sizes.font(size), []
    if own_size and not sizes.is_whole(size):
        cause = f"this font's pixels are whole at size {own_size}, but not at {size}"
        if font is None:
            raise CartsmithError(cause, file=file, hint="remove 'size'")
        warnings.append(Problem.warning(cause, file, hint="remove 'size'"))
    if font is None:
        raise CartsmithError("the font is damaged", file=file, hint=_HINT)
    zoom = _ZOOM if sizes.is_sharp(size, _ZOOM) else 1

    def draw(character: str) -> Drawing | None:
        is_there = character == " " or sizes.has(character, size) or sizes.has(character, _LARGE)
        return sizes.draw(character, size, zoom) if is_there else None

    ascent, descent = font.getmetrics()
    return FontFile(draw, Span(-ascent, descent), True, [f"size {size}"], warnings)


class _Sizes:
    """One font at any size."""

    def __init__(self, data: bytes, file: Path) -> None:
        self._data, self._file = data, file
        self.font, self.draw = lru_cache(4)(self._open), cache(self._draw)

    def has(self, character: str, size: int) -> bool:
        return self.draw(character, size, 1) != self.draw(_NO_CHARACTER, size, 1)

    def is_whole(self, size: int) -> bool:
        """Its outlines follow the pixels at this size, or it has bitmaps for it."""
        return self.is_sharp(size, _ZOOM) or self.is_sharp(size, 1)

    def is_sharp(self, size: int, zoom: int) -> bool:
        """Whether it leaves no pixel partly covered, but for rounding."""
        font, is_drawn = self.font(size * zoom), False
        for character in _CURVES_AND_SLOPES:
            if font and self.has(character, size):
                with self._drawing(character):
                    levels = set(_rendered(font, character, "L", zoom)[0].tobytes())
                if not levels.isdisjoint(_PARTLY_COVERED):
                    return False
                is_drawn |= max(levels, default=0) >= _PARTLY_COVERED.stop
        return is_drawn

    def _open(self, size: int) -> ImageFont.FreeTypeFont | None:
        """None if the file is damaged, or has only bitmaps of other sizes."""
        try:
            # Not every system has Pillow's other layout, and the ROM must be the same on each.
            return ImageFont.FreeTypeFont(
                BytesIO(self._data), size, layout_engine=ImageFont.Layout.BASIC
            )
        except OSError:
            return None

    def _draw(self, character: str, size: int, zoom: int) -> Drawing | None:
        font = self.font(size * zoom)
        if font is None:
            return None
        mode = "1" if zoom == 1 else "L"
        with self._drawing(character):
            image, left, top = _rendered(font, character, mode, zoom)
            advance = round(font.getlength(character, mode) / zoom)
        return drawing_of(image.convert("1", dither=Image.Dither.NONE), advance, left, top)

    @contextmanager
    def _drawing(self, character: str) -> Iterator[None]:
        try:
            yield
        except (OSError, Image.DecompressionBombError) as error:
            cause = f"the font is damaged: U+{ord(character):04X} cannot be drawn"
            raise CartsmithError(cause, file=self._file, hint=_HINT) from error


def _rendered(
    font: ImageFont.FreeTypeFont, character: str, mode: str, zoom: int
) -> tuple[Image.Image, int, int]:
    """The picture, `zoom` times smaller, and where its corner is from the pen."""
    left, top, right, bottom = (int(n // zoom) for n in font.getbbox(character, mode, anchor="ls"))
    image = Image.new(mode, ((right + 1 - left) * zoom, (bottom + 1 - top) * zoom))
    ImageDraw.Draw(image).text((-left * zoom, -top * zoom), character, 255, font, anchor="ls")
    return image.reduce(zoom) if zoom > 1 else image, left, top
