"""Draws a message as a band, to lie across the bottom of a game's window."""

from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw, ImageFont

_MAX_LINES = 9
_FONT_SIZE, _LINE_HEIGHT, _MARGIN = 15, 19, 6
_RED, _GREY = (140, 0, 0, 235), (30, 30, 30, 215)


@dataclass(frozen=True)
class Banner:
    text: str
    is_error: bool = False

    def draw(self, width: int) -> Image.Image:
        lines = _wrapped(self.text, width - 2 * _MARGIN)
        if len(lines) > _MAX_LINES:
            lines[_MAX_LINES - 1 :] = ["The rest is in the terminal."]
        size = width, len(lines) * _LINE_HEIGHT + 2 * _MARGIN
        band = Image.new("RGBA", size, _RED if self.is_error else _GREY)
        pen = ImageDraw.Draw(band)
        for row, line in enumerate(lines):
            pen.text((_MARGIN, _MARGIN + row * _LINE_HEIGHT), line, "white", _font())
        return band


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(_FONT_SIZE)


def _wrapped(text: str, width: int) -> list[str]:
    """Stops one line past what is shown. A word wider than the band, as a path may be, is cut."""
    lines, used = [""], 0.0
    for letter in text.expandtabs(4):
        used += 0 if letter == "\n" else _font().getlength(letter)
        if letter == "\n" or used > width:
            if len(lines) > _MAX_LINES:
                break
            head, _, word = lines[-1].rpartition(" ")
            if letter == "\n" or not head.strip():
                head, word = lines[-1], ""
            lines[-1:] = head, word + letter.strip()
            used = _font().getlength(lines[-1])
        else:
            lines[-1] += letter
    return lines
