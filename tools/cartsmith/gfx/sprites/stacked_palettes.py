"""Palettes for sprites whose objects may be stacked, so that a cell can take several."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.cells.cutting import Cell, Sheet
from cartsmith.gfx.diagnose import picture_errors
from cartsmith.gfx.model.color import TRANSPARENT, is_opaque, light_first
from cartsmith.gfx.model.options import TILE_SIDE, Palette
from cartsmith.gfx.palettes import ordering
from cartsmith.gfx.palettes.choosing import given_palettes, shifted

# The commonest sets of colours decide which colours go together.
_SETS_WEIGHED = 64
_MAX_ROUNDS = 4


def stacking_palettes(sheets: Sequence[Sheet]) -> tuple[Palette, ...]:
    """The given palettes, or else as few as hold all the colours."""
    options = sheets[0].options
    picture_errors.check_colors(sheets, stacked=True)
    sets: Counter[frozenset[int]] = Counter()
    for sheet in sheets:
        for number, uses in Counter(sheet.grid).items():
            for part in _color_sets(sheet.cells[number]):
                sets[part] += uses
    colors = sorted(frozenset[int]().union(*sets), key=light_first)

    if options.palettes is not None or options.keep_palette_order:
        given = given_palettes(sheets[0].picture, options)
        moved = None if options.keep_palette_order else shifted(given)
        palettes = min(given, moved or given, key=lambda each: len(_lacking(colors, each)))
        if lacking := _lacking(colors, palettes):
            hint = "slot 0 of each palette is transparent here"
            raise _refusal(sheets, lacking[0], "no given palette has {}", hint)
        return palettes

    room = options.palette_size - 1
    if len(colors) > room * options.max_palettes:
        rarest = min(colors, key=lambda color: sum(n for each, n in sets.items() if color in each))
        cause = (
            f"the sprites have {len(colors)} colours, and {options.max_palettes} palettes hold "
            f"{room * options.max_palettes}; the rarest is {{}}"
        )
        raise _refusal(sheets, rarest, cause, f"use fewer; {picture_errors.QUANTIZE_HINT}")
    groups = _grouped(colors, room, dict(sets.most_common(_SETS_WEIGHED)))
    return tuple(ordering.by_shade([group | {TRANSPARENT} for group in groups], room + 1))


def _color_sets(cell: Cell) -> Iterator[frozenset[int]]:
    """Of the cell and of each 4x4 square, since a layer can lie across cells that have all."""
    half = TILE_SIDE // 2
    runs = [cell.shape[start : start + half] for start in range(0, len(cell.shape), half)]
    sides = runs[::2] + runs[1::2]
    squares = (b"".join(sides[start : start + half]) for start in range(0, len(sides), half))
    for labels in (cell.shape, *squares):
        yield frozenset(filter(is_opaque, (cell.colors[label] for label in set(labels))))


def _lacking(colors: Sequence[int], palettes: Sequence[Palette]) -> list[int]:
    return [color for color in colors if not any(color in each[1:] for each in palettes)]


def _refusal(sheets: Sequence[Sheet], color: int, cause: str, hint: str) -> CartsmithError:
    sheet, place = next((s, place) for s in sheets if (place := s.first_with(color)) is not None)
    return CartsmithError(
        cause.format(sheet.color_as_saved(place, color)),
        file=sheet.picture.file,
        at=sheet.pixel_of(place, color),
        hint=hint,
    )


def _grouped(colors: list[int], room: int, sets: dict[frozenset[int], int]) -> list[frozenset[int]]:
    """Swaps colours between palettes while that lowers the number of layers that cells need."""

    def groups(slots: list[int]) -> list[frozenset[int]]:
        return [frozenset(slots[start : start + room]) for start in range(0, len(slots), room)]

    def layers(slots: list[int]) -> int:
        palettes, total = groups(slots), 0
        for left, uses in sets.items():
            while left:
                left = min((left - palette for palette in palettes), key=len)
                total += uses
        return total

    # A slot that is over repeats a colour, which may save a layer.
    slots = colors + colors[: -len(colors) % room] if len(colors) > room else colors
    fewest = layers(slots)
    for _ in range(_MAX_ROUNDS):
        before = fewest
        for one, other in combinations(range(len(slots)), 2):
            swapped = slots.copy()
            swapped[one], swapped[other] = slots[other], slots[one]
            trials = [swapped]
            for spare, source in ((one, other), (other, one)):
                if slots.count(slots[spare]) > 1:
                    trials.append([*slots[:spare], slots[source], *slots[spare + 1 :]])
            for trial in trials:
                if (count := layers(trial)) < fewest:
                    slots, fewest = trial, count
        if fewest == before:
            break
    return groups(slots)
