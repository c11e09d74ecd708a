"""A tile's pixels, ready to be drawn, and the places where they are."""

from typing import NamedTuple

from PIL import Image

from cartsmith.gfx.read.tiled.cells import FLIPPED_ACROSS, FLIPPED_DIAGONALLY, FLIPPED_DOWN
from cartsmith.gfx.read.tiled.tile_sets import Art, TiledTile

# In the order in which Tiled applies them.
_FLIPS = {
    FLIPPED_DIAGONALLY: Image.Transpose.TRANSPOSE,
    FLIPPED_ACROSS: Image.Transpose.FLIP_LEFT_RIGHT,
    FLIPPED_DOWN: Image.Transpose.FLIP_TOP_BOTTOM,
}


class Stamp(NamedTuple):
    """A tile, flipped as its number says. `corner` counts from the top left of its cell.

    If it is animated, `frames` has a stamp for each of `tile.animation`.
    """

    number: int
    art: Art
    image: Image.Image
    indices: Image.Image | None
    is_opaque: bool
    corner: tuple[int, int]
    tile: TiledTile | None = None
    frames: tuple["Stamp", ...] = ()

    def draw(self, image: Image.Image, indices: Image.Image, left: int, top: int) -> None:
        box = left, top, left + self.image.width, top + self.image.height
        over = self.image if self.is_opaque else Image.alpha_composite(image.crop(box), self.image)
        image.paste(over, box)
        if self.indices:
            indices.paste(self.indices, box, None if self.is_opaque else self.image)


class Stroke(NamedTuple):
    """`cell` is None for an image layer."""

    layer: str
    cell: tuple[int, int] | None
    stamp: Stamp
    left: int
    top: int


def stamp_of(art: Art, number: int, foot: tuple[int, int]) -> Stamp:
    """A tile that is larger than its cell stands on `foot`, which is the cell's bottom left."""
    image, indices = _cut(art.picture.image, art, number), art.picture.indices
    corner = foot[0], foot[1] - image.height
    return Stamp(
        number, art, image, indices and _cut(indices, art, number), is_opaque(image), corner
    )


def is_opaque(image: Image.Image) -> bool:
    return image.getchannel("A").getextrema()[0] == 255


def _cut(image: Image.Image, art: Art, number: int) -> Image.Image:
    image = image.crop(art.box)
    for bit, flip in _FLIPS.items():
        if number & bit:
            image = image.transpose(flip)
    return image
