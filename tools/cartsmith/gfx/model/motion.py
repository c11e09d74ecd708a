"""A background's animated squares, as they are drawn and as they are stored."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL import Image

# The CPU's clock over the cycles of one screen: 59.7275.
TICKS_A_SECOND = Fraction(4_194_304, 70_224)
STAND_STILL = "`animated: false` leaves the animations out"


class Timing(NamedTuple):
    """How many frames of the screen each step lasts, and which step follows the last."""

    ticks: tuple[int, ...]
    loop: int


@dataclass(frozen=True, eq=False)
class Motion:
    """`image` and `indices` are as a picture's, with the square at each step, one below another."""

    image: "Image.Image"
    indices: "Image.Image"
    timing: Timing


class MovingTile(bytes):
    """A tile's pixels while it stands still, with its `frames`: one for each step.

    It equals only a tile that moves alike, so nothing that stores each tile once can merge it with
    a still one.
    """

    frames: tuple[bytes, ...]
    timing: Timing

    def __new__(cls, still: bytes, frames: Iterable[bytes], timing: Timing) -> "MovingTile":
        tile = super().__new__(cls, still)
        tile.frames, tile.timing = tuple(frames), timing
        return tile

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, MovingTile)
            and super().__eq__(other)
            and (self.frames, self.timing) == (other.frames, other.timing)
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.frames)


def all_pixels(tile: bytes) -> bytes:
    """The tile's own, then those of any frames."""
    return b"".join((tile, *tile.frames)) if isinstance(tile, MovingTile) else tile
