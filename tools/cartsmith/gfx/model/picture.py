"""A picture as its file gives it, before anything is converted."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.model.options import Options

if TYPE_CHECKING:
    from cartsmith.gfx.model.frame_info import FrameInfo
    from cartsmith.gfx.model.motion import Motion


@dataclass(frozen=True)
class Picture:
    """`image` is RGBA. An indexed file also keeps its `indices` and its `entries`' colours."""

    file: Path | str
    image: Image.Image
    indices: Image.Image | None = None
    entries: tuple[int, ...] = ()
    # As `entries`, but a transparent one has the colour that the file gives it.
    entry_colors: tuple[int, ...] = field(default=(), kw_only=True)
    # What the file itself says about its sprites. An option overrules it.
    frame: tuple[int, int] | None = field(default=None, kw_only=True)
    pivot: tuple[int, int] | None = field(default=None, kw_only=True)
    hitbox: tuple[int, int] | None = field(default=None, kw_only=True)
    # A font's characters, where the layout of its sheet tells them.
    characters: str | None = field(default=None, kw_only=True)
    # Set if `image` holds the file's frames, one below another.
    frame_info: "FrameInfo | None" = field(default=None, kw_only=True)
    warnings: tuple[Problem, ...] = field(default=(), kw_only=True)
    # The files that were read besides `file`.
    read: tuple[Path, ...] = field(default=(), kw_only=True)
    # One for each 8x8 square of a map. Squares whose marks differ never share a tile.
    marks: Sequence[Hashable] = field(default=(), kw_only=True)
    # Whether that holds for the squares of all such pictures that share their tiles.
    shares_marks: bool = field(default=False, kw_only=True)
    # For each square of a map that is animated, by its number.
    motions: "Mapping[int, Motion]" = field(default_factory=dict, kw_only=True)

    def named_place(self, at: tuple[int, int]) -> str:
        """A pixel, for the text of a problem."""
        count = len(self.frame_info.durations) if self.frame_info else 1
        number, y = divmod(at[1], self.image.height // count)
        return f"({at[0]}, {y})" + (f" of frame {number + 1}" if count > 1 else "")

    def in_frames(self, problems: Iterable[Problem]) -> tuple[Problem, ...]:
        """Gives each place as the artist's editor shows it: in a frame, counted from 1."""
        count = len(self.frame_info.durations) if self.frame_info else 1
        placed = []
        for problem in problems:
            if count > 1 and problem.at and problem.file == self.file:
                number, y = divmod(problem.at[1], self.image.height // count)
                cause = f"in frame {number + 1}, {problem.cause}"
                placed.append(replace(problem, cause=cause, at=(problem.at[0], y)))
            else:
                placed.append(problem)
        return tuple(placed)


@contextmanager
def placing_in_frames(pictures: Iterable[Picture]) -> Iterator[None]:
    """Applies `in_frames` to an error."""
    try:
        yield
    except CartsmithError as error:
        for picture in {picture.file: picture for picture in pictures}.values():
            error.problems = picture.in_frames(error.problems)
        raise


def options_for(picture: Picture, options: Options) -> Options:
    if picture.characters:
        return replace(options, characters=picture.characters)
    if options.kind != "sprites":
        return options
    return replace(
        options,
        frame=options.frame or picture.frame,
        pivot=options.pivot or picture.pivot,
        hitbox=options.hitbox or picture.hitbox,
    )
