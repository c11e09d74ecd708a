"""Parses an Aseprite file, as Aseprite's docs/ase-file-specs.md lays it out. It unpacks no pixels.

header  128 bytes: size, $A5E0, frames, width, height, bits a pixel, flags...
frame   size (4 bytes), $F1FA, chunks (2), milliseconds (2), 2 unused, chunks (4; 0 in old files)
chunk   size (4), type (2), data

Numbers are little-endian. A size includes itself. A name is its length (2 bytes), then UTF-8.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.gfx.model.frame_info import Box, Slice, Tag
from cartsmith.gfx.read.formats import Cursor, DamagedError, check_frame_count, check_size

# The most layers, tags, slices or tile sets.
MAX_PARTS = 1024

_MODES = {8: "P", 16: "LA", 32: "RGBA"}
_FRAME_MAGIC = 0xF1FA
_OLD_PALETTE, _OLD_6_BIT_PALETTE, _PALETTE = 0x0004, 0x0011, 0x2019
_LAYER, _CEL, _TAGS, _SLICE, _TILE_SET = 0x2004, 0x2005, 0x2018, 0x2022, 0x2023
# Precise bounds, colour profile, outside files, mask, path and user data change no pixel.
_UNUSED_CHUNKS = (0x2006, 0x2007, 0x2008, 0x2016, 0x2017, 0x2020)
_HAS_OPACITY, _COMPOSES_GROUPS = 1, 2  # the header's flags
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64  # a layer's flags
_GROUP_LAYER, _TILEMAP_LAYER = 1, 2
_RAW_CEL, _LINKED_CEL, _TILEMAP_CEL = 0, 1, 3
_NINE_PATCH, _HAS_PIVOT = 1, 2  # a slice's flags
_HAS_TILES = 2  # a tile set's flag
_BLACK = b"\0\0\0\xff"


class Layer(NamedTuple):
    """`shown` is false inside a hidden group too. `parent` is its group's number."""

    name: str
    shown: bool
    is_group: bool
    is_background: bool
    parent: int | None
    depth: int
    blend_mode: int
    opacity: int
    tile_set: int | None


class Pixels(NamedTuple):
    """A tile map's `size` is in tiles. Its `masks` are: number, X, Y and diagonal flip."""

    size: tuple[int, int]
    data: bytes
    compressed: bool = True
    masks: tuple[int, ...] = ()


class Cel(NamedTuple):
    corner: tuple[int, int]
    opacity: int
    z_index: int
    pixels: Pixels


class AsepriteTileSet(NamedTuple):
    """`pixels` has the tiles one below another. It is None if they are in another file."""

    tile_size: tuple[int, int]
    pixels: Pixels | None


class Page(NamedTuple):
    """One frame. `cels` are by layer number, and each of `palette` is four bytes of RGBA."""

    milliseconds: int
    cels: dict[int, Cel]
    palette: list[bytes]


@dataclass
class Document:
    """`mode` is Pillow's name for the format of its pixels."""

    file: Path | str
    size: tuple[int, int]
    mode: str
    transparent_index: int
    composes_groups: bool
    pages: list[Page] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    tile_sets: dict[int, AsepriteTileSet] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[Slice] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def parse(data: bytes, file: Path | str) -> Document:
    cursor = Cursor(data)
    count, width, height, bits, flags, speed = cursor.numbers("6x4HIH8x")
    transparent, colors, pixel_width, pixel_height = cursor.numbers("B3xHBB92x")
    if bits not in _MODES or 0 in (count, width, height):
        raise DamagedError("its header is not valid")
    check_size((width, height), file)
    check_frame_count(count, file)
    composes = bool(flags & _COMPOSES_GROUPS)
    document = Document(file, (width, height), _MODES[bits], transparent, composes)
    if pixel_width != pixel_height and pixel_width and pixel_height:
        cause = f"its pixels are {pixel_width}:{pixel_height}, but a Game Boy's are square"
        document.warnings.append(
            Problem.warning(cause, file, hint="set the pixel aspect ratio to 1:1")
        )

    palette, has_new_palette, unknown = [_BLACK] * min(colors or 256, 256), False, set()
    for _ in range(count):
        size, magic, old_chunks, milliseconds, chunks = cursor.numbers("I3H2xI")
        if magic != _FRAME_MAGIC:
            raise DamagedError(f"frame {len(document.pages) + 1} has no header")
        frame, palette = Cursor(cursor.take(size - 16)), palette.copy()
        document.pages.append(Page(milliseconds or speed, {}, palette))
        for _ in range(chunks or old_chunks):
            size, kind = frame.numbers("IH")
            chunk = Cursor(frame.take(size - 6))
            if kind == _PALETTE:
                _palette(chunk, palette)
                has_new_palette = True
            elif kind in (_OLD_PALETTE, _OLD_6_BIT_PALETTE):
                if not has_new_palette:
                    _old_palette(chunk, palette, six_bits=kind == _OLD_6_BIT_PALETTE)
            elif not _add_part(kind, chunk, document, flags, count):
                unknown.add(kind)
    if unknown:
        cause = f"a chunk of unknown type ${min(unknown):04X} is left out"
        hint = "if the picture is wrong, export a PNG"
        document.warnings.append(Problem(cause, file, hint=hint, severity=Severity.NOTE))
    return document


