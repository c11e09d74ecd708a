"""Draws a picture with what is wrong in it marked. No mark covers a pixel that it points at."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from cartsmith.gfx.cells.cutting import Box
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.png import png_bytes

_ZOOM = 4
_MAX_SIDE = 4096
_GREY, _RED, _WHITE = (128, 128, 128), (255, 0, 0), (255, 255, 255)
_DIMMING = 0.75


class Marked(NamedTuple):
    """`pixels` are those to blame within `tiles`, where there are only a few."""

    picture: Picture
    tiles: Sequence[Box]
    pixels: Sequence[tuple[int, int]]


def marked_png(marked: Sequence[Marked]) -> bytes:
    """The pictures, enlarged, one below another."""
    width = max(each.picture.image.width for each in marked)
    height = sum(each.picture.image.height for each in marked)
    zoom = max(1, min(_ZOOM, _MAX_SIDE // max(width, height)))
    page, top = Image.new("RGB", (width * zoom, height * zoom), _GREY), 0
    for each in marked:
        page.paste(drawn := _draw(each, zoom), (0, top))
        top += drawn.height
    return png_bytes(page)


def _draw(marked: Marked, zoom: int) -> Image.Image:
    from PIL import ImageDraw  # slow to import, and most pictures have no error

    image = marked.picture.image
    large = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
    grey = Image.new("RGB", large.size, _GREY)
    plain = grey.copy()
    plain.paste(large, (0, 0), large)
    page = Image.blend(plain, grey, _DIMMING)

    pen = ImageDraw.Draw(page)
    for boxes in (marked.tiles, [(x, y, x + 1, y + 1) for x, y in marked.pixels]):
        zoomed = [(a * zoom, b * zoom, c * zoom, d * zoom) for a, b, c, d in boxes]
        # Red with white inside it shows on any colour.
        for color, gap in ((_RED, 3), (_WHITE, 1)):
            for left, top, right, bottom in zoomed:
                pen.rectangle((left - gap, top - gap, right + gap - 1, bottom + gap - 1), color)
        for box in zoomed:
            page.paste(plain.crop(box), box)
    return page
