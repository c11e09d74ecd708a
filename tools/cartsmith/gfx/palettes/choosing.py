"""Gives every cell a palette, and each of its colours a slot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.gfx.cells.cutting import HALF_TRANSPARENT, Cell, Sheet, cut
from cartsmith.gfx.diagnose import picture_errors
from cartsmith.gfx.diagnose.picture_warnings import stray_transparency
from cartsmith.gfx.model.color import EMPTY, TRANSPARENT, darkness, is_opaque, light_first
from cartsmith.gfx.model.options import Options, Palette
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.model.tiles import allowed_flips
from cartsmith.gfx.packing import PROVING_STEPS, Packing, pack
from cartsmith.gfx.palettes import ordering, sharing

Seat = tuple[int, tuple[int, ...]]
_CLEAR = frozenset([TRANSPARENT])


@dataclass(frozen=True)
class Coloring:
    """`seats` has, for the cells of each sheet in turn, a palette's number and slots in it."""

    palettes: tuple[Palette, ...]
    seats: list[Seat]
    warnings: tuple[Problem, ...] = ()


def choose_palettes(sheets: Sequence[Sheet], tile_sets: Sequence[int]) -> Coloring:
    """`tile_sets` numbers each sheet's tile set. The first sheet's options rule the palettes."""
    options = sheets[0].options
    cells = [cell for sheet in sheets for cell in sheet.cells]
    cell_sets = [frozenset(cell.colors) for cell in cells]
    sets = list(dict.fromkeys(cell_sets))
    room = options.palette_size - (options.kind == "sprites")
    # In a background's given palette, transparent shares slot 0 with the colour that is there.
    shares = _CLEAR if options.is_background and options.has_fixed_palettes else frozenset()
    if any(len(colors - shares) > room or HALF_TRANSPARENT in colors for colors in sets):
        picture_errors.check_colors(sheets)
    if options.has_fixed_palettes:
        return _fixed(sheets, cells)

    groups, warnings = _pack(sheets, sets)
    palettes, free_order = _order(sheets, groups)
    fitting: dict[frozenset[int], list[int]] = {colors: [] for colors in sets}
    for number, group in enumerate(groups):
        for colors in filter(group.issuperset, sets):
            fitting[colors].append(number)
    if options.dmg:
        fitting = {colors: [_truest(colors, palettes, fit)] for colors, fit in fitting.items()}
    choices = [fitting[colors] for colors in cell_sets]
    homes = [fit[0] for fit in choices]
    # Input tiles were drawn in the usual order of slots, so that order must stay.
    may_match = len(palettes) > 1 and not options.dmg and options.input_tiles is None
    if may_match and any(sheet.options.unique for sheet in sheets):
        flips, numbers = [], []
        for sheet, number in zip(sheets, tile_sets, strict=True):
            flips += [allowed_flips(sheet.options)] * len(sheet.cells)
            numbers += [number] * len(sheet.cells)
        kin = sharing.families(cells, flips, numbers)
        if free_order:
            palettes = sharing.align(palettes, kin, homes)
        homes = sharing.rehome(palettes, kin, choices)
    seats = [
        (home, tuple(map(palettes[home].index, cell.colors)))
        for cell, home in zip(cells, homes, strict=True)
    ]
    return Coloring(tuple(palettes), seats, tuple(warnings))


def _pack(
    sheets: Sequence[Sheet], sets: list[frozenset[int]]
) -> tuple[list[frozenset[int]], list[Problem]]:
    """The palettes' colours, in order of first use."""
    options, file = sheets[0].options, sheets[0].picture.file
    size, limit = options.palette_size, options.max_palettes
    warnings = []
    # Objects lose slot 0 of every palette. A picture of no stated kind may be objects.
    maybe_objects = (
        options.kind is None
        and any(TRANSPARENT in colors for colors in sets)
        and not any(map(stray_transparency, sheets))
    )
    packing = None
    if options.kind == "sprites" or (maybe_objects and all(len(c - _CLEAR) < size for c in sets)):
        inner = pack((colors - _CLEAR for colors in sets), size - 1, limit)
        groups = tuple(colors | _CLEAR for colors in inner.palettes) or (_CLEAR,)
        packing = Packing(groups, max(inner.at_least, 1))
    if packing is None or (maybe_objects and len(packing.palettes) > limit):
        packing = pack(sets, size, limit)
        if maybe_objects and not all(TRANSPARENT in colors for colors in packing.palettes):
            cause = "the picture fits only as a background: some palettes show colour 0"
            warnings.append(Problem.warning(cause, file, hint="objects never show colour 0"))
    if len(packing.palettes) > limit:
        raise picture_errors.too_many_palettes(sheets, packing)
    if not packing.proven:
        cause = (
            f"{len(packing.palettes)} palettes are the fewest found in "
            f"{PROVING_STEPS:,} steps; the search did not rule out {packing.at_least}"
        )
        warnings.append(Problem(cause, file, severity=Severity.NOTE))

    drawn = _entry_groups(sheets, sets, everywhere=frozenset.intersection(*packing.palettes))
    if drawn and len(drawn) <= len(packing.palettes):
        return list(drawn), warnings
    return sorted(packing.palettes, key=lambda group: _first_use(group, sets)), warnings