def _add_part(kind: int, chunk: Cursor, document: Document, flags: int, frames: int) -> bool:
    """False if the chunk is of an unknown type."""
    if kind == _LAYER:
        document.layers.append(_layer(chunk, document, bool(flags & _HAS_OPACITY)))
    elif kind == _CEL:
        _add_cel(chunk, document)
    elif kind == _TAGS:
        document.tags += [_tag(chunk, frames) for _ in range(chunk.numbers("H8x")[0])]
    elif kind == _SLICE:
        document.slices.append(_slice(chunk, frames))
    elif kind == _TILE_SET:
        number, tile_set = _tile_set(chunk)
        document.tile_sets[number] = tile_set
    else:
        return kind in _UNUSED_CHUNKS
    counts = len(document.layers), len(document.tags), len(document.slices), len(document.tile_sets)
    if max(counts) > MAX_PARTS:
        cause = f"it is past the limit of {MAX_PARTS:,} layers, tags, slices or tile sets"
        raise CartsmithError(cause, file=document.file, hint="split it")
    return True


def _name(chunk: Cursor) -> str:
    return chunk.take(*chunk.numbers("H")).decode(errors="replace")


def _palette(chunk: Cursor, palette: list[bytes]) -> None:
    """Entries past 256 are left out, since no pixel can name them."""
    size, first, last = chunk.numbers("3I8x")
    size = min(size or len(palette), 256)
    palette[:] = (palette + [_BLACK] * size)[:size]
    for index in range(first, min(last + 1, size)):
        has_name, palette[index] = chunk.numbers("H4s")
        if has_name & 1:
            _name(chunk)


def _old_palette(chunk: Cursor, palette: list[bytes], *, six_bits: bool) -> None:
    index = 0
    for _ in range(*chunk.numbers("H")):
        skip, count = chunk.numbers("BB")
        first, index = index + skip, index + skip + (count or 256)
        if index > 256:
            raise DamagedError("its palette is not valid")
        palette += [_BLACK] * (index - len(palette))
        for entry in range(first, index):
            rgb = bytes((v << 2 | v >> 4) & 255 if six_bits else v for v in chunk.take(3))
            palette[entry] = rgb + b"\xff"


def _layer(chunk: Cursor, document: Document, has_opacity: bool) -> Layer:
    flags, kind, depth, blend_mode, opacity = chunk.numbers("3H4xHB3x")
    name, layers = _name(chunk), document.layers
    if kind > _TILEMAP_LAYER:
        cause = f"layer {name!r} is of a kind that cartsmith does not know"
        raise CartsmithError(cause, file=document.file, hint="export it as PNG")
    parent = next((n for n in reversed(range(len(layers))) if layers[n].depth < depth), None)
    if depth and (parent is None or not layers[parent].is_group):
        raise DamagedError(f"layer {name!r} is inside no group")
    shown = flags & (_VISIBLE | _REFERENCE) == _VISIBLE and (parent is None or layers[parent].shown)
    is_group, is_background = kind == _GROUP_LAYER, bool(flags & _BACKGROUND)
    return Layer(
        name,
        shown,
        is_group,
        is_background,
        parent,
        depth,
        0 if is_background else blend_mode,
        opacity if has_opacity and not is_background else 255,
        chunk.numbers("I")[0] if kind == _TILEMAP_LAYER else None,
    )


def _add_cel(chunk: Cursor, document: Document) -> None:
    layer, x, y, opacity, kind, z_index = chunk.numbers("HhhBHh5x")
    place = f"a cel of frame {len(document.pages)}"
    if layer >= len(document.layers) or document.layers[layer].is_group or kind > _TILEMAP_CEL:
        raise DamagedError(f"{place} is not valid")
    if kind == _LINKED_CEL:
        (page,) = chunk.numbers("H")
        if page >= len(document.pages) or layer not in document.pages[page].cels:
            raise DamagedError(f"{place} is linked to nothing")
        pixels = document.pages[page].cels[layer].pixels
    else:
        width, height = chunk.numbers("HH")
        bits, *masks = chunk.numbers("H4I10x") if kind == _TILEMAP_CEL else (32,)
        if bits != 32 or bool(masks) != (document.layers[layer].tile_set is not None):
            raise DamagedError(f"{place} does not suit its layer")
        pixels = Pixels((width, height), chunk.rest(), kind != _RAW_CEL, tuple(masks))
    document.pages[-1].cels[layer] = Cel((x, y), opacity, z_index, pixels)


def _tag(chunk: Cursor, frames: int) -> Tag:
    first, last, direction, plays = chunk.numbers("HHBH10x")
    # As in Aseprite, a tag that reaches past the last frame ends there.
    first, last = sorted(min(end, frames - 1) for end in (first, last))
    return Tag(_name(chunk), first, last, plays, direction in (1, 3), direction in (2, 3))


def _slice(chunk: Cursor, frames: int) -> Slice:
    count, flags = chunk.numbers("II4x")
    name, keys = _name(chunk), {}
    for _ in range(count):
        frame, *bounds = chunk.numbers("IiiII" + ("16x" if flags & _NINE_PATCH else ""))
        pivot = chunk.numbers("ii") if flags & _HAS_PIVOT else None
        keys[frame] = Box._make((*bounds, pivot)) if all(bounds[2:]) else None
    # A key holds from its frame until the next key.
    boxes: list[Box | None] = [keys.get(0)]
    for frame in range(1, frames):
        boxes.append(keys.get(frame, boxes[-1]))
    return Slice(name, tuple(boxes))


def _tile_set(chunk: Cursor) -> tuple[int, AsepriteTileSet]:
    number, flags, count, width, height = chunk.numbers("3IHH16x")
    _name(chunk)
    if not width or not height:
        raise DamagedError("a tile set is not valid")
    if not flags & _HAS_TILES:
        return number, AsepriteTileSet((width, height), None)
    chunk.take(8 * (flags & 1))  # It may link to another file as well.
    pixels = Pixels((width, height * count), chunk.take(*chunk.numbers("I")))
    return number, AsepriteTileSet((width, height), pixels)
