"""The key `compress`: one stage after the converter, for every kind that takes it.

An asset has one format for all its arrays. The macros NAME_UNPACK and NAME_UNPACK_VRAM name the
kit's functions for that format. A converter cannot know those yet, so in a record it writes the
macro's name, and this stage puts the function in its place.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Converted
from cartsmith.assets.languages import C
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.codegen.compression import PACKERS
from cartsmith.codegen.data import Array, NamedData, Record, in_rows
from cartsmith.toolchain.compile.object_cache import Cache

_BEST = "best"
# Only this one can be read a part at a time. The others unpack in one go, and count in 16 bits.
_STREAMED = "rle"
_MOST_IN_ONE_GO = 0xFFFF
_WORK_RAM = 8192
# A tile's number reaches 256 tiles, of 16 bytes each.
_MOST_TILE_BYTES = 256 * 16
# What cartsmith/unpack.inc unpacks, for a game in assembly.
_FORMATS_IN_ASSEMBLY = ("zx0",)


def compressed(asset: Asset, made: Converted, cache: Cache | None = None) -> Converted:
    """Each packed array of the header gets a macro, ARRAY_SIZE, with its size when unpacked."""
    arrays = [array for array in made.data.all_arrays if array.compressible]
    if not arrays:
        cause = f"{asset.name} has no data of its own that can be compressed"
        warning = Problem.warning(cause, asset.file, hint="remove 'compress'")
        return made._replace(warnings=[*made.warnings, warning])

    contents = {array.name: _content(asset, array) for array in arrays}
    chosen, packed = _smallest(asset, contents, cache)
    unpackers: dict[str, str] = {}
    if chosen in _with_unpacker(asset):
        unpackers[f"{asset.name}_UNPACK"] = f"cs_{chosen}_unpack"
        unpackers[f"{asset.name}_UNPACK_VRAM"] = f"cs_{chosen}vram_unpack"
    sizes = {f"{n}_SIZE": a.length for a in arrays if a.in_header for n in (a.name, *a.aliases)}
    data = replace(
        _with_packed(made.data, packed, unpackers),
        includes=[*made.data.includes, "<cartsmith/unpack.h>"],
        macros=made.data.macros | sizes | unpackers | _tiles_for_vram(asset, made.data, sizes),
    )
    saved = made.data.rom_bytes - data.rom_bytes
    warnings = [*made.warnings, *_warnings(asset, arrays, saved)]
    return made._replace(data=data, warnings=warnings, saved_bytes=saved, compression=chosen)


def _with_unpacker(asset: Asset) -> Sequence[str]:
    return tuple(PACKERS) if asset.language == C else _FORMATS_IN_ASSEMBLY


def _content(asset: Asset, array: Array) -> bytes:
    if asset.compress != _STREAMED and array.length > _MOST_IN_ONE_GO:
        raise CartsmithError(
            f"{array.name} has {array.length:,} bytes, "
            f"and `compress: {asset.compress}` takes {_MOST_IN_ONE_GO:,}",
            file=asset.file,
            hint=f"split it, or use `compress: {_STREAMED}`",
        )
    return bytes(cast(int, value) for row in array.rows for value in row)


def _smallest(
    asset: Asset, contents: dict[str, bytes], cache: Cache | None
) -> tuple[str, dict[str, bytes]]:
    """The format, and each array's packed bytes. In a tie, the quicker to unpack comes first."""
    formats = _with_unpacker(asset) if asset.compress == _BEST else [str(asset.compress)]
    packed = {content: _packed(content, formats, cache) for content in set(contents.values())}
    tried = {
        name: {array: packed[content][n] for array, content in contents.items()}
        for n, name in enumerate(formats)
    }
    return min(tried.items(), key=lambda each: sum(map(len, each[1].values())))


def _packed(content: bytes, formats: Sequence[str], cache: Cache | None) -> list[bytes]:
    """In each format. With the cache, an edit to one room of a world packs only that room."""
    key = cache.key("packed", *formats, content) if cache else ""
    if not (packed := cache and cache.get(key)):
        packed = [PACKERS[name](content) for name in formats]
        if cache:
            cache.put(key, *packed)
    return packed


def _with_packed(data: NamedData, packed: dict[str, bytes], unpackers: dict[str, str]) -> NamedData:
    def changed(array: Array) -> Array:
        if array.compressible:
            return array._replace(rows=in_rows(packed[array.name]))
        if isinstance(array.element, Record):
            rows = [[unpackers.get(str(value), value) for value in row] for row in array.rows]
            return array._replace(rows=rows)
        return array

    parts = [_with_packed(part, packed, unpackers) for part in data.parts]
    return replace(data, arrays=list(map(changed, data.arrays)), parts=parts)


def _tiles_for_vram(asset: Asset, data: NamedData, sizes: dict[str, int]) -> dict[str, str]:
    """The macro that CS_UNPACK_BKG_TILES of <cartsmith/unpack.h> reads.

    For tiles that it would garble, that is an undefined name, which the compiler's error shows.
    """
    tiles = f"{asset.name}_tiles"
    if asset.language != C or f"{tiles}_SIZE" not in sizes:
        return {}
    if data.macros.get(f"{asset.name}_COLORS_PER_PALETTE", 4) != 4:
        tiles = "only_2bpp_tiles_can_be_unpacked_straight_to_VRAM"
    elif sizes[f"{tiles}_SIZE"] > _MOST_TILE_BYTES:
        tiles = "only_256_tiles_can_be_unpacked_straight_to_VRAM"
    return {f"{asset.name}_CS_PACKED_TILES": tiles}


def _warnings(asset: Asset, arrays: Sequence[Array], saved: int) -> Iterator[Problem]:
    for array in arrays:
        if asset.compress != _STREAMED and array.length > _WORK_RAM:
            yield Problem.warning(
                f"{array.name} unpacks to {array.length:,} bytes, "
                f"and a DMG has only {_WORK_RAM:,} of work RAM",
                asset.file,
                hint=f"`compress: {_STREAMED}` can be unpacked a part at a time",
            )
    if saved < 0 and asset.compress != _BEST:
        cause = f"`compress: {asset.compress}` makes {asset.name} {-saved:,} bytes larger"
        yield Problem.warning(cause, asset.file, hint="remove 'compress', or use `compress: best`")
