"""A picture as its file gives it, before anything is converted."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from PIL import Image

from cartsmith.base.errors import Problem
from cartsmith.gfx.options import Options


@dataclass(frozen=True)
class Picture:
    """`image` is RGBA. An indexed file also keeps its `indices` and its `entries`' colours."""

    file: Path | str
    image: Image.Image
    indices: Image.Image | None = None
    entries: tuple[int, ...] = ()
    # What the file itself says about its sprites. An option overrules it.
    frame: tuple[int, int] | None = field(default=None, kw_only=True)
    pivot: tuple[int, int] | None = field(default=None, kw_only=True)
    hitbox: tuple[int, int] | None = field(default=None, kw_only=True)
    warnings: tuple[Problem, ...] = field(default=(), kw_only=True)
    # The files that were read besides `file`.
    read: tuple[Path, ...] = field(default=(), kw_only=True)


def options_for(picture: Picture, options: Options) -> Options:
    if options.kind != "sprites":
        return options
    return replace(
        options,
        frame=options.frame or picture.frame,
        pivot=options.pivot or picture.pivot,
        hitbox=options.hitbox or picture.hitbox,
    )
