"""GIF and APNG store a frame as a patch to paint over the one before. This paints them."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from PIL import Image

from cartsmith.gfx.model.clip import Frame
from cartsmith.gfx.model.picture import Picture

_SHOWN = [0] + [255] * 255


class Disposal(IntEnum):
    """What becomes of a patch's area before the next is painted. The numbers are APNG's."""

    KEEP = 0
    CLEAR = 1
    RESTORE = 2


class Patch(NamedTuple):
    """If it `replaces` what is under it, its transparent pixels do so too.

    `entries` are its palette's colours, which say whether its indices mean the same as the last's.
    """

    picture: Picture
    corner: tuple[int, int]
    seconds: Fraction
    disposal: Disposal
    replaces: bool
    entries: tuple[int, ...]


def painted(patches: Iterable[Patch], size: tuple[int, int]) -> Iterator[Frame]:
    canvas, indices = Image.new("RGBA", size), Image.new("P", size)
    entries = None
    for patch in patches:
        image, (x, y) = patch.picture.image, patch.corner
        box = x, y, x + image.width, y + image.height
        under, indices_under = canvas.crop(box), indices.crop(box)
        alpha = image.getchannel("A")
        canvas.paste(image if patch.replaces else Image.alpha_composite(under, image), box)
        if patch.picture.indices:
            indices.paste(
                patch.picture.indices, box, None if patch.replaces else alpha.point(_SHOWN)
            )
        mixes = not patch.replaces and any(alpha.histogram()[1:255])
        entries = patch.entries if entries in (None, patch.entries) and not mixes else ()
        picture = Picture(
            patch.picture.file,
            canvas.copy(),
            indices.copy() if entries else None,
            entries,
            entry_colors=patch.picture.entry_colors if entries else (),
        )
        yield Frame(picture, patch.seconds)

        if patch.disposal == Disposal.CLEAR:
            canvas.paste((0, 0, 0, 0), box)
        elif patch.disposal == Disposal.RESTORE:
            canvas.paste(under, box)
            indices.paste(indices_under, box)
