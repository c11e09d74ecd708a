"""A file that can hold several frames, as its reader gives it, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from cartsmith.gfx.model.frame_info import FOREVER, Slice, Tag
from cartsmith.gfx.model.picture import Picture


class Frame(NamedTuple):
    picture: Picture
    seconds: Fraction


@dataclass(frozen=True)
class Clip:
    """`still` is what the file shows where it cannot move. `frames` draws each when it is asked."""

    still: Picture
    count: int
    frames: Iterator[Frame]
    plays: int = FOREVER
    tags: tuple[Tag, ...] = ()
    slices: tuple[Slice, ...] = ()
    # Most programs show an animated PNG as its still picture, so its owner may mean only that.
    passes_for_still: bool = False
