"""A sprite's animations and slices as data for <cartsmith/animation.h>.

animation  two bytes a step: how many screen frames it lasts (1 to 255), and the metasprite to show.
           The last step lasts 0, and its second byte is 1 to loop or 0 to stop.
box        x and y from the pivot (signed), width and height: a byte each
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, cycle, islice
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import Array, NamedData, Record
from cartsmith.gfx.model.frame_info import FOREVER, FrameInfo, Slice, Tag
from cartsmith.gfx.model.motion import TICKS_A_SECOND
from cartsmith.gfx.read.slices import first_box
from cartsmith.rom.header import BANK_SIZE

_STEP = Record("cs_animation_t", (("uint8_t", "ticks"), ("uint8_t", "frame")))
_BOX = Record("cs_box_t", (("int8_t", "x"), ("int8_t", "y"), ("uint8_t", "w"), ("uint8_t", "h")))
_HEADER = "<cartsmith/animation.h>"
_BYTE = 255
_MAX_STEPS = BANK_SIZE // 2
_LONGEST_NAME = 40


def add_frame_info(
    data: NamedData, frame_info: FrameInfo, sprites: int, file: Path | str
) -> list[Problem]:
    """`sprites` counts the metasprites: 'frame' may have cut each frame into several."""
    pieces, before = sprites // len(frame_info.durations), len(data.arrays)
    warnings: list[Problem] = []
    with keeping_warnings(lambda: warnings):
        warnings.extend(_add_animations(data, frame_info, pieces, file))
        warnings.extend(_add_slices(data, frame_info, pieces, file))
        warnings.extend(_nested_tags(frame_info.tags, file))
    if len(data.arrays) > before:
        data.includes.append(_HEADER)
    return warnings


def frames_of(tag: Tag) -> Iterator[int]:
    """In the order shown; once round, if it loops. A ping-pong shows a frame once as it turns."""
    one_way = range(tag.first, tag.last + 1)[:: -1 if tag.reverse else 1]
    if not tag.ping_pong or len(one_way) == 1:
        return islice(cycle(one_way), len(one_way) * (tag.plays or 1))
    there_and_back = [*one_way, *one_way[-2:0:-1]]
    length = len(there_and_back) if tag.plays == FOREVER else 1 + tag.plays * (len(one_way) - 1)
    return islice(cycle(there_and_back), length)


def _add_animations(
    data: NamedData, frame_info: FrameInfo, pieces: int, file: Path | str
) -> Iterator[Problem]:
    names, warnings = _c_names(f"{data.name}_anim", "tag", [t.name for t in frame_info.tags], file)
    yield from warnings
    animations = dict(zip(names, frame_info.tags, strict=True))
    if (frames := len(frame_info.durations)) > 1:
        animations = {f"{data.name}_anim": Tag("", 0, frames - 1, frame_info.plays), **animations}
    room = _MAX_STEPS
    for name, tag in animations.items():
        if tag.last * pieces > _BYTE:
            cause = f"{name} is left out, as an animation can name only frames 0 to 255"
            yield Problem.warning(cause, file, hint="split the file")
            continue
        steps, due, elapsed = list[tuple[int, int]](), Fraction(0), 0
        for frame in frames_of(tag):
            # Rounding each frame's end, and not its length, keeps the errors from adding up.
            due += frame_info.durations[frame] * TICKS_A_SECOND
            ticks = max(round(due) - elapsed, 1)
            elapsed += ticks
            steps += [(min(left, _BYTE), frame * pieces) for left in range(ticks, 0, -_BYTE)]
            if len(steps) >= room:
                cause = (
                    f"with {name}, its animations take more than the {BANK_SIZE:,} bytes of a bank"
                )
                raise CartsmithError(cause, file=file, hint="repeat it fewer times, or for ever")
        if elapsed > due + 1:
            cause = f"{name} takes {elapsed} screen frames, and should take {round(due)}"
            yield Problem.warning(
                cause, file, hint="the screen cannot show a frame for less than 17 ms"
            )
        steps.append((0, int(tag.plays == FOREVER)))
        room -= len(steps)
        data.arrays.append(Array(_STEP, name, steps))


def _nested_tags(tags: Sequence[Tag], file: Path | str) -> Iterator[Problem]:
    """Aseprite can play a tag within a tag in its own way."""
    for inner in tags:
        if inner.reverse or inner.ping_pong or inner.plays > 1:
            around = (t for t in tags if t.first <= inner.first and inner.last <= t.last)
            size = inner.last - inner.first
            if outer := next((t for t in around if t.last - t.first > size), None):
                cause = f"tag {outer.name!r} plays {inner.name!r} only once, forward"
                yield Problem.warning(cause, file, hint="play the inner tags one after another")


def _add_slices(
    data: NamedData, frame_info: FrameInfo, pieces: int, file: Path | str
) -> Iterator[Problem]:
    others = frame_info.other_slices
    names, warnings = _c_names(f"{data.name}_slice", "slice", [s.name for s in others], file)
    yield from warnings
    tables: dict[str, Slice] = dict(zip(names, others, strict=True))
    x, y, width, height = (int(data.macros[f"{data.name}_PIVOT_{each}"]) for each in "XYWH")
    if hitbox := frame_info.hitbox:
        box = first_box(hitbox)
        data.define(HITBOX_X=box.x - x, HITBOX_Y=box.y - y, HITBOX_W=width, HITBOX_H=height)
        if len({each and each[:4] for each in hitbox.boxes}) > 1:
            tables[f"{data.name}_hitboxes"] = hitbox
    for name, (typed, boxes) in tables.items():
        rows = [(b.x - x, b.y - y, b.width, b.height) if b else (0, 0, 0, 0) for b in boxes]
        if all(min(row) >= -128 and max(row[:2]) < 128 and max(row) <= _BYTE for row in rows):
            data.arrays.append(Array(_BOX, name, [row for row in rows for _ in range(pieces)]))
        else:
            cause = f"{name} is left out, as slice {typed!r} does not fit in bytes"
            yield Problem.warning(cause, file, hint="keep it within 127 pixels of the pivot")


def _c_names(
    prefix: str, noun: str, typed: Sequence[str], file: Path | str
) -> tuple[list[str], list[Problem]]:
    """PREFIX_NAME for each. There is a warning where the artist could not guess the name."""
    plain = [_plain(name) for name in typed]
    names: dict[str, None] = {}
    warnings = []
    for place, (text, wanted) in enumerate(zip(typed, plain, strict=True), 1):
        name = wanted
        if not name or name in names:
            stem = f"{wanted}_" if wanted else ""
            numbered = (f"{stem}{number}" for number in count(2 if wanted else place))
            name = next(each for each in numbered if each not in names and each not in plain)
            why = "another has its name" if wanted else "C cannot spell its name"
            cause = f"{noun} {text!r} is {prefix}_{name}, since {why}"
            warnings.append(Problem.warning(cause, file, hint=f"rename the {noun}"))
        names[name] = None
    return [f"{prefix}_{name}" for name in names], warnings


def _plain(name: str) -> str:
    unaccented = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.sub(r"[^A-Za-z0-9_]+", "_", "".join(unaccented)).strip("_")[:_LONGEST_NAME]
