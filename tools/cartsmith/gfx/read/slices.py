"""Finds a sprite's pivot and hit box among its file's slices."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from cartsmith.base.errors import Problem
from cartsmith.gfx.model.frame_info import FOREVER, Box, FrameInfo, Slice
from cartsmith.gfx.model.picture import Picture


def with_slices(picture: Picture, slices: Sequence[Slice], frame: tuple[int, int]) -> Picture:
    count = len(picture.frame_info.durations) if picture.frame_info else 1
    canvas = picture.image.width, picture.image.height // count
    slices = [
        Slice(name, tuple(box and _in_sprite(box, frame, canvas) for box in boxes[:count]))
        for name, boxes in slices
        if any(boxes[:count])
    ]
    pivot = _named(slices, "pivot")
    others = [each for each in slices if each is not pivot]
    hitbox = _named(others, "hitbox") or (others[0] if len(others) == 1 else None)
    others = [each for each in others if each is not hitbox]

    if hitbox:
        box = first_box(hitbox)
        picture = replace(picture, hitbox=(box.width, box.height))
    pointed = (each for each in (hitbox, *others) if each and first_box(each).pivot)
    if pivot := pivot or next(pointed, None):
        picture = _with_pivot(picture, pivot)
    frame_info = picture.frame_info or FrameInfo((Fraction(0),), FOREVER, ())
    return replace(
        picture, frame_info=replace(frame_info, hitbox=hitbox, other_slices=tuple(others))
    )


def first_box(shown: Slice) -> Box:
    return next(box for box in shown.boxes if box)


def _named(slices: Sequence[Slice], name: str) -> Slice | None:
    return next((s for s in slices if re.sub(r"[\s_-]", "", s.name.lower()) == name), None)


def _in_sprite(box: Box, frame: tuple[int, int], canvas: tuple[int, int]) -> Box:
    """Where the canvas is cut into several sprites, a box counts from the one that it starts in."""
    x, y = (
        start % side if 0 <= start < whole else start
        for start, side, whole in zip((box.x, box.y), frame, canvas, strict=True)
    )
    return box._replace(x=x, y=y)


def _with_pivot(picture: Picture, source: Slice) -> Picture:
    points = [_point(box) for box in source.boxes if box]
    if len(set(points)) == 1:
        return replace(picture, pivot=points[0])
    warning = Problem.warning(
        f"the pivot of slice {source.name!r} moves, but a sprite has one pivot",
        picture.file,
        hint=f"its first place, {points[0]}, is used: move the drawing and not the pivot",
    )
    return replace(picture, pivot=points[0], warnings=(*picture.warnings, warning))


def _point(box: Box) -> tuple[int, int]:
    across, down = box.pivot or (box.width // 2, box.height // 2)
    return box.x + across, box.y + down
