"""The lossy choices of `quantize`, each a k-means from a start that involves no chance.

Arrays are indexed by cell, pixel, then channel or slot; `colors` by palette, slot, channel.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from cartsmith.gfx.model.color import LUMA_WEIGHTS
from cartsmith.gfx.model.options import TILE_SIDE

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Numbers = NDArray[np.intp]

# The level of every channel of a slot that has no colour: too far for any pixel to choose.
NOWHERE = 2000.0
_FORBIDDEN = np.float32(1e8)
_TRAINING_CELLS = 1024
_CHUNK_CELLS = 1024
_ROUNDS = 12
_SEED_CELLS = 48
_SEED_ROUNDS = 4
# How much a dither's grain counts against the error that it removes.
_GRAIN_COST = 0.12
_LUMA = np.array(LUMA_WEIGHTS, np.float32) / sum(LUMA_WEIGHTS)
_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


@dataclass(frozen=True)
class Fit:
    """Slots below `first` are transparent. For a DMG, a pixel's shade decides its slot."""

    size: int
    first: int
    dmg: bool
    dither: bool


def _chunks(count: int) -> Iterator[slice]:
    return (slice(start, start + _CHUNK_CELLS) for start in range(0, count, _CHUNK_CELLS))


def _sample(count: int, most: int) -> Numbers:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def _thresholds(pixels: int) -> Floats:
    return np.tile(_BAYER, (pixels // TILE_SIDE // 4, 2)).reshape(-1).astype(np.float32)


def _penalties(rgb: Floats, visible: Flags, fit: Fit) -> Floats:
    """What it costs each pixel to take each slot, whatever the slot's colour."""
    slots = np.arange(fit.size)
    wrong = np.where(visible[..., None], slots < fit.first, slots > 0).astype(np.float32)
    if fit.dmg:
        rounding = _thresholds(rgb.shape[1]) if fit.dither else 0.5
        shade = np.floor((1 - rgb @ _LUMA / 255) * (fit.size - 1) + rounding)
        shade = shade.clip(fit.first, fit.size - 1)
        wrong += visible[..., None] * np.abs(slots - shade[..., None]) / 100
    return (wrong - _least(wrong)[..., None]) * _FORBIDDEN


def _errors(rgb: Floats, visible: Flags, colors: Floats) -> Floats:
    """Squared distances to one palette's colours, or to each cell's own palette's."""
    squares = (rgb**2).sum(-1)[..., None] + (colors**2).sum(-1)[..., None, :]
    errors: Floats = (squares - 2 * rgb @ colors.swapaxes(-1, -2)) * visible[..., None]
    return errors


def _least(costs: Floats) -> Floats:
    """As costs.min(-1), which is several times slower over so short an axis."""
    least: Floats = reduce(np.minimum, np.moveaxis(costs, -1, 0))
    return least


def _cell_errors(rgb: Floats, visible: Flags, penalties: Floats, colors: Floats) -> Floats:
    """By palette and cell."""
    return np.stack([_least(_errors(rgb, visible, own) + penalties).sum(-1) for own in colors])


def _refit(rgb: Floats, visible: Flags, penalties: Floats, colors: Floats, fit: Fit) -> Floats:
    """Moves each of a palette's colours to the mean of the pixels that take it."""
    costs = _errors(rgb, visible, colors) + penalties
    slots, pixels = costs.argmin(-1)[visible], rgb[visible]
    colors = colors.copy()
    for slot in range(fit.first, fit.size):
        if (slots == slot).any():
            colors[slot] = pixels[slots == slot].mean(0)
        elif len(pixels) and not fit.dmg:
            colors[slot] = pixels[_least(costs)[visible].argmax()]
    return colors


def _seed(rgb: Floats, visible: Flags, penalties: Floats, fit: Fit) -> Floats:
    """A palette for these cells alone, from their most distant colours."""
    colors = np.linspace([255] * 3, [0] * 3, fit.size, dtype=np.float32)
    if visible.any() and not fit.dmg:
        pixels = rgb[visible]
        distances = ((pixels - pixels.mean(0)) ** 2).sum(-1)
        for slot in range(fit.first, fit.size):
            colors[slot] = pixels[distances.argmax()]
            to_new = ((pixels - colors[slot]) ** 2).sum(-1)
            distances = to_new if slot == fit.first else np.minimum(distances, to_new)
    for _ in range(_SEED_ROUNDS):
        colors = _refit(rgb, visible, penalties, colors, fit)
    return colors


def train_palettes(pixels: Bytes, visible: Flags, count: int, fit: Fit) -> Floats:
    """Each new palette starts as the one, among some cells' own, that helps the most."""
    chosen = _sample(len(pixels), _TRAINING_CELLS)
    rgb, visible = pixels[chosen].astype(np.float32), visible[chosen]
    penalties = _penalties(rgb, visible, fit)
    singles = _sample(len(rgb), max(_SEED_CELLS, count))[:, None]
    seeds = np.stack([_seed(rgb[cell], visible[cell], penalties[cell], fit) for cell in singles])
    seed_errors = _cell_errors(rgb, visible, penalties, seeds)
    colors = _seed(rgb, visible, penalties, fit)[None]
    errors = _cell_errors(rgb, visible, penalties, colors)
    for step in range(count - 1 + _ROUNDS):
        if step < count - 1:
            best = np.minimum(seed_errors, errors.min(0)).sum(-1).argmin(keepdims=True)
            colors = np.concatenate([colors, seeds[best]])
            errors = np.concatenate([errors, seed_errors[best]])
        homes = errors.argmin(0)
        for number in np.unique(homes):
            own = homes == number
            colors[number] = _refit(rgb[own], visible[own], penalties[own], colors[number], fit)
        errors = _cell_errors(rgb, visible, penalties, colors)
    if not fit.dmg:
        for palette in colors[:, fit.first :]:
            palette[:] = palette[np.argsort(-(palette @ _LUMA), kind="stable")]
    return colors


def draw(pixels: Bytes, visible: Flags, colors: Floats, fit: Fit) -> tuple[Numbers, Bytes]:
    """Each cell's palette and each pixel's slot."""
    homes = np.zeros(len(pixels), np.intp)
    slots = np.zeros(visible.shape, np.uint8)
    for part in _chunks(len(pixels)):
        rgb, shown = pixels[part].astype(np.float32), visible[part]
        penalties = _penalties(rgb, shown, fit)
        homes[part] = _cell_errors(rgb, shown, penalties, colors).argmin(0)
        own = colors[homes[part]]
        slots[part] = (_errors(rgb, shown, own) + penalties).argmin(-1)
        if fit.dither and not fit.dmg:
            slots[part] = np.where(shown, _dither(rgb, own, slots[part], fit), 0)
    return homes, slots


def _dither(rgb: Floats, colors: Floats, slots: Bytes, fit: Fit) -> Bytes:
    """Ordered, not diffused: flat areas keep repeating tiles, and one edit changes one pixel."""
    best = np.full(slots.shape, np.inf)
    for light in range(fit.first, fit.size):
        for dark in range(light + 1, fit.size):
            start, end = colors[:, None, light], colors[:, None, dark]
            span = ((end - start) ** 2).sum(-1)
            share = (((rgb - start) * (end - start)).sum(-1) / np.maximum(span, 1)).clip(0, 1)
            share = np.where(start[..., 0] >= NOWHERE, 1, share * (end[..., 0] < NOWHERE))
            miss = ((rgb - start - share[..., None] * (end - start)) ** 2).sum(-1)
            cost = miss + _GRAIN_COST * share * (1 - share) * span
            mixed = np.where(share > _thresholds(slots.shape[1]), dark, light)
            slots, best = (
                np.where(cost < best, mixed, slots).astype(np.uint8),
                np.minimum(cost, best),
            )
    return slots


def merge_tiles(
    pixels: Bytes, visible: Flags, colors: Floats, homes: Numbers, budget: int, fit: Fit
) -> Bytes:
    """Each pixel's slot, such that there are `budget` tiles at most. Cells keep their palettes."""

    def costs_of(cells: Numbers | slice) -> Floats:
        rgb, shown = pixels[cells].astype(np.float32), visible[cells]
        costs = _errors(rgb, shown, colors[homes[cells]]) + _penalties(rgb, shown, fit)
        extra: Floats = costs - _least(costs)[..., None]
        return extra

    def table(costs: Floats, tiles: Numbers) -> Floats:
        """By cell and tile."""
        marks = np.eye(fit.size, dtype=np.float32)[tiles].reshape(len(tiles), -1)
        return costs.reshape(len(costs), -1) @ marks.T

    costs = costs_of(_sample(len(pixels), 4 * _TRAINING_CELLS))
    tiles = np.zeros((budget, visible.shape[1]), np.intp)
    errors = np.full(len(costs), np.inf)
    for number in range(budget):
        tiles[number] = costs[errors.argmax()].argmin(-1)
        errors = np.minimum(errors, table(costs, tiles[number : number + 1])[:, 0])
    for _ in range(_ROUNDS // 2):
        nearest = table(costs, tiles).argmin(-1)
        for number in np.unique(nearest):
            tiles[number] = costs[nearest == number].sum(0).argmin(-1)
    nearest = np.concatenate([table(costs_of(p), tiles).argmin(-1) for p in _chunks(len(pixels))])
    return np.take(tiles.astype(np.uint8), nearest, axis=0)


def rehome(pixels: Bytes, visible: Flags, colors: Floats, slots: Bytes) -> Numbers:
    """The palette in which each cell's tile is nearest to it."""
    homes = np.zeros(len(pixels), np.intp)
    for part in _chunks(len(pixels)):
        misses = (((own[slots[part]] - pixels[part]) ** 2).sum(-1) for own in colors)
        homes[part] = np.argmin([(miss * visible[part]).sum(-1) for miss in misses], 0)
    return homes
