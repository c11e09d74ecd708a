"""Says where and why a picture does not fit the hardware."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from PIL import Image

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.gfx.cells import HALF_TRANSPARENT, MAX_LISTED_TILES, Box, Cell, Sheet
from cartsmith.gfx.color import TRANSPARENT, color_name, is_opaque
from cartsmith.gfx.export_mistakes import has_blend, scale_note
from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.options import TILE_SIDE, Palette
from cartsmith.gfx.packing import Packing
from cartsmith.gfx.picture import Picture
from cartsmith.gfx.picture_warnings import stray_transparency
from cartsmith.gfx.png import png_bytes

_MAX_LISTED_COLORS = 12
_MAX_COMPARED_TILES = 1024
_MAX_RANKED_PALETTES = 512
_OUTLINE_ZOOM = 4
_OUTLINE_MAX_SIDE = 4096
_QUANTIZE_HINT = "or let the converter change the picture, with --quantize or `quantize: true`"


class PictureError(CartsmithError):
    """Tiles that do not fit. `marked` pairs each picture with its offending tiles' boxes."""

    marked: Sequence[tuple[Picture, Sequence[Box]]] = ()

    def outlined(self) -> bytes:
        """A PNG of the pictures, enlarged, one below another, with those tiles outlined."""
        width = max(picture.image.width for picture, _ in self.marked)
        height = sum(picture.image.height for picture, _ in self.marked)
        zoom = max(1, min(_OUTLINE_ZOOM, _OUTLINE_MAX_SIDE // max(width, height)))
        page = Image.new("RGB", (width * zoom, height * zoom), (128, 128, 128))
        top = 0
        for picture, boxes in self.marked:
            size = picture.image.width * zoom, picture.image.height * zoom
            large = picture.image.resize(size, Image.Resampling.NEAREST)
            page.paste(large, (0, top), large)
            outline = _outline(TILE_SIDE * zoom, (boxes[0][3] - boxes[0][1]) * zoom, zoom)
            for box in boxes:
                page.paste(outline, (box[0] * zoom, top + box[1] * zoom), outline)
            top += size[1]
        return png_bytes(page)


def _outline(width: int, height: int, zoom: int) -> Image.Image:
    """Red with white inside it, to show on any colour."""
    outline = Image.new("RGBA", (width, height), (255, 0, 0, 255))
    if zoom == _OUTLINE_ZOOM:
        outline.paste((255, 255, 255, 255), (2, 2, width - 2, height - 2))
    edge = 3 if zoom == _OUTLINE_ZOOM else 1
    outline.paste((0, 0, 0, 0), (edge, edge, width - edge, height - edge))
    return outline


def _error(
    sheets: Sequence[Sheet],
    places: Sequence[Sequence[int]],
    describe: Callable[[Sheet, int], str],
    summary: Iterable[Problem],
) -> PictureError:
    """A line for each of each sheet's `places`, then the summary, where a terminal leaves it."""
    found = [(sheet, chosen) for sheet, chosen in zip(sheets, places, strict=True) if chosen]
    every = ((sheet, place) for sheet, chosen in found for place in chosen)
    problems = [
        Problem(describe(sheet, place), sheet.picture.file, at=sheet.origin(place))
        for sheet, place in islice(every, MAX_LISTED_TILES)
    ]
    if (unlisted := sum(map(len, places)) - len(problems)) > 0:
        problems.append(Problem(f"and {unlisted} more tiles", found[-1][0].picture.file))
    problems += summary
    for sheet in sheets:
        if note := scale_note(sheet.picture.image):
            problems.append(Problem(note, sheet.picture.file))
        if stray := stray_transparency(sheet):
            problems.append(stray)
    error = PictureError(problems)
    error.marked = [
        (
            sheet.picture,
            [(x, y, x + TILE_SIDE, y + sheet.options.cell_height) for x, y in map(sheet.origin, c)],
        )
        for sheet, c in found
    ]
    return error


def _places(sheets: Sequence[Sheet], wrong: Iterable[bool]) -> list[list[int]]:
    """Where the cells are used for which `wrong`, which runs through all the sheets, is true."""
    wrong = iter(wrong)
    marks = [list(islice(wrong, len(sheet.cells))) for sheet in sheets]
    return [
        [place for place, cell in enumerate(sheet.grid) if marked[cell]]
        for sheet, marked in zip(sheets, marks, strict=True)
    ]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _pixel_counts(cell: Cell) -> Counter[int]:
    counts: Counter[int] = Counter()
    for label, color in enumerate(cell.colors):
        counts[color] += cell.shape.count(label)
    return counts


def _as_saved(sheet: Sheet, place: int, color: int) -> str:
    """The colour as the artist's editor shows it, before it was cut to 15 bits."""
    if not is_opaque(color):
        return color_name(color)
    x, y = sheet.pixel_of(place, color)
    return "#" + sheet.picture.image.crop((x, y, x + 1, y + 1)).tobytes()[:3].hex()


def _color_list(sheet: Sheet, place: int, counts: Mapping[int, int]) -> str:
    ranked = Counter(counts).most_common()
    names = [f"{_as_saved(sheet, place, c)} ({n} px)" for c, n in ranked[:_MAX_LISTED_COLORS]]
    more = len(ranked) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")


def check_colors(sheets: Sequence[Sheet]) -> None:
    """Refuses every cell that no palette could draw."""
    options = sheets[0].options
    objects = options.kind == "sprites"
    limit = options.palette_size - objects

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
            first = sheet.pixel_of(place, HALF_TRANSPARENT)
            parts.append(f"{_count(half, 'half-transparent pixel')}, the first at {first}")
        if excess(counts) > 0:
            if objects:
                del counts[TRANSPARENT]
            rarest = sheet.pixel_of(place, counts.most_common()[-1][0])
            parts.append(
                f"{len(counts)} colours, {excess(counts)} over the limit of {limit}: "
                f"{_color_list(sheet, place, counts)}; the rarest is at {rarest}"
            )
        return "this tile has " + "; and ".join(parts)

    places = _places(sheets, (cell.colors in wrong for cell in cells))
    file = next(sheet.picture.file for sheet, found in zip(sheets, places, strict=True) if found)
    sample = list(islice((cell for cell in cells if cell.colors in wrong), MAX_LISTED_TILES))
    crowded = [cell for cell in sample if excess(cell.colors) > 0]
    summary = []
    if any(HALF_TRANSPARENT in colors for colors in wrong):
        cause = "the hardware has no partial transparency; these look like anti-aliased edges"
        hint = f"use a hard pencil and eraser, and layers at full opacity; {_QUANTIZE_HINT}"
        summary.append(Problem(cause, file, hint=hint))
    if crowded:
        cause = f"a tile can have {_count(limit, 'colour')}" + " besides transparent" * objects
        hint = "redraw those tiles"
        if objects and not any(TRANSPARENT in cell.colors for cell in cells):
            hint = "nothing is transparent: erase the backdrop, or name its colour as 'transparent'"
        elif 2 * sum(has_blend(_pixel_counts(cell)) for cell in crowded) > len(crowded):
            cause += "; the rare ones are blends of the others, as on anti-aliased edges"
            hint = "draw with a hard pencil, and scale with 'nearest neighbour'"
        summary.append(Problem(cause, file, hint=f"{hint}; {_QUANTIZE_HINT}"))
    raise _error(sheets, places, describe, summary)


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
        f"the {_count(sum(map(len, places)), 'tile')} listed cost the most: redrawn in the colours "
        f"of other tiles, the picture fits; {_QUANTIZE_HINT}"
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

    def describe(sheet: Sheet, place: int) -> str:
        colors = sheet.cells[sheet.grid[place]].colors
        lacking = [[color for color in colors if color not in palette] for palette in usable]
        nearest = min(range(len(lacking)), key=lambda number: len(lacking[number]))
        names = ", ".join(_as_saved(sheet, place, color) for color in lacking[nearest])
        return (
            f"no given palette has this tile's colours, {_describe_colors(sheet, place)}; "
            f"the nearest is palette {nearest}, which lacks {names}"
        )

    places = _places(sheets, wrong)
    cause = f"the given palettes cannot draw {_count(sum(map(len, places)), 'tile')}"
    hint = "slot 0 of each palette is transparent here" if first_slot else None
    return _error(sheets, places, describe, [Problem(cause, sheets[0].picture.file, hint=hint)])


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
    twins = _nearest_earlier(tiles) if unique and len(tiles) <= _MAX_COMPARED_TILES else {}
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
            at = sheets[first_use[twin][0]].origin(first_use[twin][1])
            text += f", and differs by {_count(pixels, 'pixel')} from the tile at {at}"
        return text

    places = [[first_use[t][1] for t in costly if first_use[t][0] == n] for n in range(len(sheets))]
    hint = f"the tiles listed cost the most: make them repeat others; {_QUANTIZE_HINT}"
    if not unique:
        hint = "store repeated tiles once, with -u or `unique: true`"
    cause = f"the picture needs {graphics.tile_count} tiles, {over} over the limit of {limit}"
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
