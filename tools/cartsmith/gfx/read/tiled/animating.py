"""Draws each 8x8 square that an animated tile touches, with all its layers, at each moment."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from PIL import Image

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.model.motion import STAND_STILL, TICKS_A_SECOND, Motion, Timing
from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.read.tiled.level import Level
from cartsmith.gfx.read.tiled.stamps import Stamp, Stroke

MAX_STEPS = 1024
_MAX_DRAWN_SQUARES = 1 << 17
_LONGEST_STEP = 255

# A stamp, and its top left as seen from a square's.
_Layer = tuple[Stamp, int, int]
# Each frame's milliseconds.
_Durations = tuple[int, ...]


def motions_of(level: Level, strokes: Sequence[Stroke]) -> dict[int, Motion]:
    """By square. `strokes` are all that were drawn, in their order."""
    stacks: dict[int, list[_Layer]] = {
        square: [] for each in strokes if each.stamp.frames for square, _ in _touched(level, each)
    }
    for stroke in strokes if stacks else ():
        for square, layer in _touched(level, stroke):
            if square in stacks:
                if _hides_all(*layer):
                    stacks[square].clear()
                stacks[square].append(layer)
    animator, motions = _Animator(level), {}
    for square, stack in stacks.items():
        if any(stamp.frames for stamp, _, _ in stack):
            motions[square] = animator.motion(stack, square)
    return motions


def _touched(level: Level, stroke: Stroke) -> Iterator[tuple[int, _Layer]]:
    stamp, (columns, rows) = stroke.stamp, (side // TILE_SIDE for side in level.size)
    width, height = stamp.image.size
    # Frames may differ in size, and all have the same bottom left.
    right = stroke.left + max([width, *(each.image.width for each in stamp.frames)])
    top = stroke.top + height - max([height, *(each.image.height for each in stamp.frames)])
    for y in range(max(top // TILE_SIDE, 0), min(-(-(stroke.top + height) // TILE_SIDE), rows)):
        for x in range(max(stroke.left // TILE_SIDE, 0), min(-(-right // TILE_SIDE), columns)):
            yield y * columns + x, (stamp, stroke.left - x * TILE_SIDE, stroke.top - y * TILE_SIDE)


def _hides_all(stamp: Stamp, left: int, top: int) -> bool:
    width, height = size = stamp.image.size
    is_solid = all(each.is_opaque and each.image.size == size for each in (stamp, *stamp.frames))
    return is_solid and max(left, top) <= 0 and min(left + width, top + height) >= TILE_SIDE


class _Animator:
    def __init__(self, level: Level) -> None:
        self._level, self._room = level, _MAX_DRAWN_SQUARES
        self._motions: dict[tuple[tuple[int, int, int], ...], Motion] = {}

    def motion(self, stack: Sequence[_Layer], square: int) -> Motion:
        look = tuple((stamp.number, left, top) for stamp, left, top in stack)
        if look not in self._motions:
            self._motions[look] = self._drawn(stack, square)
        return self._motions[look]

    def _drawn(self, stack: Sequence[_Layer], square: int) -> Motion:
        tracks = [
            tuple(ms for _, ms in stamp.tile.animation) if stamp.tile and stamp.frames else (0,)
            for stamp, _, _ in stack
        ]
        if not (played := _played_together(tracks)):
            cause = f"the animations here take more than {MAX_STEPS:,} steps to repeat"
            hint = f"give animations that overlap the same length; {STAND_STILL}"
            raise self._error(cause, square, hint)
        timing, shown = played
        self._room -= len(shown) * len(stack)
        if self._room < 0:
            cause = f"with this, its animations draw more than {_MAX_DRAWN_SQUARES:,} squares"
            raise self._error(cause, square, f"animate fewer tiles; {STAND_STILL}")
        size = TILE_SIDE, TILE_SIDE * len(shown)
        motion = Motion(Image.new("RGBA", size), Image.new("P", size), timing)
        for step, frames in enumerate(shown):
            image, indices = self._level.canvas((TILE_SIDE, TILE_SIDE))
            for (stamp, left, top), number in zip(stack, frames, strict=True):
                frame = stamp.frames[number] if stamp.frames else stamp
                _part(frame, left, top + frame.corner[1] - stamp.corner[1]).draw(
                    image, indices, 0, 0
                )
            motion.image.paste(image, (0, step * TILE_SIDE))
            motion.indices.paste(indices, (0, step * TILE_SIDE))
        return motion

    def _error(self, cause: str, square: int, hint: str) -> CartsmithError:
        row, column = divmod(square, self._level.size[0] // TILE_SIDE)
        at = column * TILE_SIDE, row * TILE_SIDE
        return CartsmithError(cause, file=self._level.root.file, at=at, hint=hint)


def _part(stamp: Stamp, left: int, top: int) -> Stamp:
    """What lies in the square. A stamp may be as large as the map."""
    box = -left, -top, TILE_SIDE - left, TILE_SIDE - top
    indices = stamp.indices and stamp.indices.crop(box)
    return stamp._replace(image=stamp.image.crop(box), indices=indices, is_opaque=False)


def _in_ticks(durations: _Durations) -> list[int]:
    """Rounding each frame's end, and not its length, keeps animations of one length together."""
    ticks, due, elapsed = [], Fraction(), 0
    for ms in durations:
        due += ms * TICKS_A_SECOND / 1000
        ticks.append(max(round(due) - elapsed, 1) if ms else 0)
        elapsed += ticks[-1]
    return ticks


def _played_together(
    animations: Sequence[_Durations],
) -> tuple[Timing, list[tuple[int, ...]]] | None:
    """The steps until all repeat, and each animation's frame in each step. None if too many.

    As in Tiled, an animation stops for good at a frame that lasts 0.
    """
    tracks = list(map(_in_ticks, animations))
    # For each track, its frame and the ticks that are left of it.
    state = tuple((0, track[0]) for track in tracks)
    steps: dict[tuple[tuple[int, int], ...], int] = {}
    while state not in steps:
        if len(steps) == MAX_STEPS:
            return None
        steps[state] = ticks = min([_LONGEST_STEP, *(left for _, left in state if left)])
        state = tuple(
            ((later := (frame + 1) % len(track)), track[later])
            if left == ticks
            else (frame, max(left - ticks, 0))
            for (frame, left), track in zip(state, tracks, strict=True)
        )
    timing = Timing(tuple(steps.values()), list(steps).index(state))
    return timing, [tuple(frame for frame, _ in each) for each in steps]
