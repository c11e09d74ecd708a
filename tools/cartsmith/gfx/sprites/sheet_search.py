"""Lays out all the frames of a sheet, so that they share tiles.

Again and again it takes some neighbouring objects out of a few frames and covers their pixels
afresh. The work is counted in steps and the chances are seeded, so every machine gives one result.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

from cartsmith.gfx.model.sprite_pixels import Canvas, FramePixels, Piece
from cartsmith.gfx.sprites.frame_search import OBJECT_COST, TILE_COST, Task, complete

# A step takes one or two microseconds.
MAX_STEPS = 4_000_000
# It ends sooner once this many tries for each object have gained nothing.
_PATIENCE = 25
_MOST_FRAMES_AT_ONCE = 10
_MOST_OBJECTS_AT_ONCE = 8
# For one object more on a frame's fullest line.
_LINE_COST = 2 * TILE_COST
# A layout may get this much worse than the best so far, to lead to a better one.
_SLACK = TILE_COST

Cover = list[Piece]


def lay_out(
    canvas: Canvas, frames: Sequence[FramePixels], grid: Sequence[Cover] | None
) -> list[Cover]:
    """The fewest objects on the sheet's fullest line come first, then the fewest objects and tiles.

    If the frames fit a `grid`, the result is no worse than that in any of the three.
    """
    if not frames:
        return []
    banded = [_best_bands(canvas, frame) for frame in frames]
    sheet = _Sheet(canvas, frames, grid or banded, capped=grid is not None)
    sheet.offer(dict(enumerate(banded)))
    deadline, idle = canvas.steps + MAX_STEPS, 0
    while canvas.steps < deadline and idle < _PATIENCE * sheet.objects:
        before = sheet.best_score
        sheet.offer(sheet.some_new_covers())
        idle = idle + 1 if sheet.best_score == before else 0
    return sheet.best


def _best_bands(canvas: Canvas, frame: FramePixels) -> Cover:
    overhangs = range(canvas.object_height if canvas.steps < MAX_STEPS else 1)
    covers = map(frame.in_bands, overhangs)
    return min(covers, key=lambda cover: (canvas.most_on_a_line(cover), len(cover)))


class _Sheet:
    """Frames are known by their numbers."""

    def __init__(
        self,
        canvas: Canvas,
        frames: Sequence[FramePixels],
        covers: Sequence[Cover],
        *,
        capped: bool,
    ) -> None:
        self._canvas, self._frames, self._covers = canvas, frames, list(covers)
        self._uses = Counter(piece.tile for cover in covers for piece in cover)
        self.objects = self._uses.total()
        self._on_a_line = list(map(canvas.most_on_a_line, covers))
        self._line_caps = self._on_a_line.copy()
        self._line_floors = [frame.fewest_on_a_line() for frame in frames]
        self._caps = (self.objects, len(self._uses)) if capped else None
        self._chance = Random(0)
        self.best, self.best_score = list(covers), self._score()

    def _score(self) -> tuple[int, int]:
        cost = OBJECT_COST * self.objects + TILE_COST * len(self._uses)
        return max(self._on_a_line), cost + _LINE_COST * sum(self._on_a_line)

    def offer(self, covers: Mapping[int, Cover]) -> None:
        """Takes these covers, unless they make the sheet much worse."""
        before, old = self._score(), self._swap(covers)
        self._canvas.spend(len(self._covers) // 8 + sum(map(len, covers.values())))
        score = self._score()
        objects, tiles = self._caps or (self.objects, len(self._uses))
        within_caps = self.objects <= objects and len(self._uses) <= tiles
        too_full = any(self._on_a_line[n] > self._line_caps[n] for n in covers)
        slack = _SLACK * (self._below(8) == 0)
        bearable = score <= before or score <= (self.best_score[0], self.best_score[1] + slack)
        if too_full or not bearable or not within_caps:
            self._swap(old)
        elif score < self.best_score:
            self.best, self.best_score = self._covers.copy(), score

    def _swap(self, covers: Mapping[int, Cover]) -> dict[int, Cover]:
        old = {number: self._covers[number] for number in covers}
        for number, cover in covers.items():
            self._uses.update(piece.tile for piece in cover)
            for piece in old[number]:
                self._uses[piece.tile] -= 1
                if not self._uses[piece.tile]:
                    del self._uses[piece.tile]
            self.objects += len(cover) - len(old[number])
            self._covers[number] = cover
            self._on_a_line[number] = self._canvas.most_on_a_line(cover)
        return old

    def some_new_covers(self) -> dict[int, Cover]:
        canvas, chance = self._canvas, self._chance
        first = self._below(len(self._frames))
        centre = self._covers[first][self._below(len(self._covers[first]))]
        kept, taken = self._take_out(first, centre)
        # A tile that no other object uses must be paid for again.
        prices = {tile: TILE_COST * (taken[tile] == uses) for tile, uses in self._uses.items()}
        for tile in taken:
            prices[tile] //= min(taken[tile], 1 + self._below(2))
        if chance.getrandbits(1):
            del prices[centre.tile]
        bands = None, centre.at // canvas.stride, self._below(canvas.object_height)
        band = bands[self._below(len(bands))]
        tighter, freely = chance.getrandbits(1), chance.getrandbits(1)

        covers, waiting = {}, sorted(kept, key=lambda _: chance.random())
        while waiting:
            number = waiting.pop()
            later = [self._frames[n] for n in waiting]
            limit = min(self._line_caps[number], self.best_score[0])
            task = Task(self._frames[number], kept[number], prices, later, limit, band)
            cover, lower = None, self._on_a_line[number] - 1
            if tighter and lower >= self._line_floors[number]:
                cover = complete(canvas, task._replace(line_limit=lower), chance)
            covers[number] = cover or complete(canvas, task, chance) or self._covers[number]
            prices |= {piece.tile: 0 for piece in covers[number]}
            # The other frames may have moved, and the tiles just chosen will lead them.
            band = None if freely else band
        return covers

    def _take_out(self, first: int, centre: Piece) -> tuple[dict[int, Cover], Counter[bytes]]:
        """Some frames, without their objects near `centre`; and the tiles of those objects."""
        canvas, count = self._canvas, len(self._frames)
        numbers = [first]
        if (choice := self._below(4)) >= 2:
            numbers += [n for n, c in enumerate(self._covers) if centre.tile in (p.tile for p in c)]
            canvas.spend(self.objects // 8)
        if choice % 2:
            numbers += [self._below(count) for _ in range(1 + self._below(min(count, 6)))]

        x, y = canvas.point(centre.at)
        # Objects on the same lines hinder each other most, so at times they count as the nearest.
        steepness, how_many = (1, 8)[self._below(2)], 1 + self._below(_MOST_OBJECTS_AT_ONCE)

        def distance(piece: Piece) -> int:
            across, down = canvas.point(piece.at)
            return (piece.tile != centre.tile) * (1 + abs(across - x) + steepness * abs(down - y))

        kept, taken = {}, Counter[bytes]()
        for number in list(dict.fromkeys(numbers))[:_MOST_FRAMES_AT_ONCE]:
            nearest_first = sorted(self._covers[number], key=distance)
            taken.update(piece.tile for piece in nearest_first[:how_many])
            kept[number] = nearest_first[how_many:]
        return kept, taken

    def _below(self, count: int) -> int:
        # Of Random's methods, only the plainest are the same in every version of Python.
        return int(self._chance.random() * count)
