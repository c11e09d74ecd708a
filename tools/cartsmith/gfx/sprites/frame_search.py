"""Finds cheap objects for the pixels of a frame that are still bare.

It is a beam search. Each turn adds an object over the first bare pixel, in every way, and keeps the
most promising few of the results.
"""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nsmallest
from random import Random
from typing import NamedTuple

from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.model.sprite_pixels import Canvas, FramePixels, Piece, lowest_bit

# What is weighed against each other. A tile's cost divides evenly among a few frames.
OBJECT_COST, TILE_COST = 60, 60
_BEAM_WIDTH = 2
# The objects on each line are counted in this many bits of one long number.
_COUNT_BITS = 12


class Task(NamedTuple):
    """`kept` are the objects that stay, and `prices` those of the tiles that exist.

    `later` frames will be covered next, and may share a new tile's cost. With a `band`, new objects
    stand in rows, of which one starts on that line.
    """

    frame: FramePixels
    kept: Sequence[Piece]
    prices: Mapping[bytes, int]
    later: Sequence[FramePixels]
    line_limit: int
    band: int | None


class _Choice(NamedTuple):
    """An object that may be added. With no `known` piece, it needs a new tile."""

    cost: int
    at: int
    palette: int
    pixels: int
    known: Piece | None = None


class _State(NamedTuple):
    promise: float
    cost: int
    on_lines: int
    chosen: tuple[_Choice, ...]


def complete(canvas: Canvas, task: Task, chance: Random) -> list[Piece] | None:
    """The whole cover, or None if none was found within the limit on a line."""
    # A count that passes the limit carries into its top bit.
    ones = ((1 << _COUNT_BITS * canvas.lines) - 1) // ((1 << _COUNT_BITS) - 1)
    one_object = ones & (1 << _COUNT_BITS * canvas.object_height) - 1
    too_many = ones << _COUNT_BITS - 1
    on_lines, bare = too_many - ones * (task.line_limit + 1), task.frame.opaque
    for piece in task.kept:
        on_lines += one_object << piece.at // canvas.stride * _COUNT_BITS
        bare &= ~piece.pixels
    if on_lines & too_many:
        return None
    if not bare:
        return list(task.kept)

    known = [
        _Choice(OBJECT_COST + price, piece.at, piece.palette, piece.pixels, piece)
        for tile, price in task.prices.items()
        for piece in task.frame.matches(tile)
        if piece.pixels & bare
    ]
    canvas.spend(len(task.prices) + len(task.kept))
    likeness = [task.frame.likeness(other) for other in task.later]
    most_pixels = min(bare.bit_count(), TILE_SIDE * canvas.object_height)
    pixel_cost = (OBJECT_COST + TILE_COST) / most_pixels * (0.5 + chance.random())
    wanted = bare if chance.getrandbits(1) else -1

    choices: dict[int, list[_Choice]] = {}
    beam, best = {bare: _State(0, 0, on_lines, ())}, None
    while beam:
        grown: dict[int, _State] = {}
        for left, state in beam.items():
            if (first := _first_pixel(canvas, left, task.band)) not in choices:
                choices[first] = [each for each in known if each.pixels >> first & 1]
                choices[first] += _new_objects(canvas, task, first, wanted, likeness)
            canvas.spend(len(choices[first]) + len(known) // 8)
            for choice in choices[first]:
                cost, rest = state.cost + choice.cost, left & ~choice.pixels
                lines = state.on_lines + (one_object << choice.at // canvas.stride * _COUNT_BITS)
                if lines & too_many or (best and cost + OBJECT_COST * bool(rest) > best.cost):
                    continue
                promise = cost + rest.bit_count() * pixel_cost + chance.random()
                if rest not in grown or promise < grown[rest].promise:
                    grown[rest] = _State(promise, cost, lines, (*state.chosen, choice))
        best = grown.pop(0, best)
        beam = dict(nsmallest(_BEAM_WIDTH, grown.items(), key=lambda each: each[1].promise))
    if best is None:
        return None
    added = (c.known or task.frame.piece(c.at, c.palette, c.pixels) for c in best.chosen)
    return [*task.kept, *added]


def _first_pixel(canvas: Canvas, pixels: int, band: int | None) -> int:
    """The topmost; or with bands, the leftmost in the topmost band."""
    if band is None:
        return lowest_bit(pixels)
    line = lowest_bit(pixels) // canvas.stride
    start = (line - (line - band) % canvas.object_height) * canvas.stride
    folded, lines = pixels >> start & (1 << canvas.object_height * canvas.stride) - 1, 1
    while lines < canvas.object_height:
        folded, lines = folded | folded >> lines * canvas.stride, 2 * lines
    return lowest_bit(pixels & canvas.column << start + lowest_bit(folded))


def _new_objects(
    canvas: Canvas, task: Task, pixel: int, wanted: int, likeness: Sequence[Sequence[int]]
) -> Iterator[_Choice]:
    """Each holds all the `wanted` pixels within it, or only those that later frames have too."""
    line = pixel // canvas.stride
    above = 0 if task.band is None else (line - task.band) % canvas.object_height
    last = pixel - above * canvas.stride
    for palette, drawable in enumerate(task.frame.drawable):
        if not drawable >> pixel & 1:
            continue
        canvas.spend(TILE_SIDE * (1 + 2 * len(likeness)))
        for at in range(last - TILE_SIDE + 1, last + 1):
            whole = common = drawable & wanted & canvas.window << at
            sharing_whole = sharing_common = 1
            for shifts in likeness:
                shared = max((each & whole for each in shifts), key=int.bit_count)
                sharing_whole += shared == whole
                is_most = 4 * (shared & common).bit_count() > 3 * whole.bit_count()
                if is_most and shared >> pixel & 1:
                    common, sharing_common = common & shared, sharing_common + 1
            yield _Choice(OBJECT_COST + TILE_COST // sharing_whole, at, palette, whole)
            if common != whole:
                yield _Choice(OBJECT_COST + TILE_COST // sharing_common, at, palette, common)