def _first_use(group: frozenset[int], sets: Sequence[frozenset[int]]) -> int:
    return sets.index(next(filter(group.issuperset, sets)))


def _entry_groups(
    sheets: Sequence[Sheet], sets: Sequence[frozenset[int]], everywhere: frozenset[int]
) -> dict[frozenset[int], Sequence[int]]:
    """An indexed picture's own palettes and their entries, if those are in fours that fit."""
    entries, size = sheets[0].picture.entries, sheets[0].options.palette_size
    used = frozenset[int]().union(*sets) if entries else frozenset()
    groups: dict[frozenset[int], Sequence[int]] = {}
    for start in range(0, len(entries), size):
        group = used.intersection(entries[start : start + size]) | everywhere & _CLEAR
        needed = [colors for colors in sets if colors <= group]
        if needed and len(group) <= size:
            groups[group] = entries[start : start + size]
            sets = [colors for colors in sets if not colors <= group]
    return {} if sets else groups


def _drawn_in_fours(sheet: Sheet) -> bool:
    """Whether each cell keeps to one palette's entries, even for a colour that others have too."""
    options = replace(sheet.options, keep_palette_order=True)
    return sheet.picture.indices is not None and all(
        len({entry // options.palette_size for entry in own}) <= 1
        for colors, _, entries in cut(sheet.picture, options).cells
        for own in [compress(entries, map(is_opaque, colors))]
    )


def _order(sheets: Sequence[Sheet], groups: list[frozenset[int]]) -> tuple[list[Palette], bool]:
    """The palettes in slots, and whether nothing in the picture or options asks for that order."""
    options, picture = sheets[0].options, sheets[0].picture
    size = options.palette_size
    light_to_dark = [sorted(group, key=light_first) for group in groups]
    free = not options.dmg
    if free and picture.entries and all(group - _CLEAR <= {*picture.entries} for group in groups):
        fours = _entry_groups(sheets, groups, frozenset.intersection(*groups))
        free = groups != list(fours)
        as_saved = [ordering.by_entry(group, picture.entries) for group in groups]
        # A colour that several palettes have may be at another place in each.
        in_own_four = [ordering.by_entry(group, four) for group, four in fours.items()]
        if not free and len(fours) > 1 and in_own_four != as_saved and _drawn_in_fours(sheets[0]):
            as_saved = in_own_four
        if options.kind is None or as_saved != light_to_dark:
            return [ordering.packed(colors, size) for colors in as_saved], free
    if len(groups) == len(sheets) == 1 and (grey := _grey_palette(sheets[0], groups[0])):
        return [grey], False
    if options.dmg or options.kind is not None:
        return ordering.by_shade(groups, size), free
    return [ordering.packed(colors, size) for colors in light_to_dark], free


def _grey_palette(sheet: Sheet, colors: frozenset[int]) -> Palette | None:
    levels, options = ordering.grey_levels(sheet.picture), sheet.options
    if levels is None:
        return None
    used = {c: level for c, level in levels.items() if c in colors or c == options.backdrop}
    return ordering.by_grey_bin(used, options.palette_size, transparent=TRANSPARENT in colors)


def _truest(colors: frozenset[int], palettes: Sequence[Palette], numbers: Iterable[int]) -> int:
    """The palette in which a DMG shows `colors` nearest to their own shades."""
    return min(
        numbers, key=lambda n: sum((darkness(c) - palettes[n].index(c)) ** 2 for c in colors)
    )


def _fixed(sheets: Sequence[Sheet], cells: Sequence[Cell]) -> Coloring:
    options, picture = sheets[0].options, sheets[0].picture
    palettes = given_palettes(picture, options)
    objects = options.kind == "sprites"
    transparent = any(TRANSPARENT in cell.colors for cell in cells)
    if transparent and options.is_background:
        palettes = tuple((TRANSPARENT, *p[1:]) if p[0] == EMPTY else p for p in palettes)
    # Each attempt is the palettes and the first slot that an opaque pixel may take.
    attempts = []
    if objects or (transparent and options.kind is None):
        attempts.append((palettes, 1))
        if not options.keep_palette_order and (moved := shifted(palettes)):
            attempts.append((moved, 1))
    if not objects:
        attempts.append((palettes, 0))

    results = [(_seat_all(cells, *attempt), *attempt) for attempt in attempts]
    seats, palettes, first = min(results, key=lambda result: result[0].count(None))
    if None in seats:
        raise picture_errors.not_in_palettes(
            sheets, [seat is None for seat in seats], palettes, first
        )
    warnings = []
    is_shared = transparent and first == 0 and any(is_opaque(palette[0]) for palette in palettes)
    if is_shared and not options.is_background:
        cause = "transparent pixels take slot 0, and show as their palette's first colour"
        hint = "if the picture is a background, say so with --kind"
        warnings.append(Problem.warning(cause, picture.file, hint=hint))
    return Coloring(palettes, [seat for seat in seats if seat is not None], tuple(warnings))


def given_palettes(picture: Picture, options: Options) -> tuple[Palette, ...]:
    """The fixed palettes, or the picture's own, each filled out to its size."""
    size = options.palette_size
    given = options.palettes
    if given is None:
        starts = range(0, len(picture.entries), size)[: options.max_palettes]
        given = tuple(picture.entries[start : start + size] for start in starts)
    return filled_out(given, options, picture.file)


def filled_out(
    given: Sequence[Palette], options: Options, file: Path | str | None
) -> tuple[Palette, ...]:
    """Each palette at its full size. Too many palettes, or colours in one, are an error."""
    size = options.palette_size
    if not 0 < len(given) <= options.max_palettes:
        cause = f"{len(given)} palettes were given; there must be 1 to {options.max_palettes}"
        raise CartsmithError(cause, file=file)
    if any(color != EMPTY for palette in given for color in palette[size:]):
        limit = "-s" if options.colors_per_palette else f"{options.bpp}bpp"
        cause = f"a given palette has more than the {size} colours of {limit}"
        raise CartsmithError(cause, file=file)
    return tuple(ordering.packed(palette[:size], size) for palette in given)


def shifted(palettes: Sequence[Palette]) -> tuple[Palette, ...] | None:
    """The palettes behind a transparent slot 0, if each has a slot to spare."""
    if any(palette[-1] != EMPTY for palette in palettes):
        return None
    return tuple((TRANSPARENT, *palette[:-1]) for palette in palettes)


def _seat_all(cells: Sequence[Cell], palettes: Sequence[Palette], first: int) -> list[Seat | None]:
    size = len(palettes[0])
    slots = [
        {palette[slot]: slot for slot in reversed(range(first, size))} | {TRANSPARENT: 0}
        for palette in palettes
    ]

    def seat(colors: tuple[int, ...], entries: tuple[int, ...]) -> Seat | None:
        own = [e for color, e in zip(colors, entries, strict=False) if color != TRANSPARENT]
        if len({entry // size for entry in own}) == 1 and own[0] // size < len(palettes):
            number = own[0] // size
            taken = [e % size if is_opaque(c) else 0 for c, e in zip(colors, entries, strict=True)]
            pairs = zip(colors, taken, strict=True)
            if all(c == TRANSPARENT or palettes[number][slot] == c for c, slot in pairs):
                return number, tuple(taken)
        for number, slot_of in enumerate(slots):
            if all(color in slot_of for color in colors):
                return number, tuple(slot_of[color] for color in colors)
        return None

    known = {key: seat(*key) for key in {(cell.colors, cell.entries) for cell in cells}}
    return [known[cell.colors, cell.entries] for cell in cells]
