"""What a file says about its frames besides their pixels: durations, tags and slices."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

FOREVER = 0


class Tag(NamedTuple):
    """An animation from frame `first` to `last`. For a ping-pong, each way is one of `plays`."""

    name: str
    first: int
    last: int
    plays: int = FOREVER
    reverse: bool = False
    ping_pong: bool = False


class Box(NamedTuple):
    """A slice in one frame. Its `pivot` counts from its own top left."""

    x: int
    y: int
    width: int
    height: int
    pivot: tuple[int, int] | None = None


class Slice(NamedTuple):
    """`boxes` has one for each frame, or None where the slice is hidden."""

    name: str
    boxes: tuple[Box | None, ...]


@dataclass(frozen=True)
class FrameInfo:
    """`durations` are in seconds, one for each frame. `plays` is for the file as a whole."""

    durations: tuple[Fraction, ...]
    plays: int
    tags: tuple[Tag, ...]
    hitbox: Slice | None = None
    other_slices: tuple[Slice, ...] = ()
