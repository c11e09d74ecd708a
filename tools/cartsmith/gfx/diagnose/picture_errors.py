"""Says why and where a picture does not fit the hardware: the cause first, then a few tiles."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from cartsmith.base.errors import CartsmithError, Problem, Severity, display_path
from cartsmith.gfx.cells.cutting import HALF_TRANSPARENT, MAX_STUDIED_TILES, Cell, Sheet
from cartsmith.gfx.cells.export_mistakes import has_blend, scale_note
from cartsmith.gfx.diagnose.error_picture import Marked, marked_png
from cartsmith.gfx.diagnose.picture_warnings import stray_transparency
from cartsmith.gfx.model.color import TRANSPARENT, is_opaque
from cartsmith.gfx.model.graphics import Graphics
from cartsmith.gfx.model.motion import STAND_STILL, MovingTile, all_pixels
from cartsmith.gfx.model.options import TILE_SIDE, Palette
from cartsmith.gfx.packing import Packing

QUANTIZE_HINT = "or let the converter change the picture, with --quantize or `quantize: true`"
# With the cause and its hint, these fill a terminal of 80 by 24.
MAX_LISTED_TILES = 5
_MAX_LISTED_COLORS = 5
_MAX_MARKED_PIXELS = 8
_MAX_RANKED_PALETTES = 512


class PictureError(CartsmithError):
    """Tiles that do not fit."""

    marked: Sequence[Marked] = ()

    def outlined(self) -> bytes:
        """A PNG of the pictures, dimmed but for those tiles, with the pixels to blame ringed."""
        return marked_png(self.marked)


def _error(
    sheets: Sequence[Sheet],
    places: Sequence[Sequence[int]],
    describe: Callable[[Sheet, int], str],
    summary: Iterable[Problem],
    to_blame: Callable[[Cell], Iterable[int]] = lambda _: (),
) -> PictureError:
    """`places` has those of each sheet. `to_blame` gives the colours that spoil a cell."""
    found = [(sheet, chosen) for sheet, chosen in zip(sheets, places, strict=True) if chosen]
    notes = islice((note for sheet in sheets for note in _likely_causes(sheet)), 2)
    problems = [*summary, *notes]
    every = ((sheet, place) for sheet, chosen in found for place in chosen)
    listed = [
        Problem(describe(sheet, place), sheet.picture.file, at=sheet.origin(place))
        for sheet, place in islice(every, MAX_LISTED_TILES + 1 - len(problems))
    ]
    if unlisted := sum(map(len, places)) - len(listed):
        listed.append(Problem(f"and {_count(unlisted, 'more tile')}", found[-1][0].picture.file))
    error = PictureError([*problems, *listed])
    error.marked = [_marked(sheet, chosen, to_blame) for sheet, chosen in found]
    return error


def _likely_causes(sheet: Sheet) -> Iterator[Problem]:
    if note := scale_note(sheet.picture.image):
        yield Problem(note, sheet.picture.file)
    if stray := stray_transparency(sheet):
        yield replace(stray, severity=Severity.NOTE)


def _marked(
    sheet: Sheet, places: Sequence[int], to_blame: Callable[[Cell], Iterable[int]]
) -> Marked:
    corners = list(map(sheet.origin, places))
    pixels = []
    for place, (x, y) in zip(places[:MAX_STUDIED_TILES], corners, strict=False):
        cell = sheet.cells[sheet.grid[place]]
        colors = set(to_blame(cell))
        spoilt = [n for n, label in enumerate(cell.shape) if cell.colors[label] in colors]
        if len(spoilt) <= _MAX_MARKED_PIXELS:
            pixels += [(x + n % TILE_SIDE, y + n // TILE_SIDE) for n in spoilt]
    tiles = [(x, y, x + TILE_SIDE, y + sheet.options.cell_height) for x, y in corners]
    return Marked(sheet.picture, tiles, pixels)


def _places(sheets: Sequence[Sheet], wrong: Iterable[bool]) -> list[list[int]]:
    """Where the cells are used for which `wrong`, which runs through all the sheets, is true."""
    wrong = iter(wrong)
    marks = [list(islice(wrong, len(sheet.cells))) for sheet in sheets]
    return [
        [place for place, cell in enumerate(sheet.grid) if marked[cell]]
        for sheet, marked in zip(sheets, marks, strict=True)
    ]


def _or_quantize(sheets: Sequence[Sheet]) -> str:
    """Pictures that share cannot be quantized."""
    return f"; {QUANTIZE_HINT}" if len(sheets) == 1 else ""


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _pixel_counts(cell: Cell) -> Counter[int]:
    counts: Counter[int] = Counter()
    for label, color in enumerate(cell.colors):
        counts[color] += all_pixels(cell.shape).count(label)
    return counts


def _color_list(sheet: Sheet, place: int, counts: Mapping[int, int]) -> str:
    ranked = Counter(counts).most_common()
    names = [f"{sheet.color_as_saved(place, c)} ({n} px)" for c, n in ranked[:_MAX_LISTED_COLORS]]
    more = len(ranked) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")


def check_colors(sheets: Sequence[Sheet], *, stacked: bool = False) -> None:
    """Refuses every cell that no palette could draw. If `stacked`, it may have any colours."""
    options = sheets[0].options
    objects = options.kind == "sprites"
    limit = TILE_SIDE * options.cell_height if stacked else options.palette_size - objects

    def excess(colors: Iterable[int]) -> int:
        return (
            len({c for c in colors if is_opaque(c) or (c == TRANSPARENT and not objects)}) - limit
        )

    cells = [cell for sheet in sheets for cell in sheet.cells]
    wrong = {c for c in {cell.colors for cell in cells} if HALF_TRANSPARENT in c or excess(c) > 0}
    if not wrong:
        return

    def describe(sheet: Sheet, place: int) -> str:
        counts = _pixel_counts(sheet.cells[sheet.grid[place]])
        parts = []
        if half := counts.pop(HALF_TRANSPARENT, 0):
            first = sheet.picture.named_place(sheet.pixel_of(place, HALF_TRANSPARENT))
            parts.append(f"{_count(half, 'half-transparent pixel')}, the first at {first}")
        if excess(counts) > 0:
            if objects:
                del counts[TRANSPARENT]
            rarest = sheet.picture.named_place(sheet.pixel_of(place, counts.most_common()[-1][0]))
            parts.append(
                f"{len(counts)} colours, {excess(counts)} over the limit of {limit}: "
                f"{_color_list(sheet, place, counts)}; the rarest is at {rarest}"
            )
        moves = isinstance(sheet.cells[sheet.grid[place]].shape, MovingTile)
        return ("this tile's frames have " if moves else "this tile has ") + "; and ".join(parts)

    def to_blame(cell: Cell) -> list[int]:
        counts = _pixel_counts(cell)
        del counts[HALF_TRANSPARENT]
        if objects:
            del counts[TRANSPARENT]
        return [HALF_TRANSPARENT, *(color for color, _ in counts.most_common()[limit:])]

    places = _places(sheets, (cell.colors in wrong for cell in cells))
    file = next(sheet.picture.file for sheet, found in zip(sheets, places, strict=True) if found)
    sample = list(islice((cell for cell in cells if cell.colors in wrong), MAX_STUDIED_TILES))
    crowded = [cell for cell in sample if excess(cell.colors) > 0]
    summary = []
    if any(HALF_TRANSPARENT in colors for colors in wrong):
        cause = "the hardware has no partial transparency; these look like anti-aliased edges"
        hint = f"use a hard pencil and eraser, and layers at full opacity{_or_quantize(sheets)}"
        summary.append(Problem(cause, file, hint=hint))
    if any(isinstance(cell.shape, MovingTile) for cell in crowded):
        cause = f"an animated tile keeps one palette, so its frames share {_count(limit, 'colour')}"
        summary.append(Problem(cause, file, hint=f"redraw the frames; {STAND_STILL}"))
        crowded = [cell for cell in crowded if not isinstance(cell.shape, MovingTile)]
    if crowded:
        cause = f"a tile can have {_count(limit, 'colour')}" + " besides transparent" * objects
        hints = ["`optimize: true` stacks objects to draw more"] if objects else []
        hints.append("redraw those tiles")
        if objects and not any(TRANSPARENT in cell.colors for cell in cells):
            erase = "erase the backdrop, or name its colour as 'transparent'"
            hints = [f"nothing is transparent: {erase}", hints[0]]
        elif not objects and all(excess({*c.colors} - {TRANSPARENT}) <= 0 for c in crowded):
            cause += ", and transparent counts as one"
            hints = ["paint the transparent pixels of those tiles"]
        elif 2 * sum(has_blend(_pixel_counts(cell)) for cell in crowded) > len(crowded):
            cause += "; the rare ones are blends of the others, as on anti-aliased edges"
            hints = ["draw with a hard pencil, and scale with 'nearest neighbour'", *hints[:-1]]
        summary.append(Problem(cause, file, hint=f"{'; or '.join(hints)}{_or_quantize(sheets)}"))
    raise _error(sheets, places, describe, summary, to_blame)


def _describe_colors(sheet: Sheet, place: int) -> str:
    return _color_list(sheet, place, _pixel_counts(sheet.cells[sheet.grid[place]]))


def too_many_palettes(sheets: Sequence[Sheet], packing: Packing) -> PictureError:
    """Lists the tiles that the most used palettes, as many as are allowed, cannot draw."""
    limit, found = sheets[0].options.max_palettes, len(packing.palettes)
    uses = Counter(
        frozenset(sheet.cells[number].colors) for sheet in sheets for number in sheet.grid
    )
    candidates = heapq.nlargest(_MAX_RANKED_PALETTES, packing.palettes, key=uses.__getitem__)
    subsets = {palette: _subsets(palette) for palette in candidates}
    for _ in range(limit):
        kept = max(subsets, key=lambda palette: sum(uses[s] for s in subsets[palette]))
        for colors in subsets[kept]:
            del uses[colors]
    cells = (cell for sheet in sheets for cell in sheet.cells)
    places = _places(sheets, (frozenset(cell.colors) in uses for cell in cells))

    if packing.at_least > limit:
        least = "" if packing.proven else "at least "
        cause = f"the picture needs {least}{packing.at_least} palettes, {packing.at_least - limit}"
    else:
        cause = f"the search reached its bound; the best it found is {found} palettes, "
        cause += str(found - limit)
    hint = (
        f"the {_count(sum(map(len, places)), 'tile')} marked cost the most: redrawn in the colours "
        f"of other tiles, the picture fits{_or_quantize(sheets)}"
    )
    return _error(
        sheets,
        places,
        lambda sheet, place: f"this tile needs an extra palette: {_describe_colors(sheet, place)}",
        [Problem(f"{cause} over the limit of {limit}", sheets[0].picture.file, hint=hint)],
    )


def _subsets(colors: frozenset[int]) -> list[frozenset[int]]:
    subsets = [frozenset[int]()]
    for color in colors:
        subsets += [subset | {color} for subset in subsets]
    return subsets


def not_in_palettes(
    sheets: Sequence[Sheet], wrong: Iterable[bool], palettes: Sequence[Palette], first_slot: int
) -> PictureError:
    usable = [{*palette[first_slot:], TRANSPARENT} for palette in palettes]

    def nearest_palette(cell: Cell) -> tuple[int, list[int]]:
        lacking = [[color for color in cell.colors if color not in palette] for palette in usable]
        return min(enumerate(lacking), key=lambda each: len(each[1]))

    def describe(sheet: Sheet, place: int) -> str:
        nearest, lacking = nearest_palette(sheet.cells[sheet.grid[place]])
        names = ", ".join(sheet.color_as_saved(place, color) for color in lacking)
        return (
            f"no given palette has this tile's colours, {_describe_colors(sheet, place)}; "
            f"the nearest is palette {nearest}, which lacks {names}"
        )

    places = _places(sheets, wrong)
    cause = f"the given palettes cannot draw {_count(sum(map(len, places)), 'tile')}"
    hint = "slot 0 of each palette is transparent here" if first_slot else None
    summary = [Problem(cause, sheets[0].picture.file, hint=hint)]
    return _error(sheets, places, describe, summary, lambda cell: nearest_palette(cell)[1])


def too_many_tiles(
    sheets: Sequence[Sheet], converted: Sequence[Graphics], limit: int
) -> PictureError:
    """Lists as many tiles as are over: the least used, and of those the nearest to another."""
    graphics = converted[0]
    options, tiles, over = graphics.options, graphics.tiles, graphics.tile_count - limit
    uses = Counter(placement.tile for each in converted for placement in each.placements)
    first_use: dict[int, tuple[int, int]] = {}
    for number, each in enumerate(converted):
        for place, placement in enumerate(each.placements):
            first_use.setdefault(placement.tile, (number, place))
    unique = any(sheet.options.unique for sheet in sheets)
    twins = _nearest_earlier(tiles) if unique and len(tiles) <= MAX_STUDIED_TILES else {}
    ranked = sorted(range(len(tiles)), key=lambda n: (uses[n], twins.get(n, (len(tiles[n]),)), -n))
    costly = sorted(ranked[: -(-over // 2) if options.tall else over])

    def describe(sheet: Sheet, place: int) -> str:
        tile = next(g for s, g in zip(sheets, converted, strict=True) if s is sheet).placements[
            place
        ]
        if not unique:
            return "this tile is past the limit"
        text = f"this tile is used {'once' if uses[tile.tile] == 1 else f'{uses[tile.tile]} times'}"
        if tile.tile in twins:
            pixels, twin = twins[tile.tile]
            other = sheets[first_use[twin][0]]
            at = other.picture.named_place(other.origin(first_use[twin][1]))
            if other.picture.file != sheet.picture.file:
                at += f" of {display_path(other.picture.file)}"
            text += f", and differs by {_count(pixels, 'pixel')} from the tile at {at}"
        return text

    places = [[first_use[t][1] for t in costly if first_use[t][0] == n] for n in range(len(sheets))]
    hint = f"the tiles marked cost the most: make them repeat others{_or_quantize(sheets)}"
    if not unique:
        hint = "store repeated tiles once, with -u or `unique: true`"
    if any(isinstance(tile, MovingTile) for tile in tiles):
        hint += f"; animated tiles are stored apart from still ones, and {STAND_STILL}"
    who = "the picture needs" if len(sheets) == 1 else "the pictures that share these tiles need"
    cause = f"{who} {graphics.tile_count} tiles, {over} over the limit of {limit}"
    if options.dmg and options.kind != "sprites":
        cause += " (a DMG has one VRAM bank, and cannot flip the background)"
    return _error(sheets, places, describe, [Problem(cause, sheets[0].picture.file, hint=hint)])


def _nearest_earlier(tiles: Sequence[bytes]) -> dict[int, tuple[int, int]]:
    """For each tile but the first: how many pixels it differs by, and from which tile."""
    one_hot = bytes(1 << (value & 3) for value in range(256))
    bits = [int.from_bytes(tile.translate(one_hot)) for tile in tiles]
    return {
        number: min(((bits[number] ^ bits[n]).bit_count() // 2, n) for n in range(number))
        for number in range(1, len(tiles))
    }
