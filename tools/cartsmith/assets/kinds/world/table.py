"""A world's data. kit/src/world.s reads the table.

NAME                      a NAME_room_t for each room: _FIELDS, then the maps' own properties
NAME_ROOM_map             a room's cells, row by row. Each room is a part, which goes in any bank
NAME_ROOM_map_attributes  their attributes, if the cells are tiles and a CGB runs the game
NAME_ROOM_objects         its objects, from its first layer on

The header has no place of an object and no length of an array that painting changes. So those
edits compile no C.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from cartsmith.assets.ids import Ids, id_in_c
from cartsmith.assets.kinds.map.animations import add_animations
from cartsmith.assets.kinds.map.description import (
    MOST_RAM,
    has_attributes_by_cell,
    has_packed_tiles,
    initializer,
    ram_bytes,
)
from cartsmith.assets.kinds.map.layout import Values
from cartsmith.assets.kinds.map.names import RESERVED
from cartsmith.assets.kinds.map.tables import add_metatiles, metatiles_of, values_by_tile
from cartsmith.assets.kinds.picture import Made
from cartsmith.assets.kinds.world.names import name_is_taken
from cartsmith.assets.kinds.world.rooms import Room, once_each, rooms_of, surround_of
from cartsmith.assets.languages import C
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.codegen.data import AUTO_BANK, Array, BankOf, NamedData, Record, Value
from cartsmith.codegen.strings import Strings
from cartsmith.rom.header import BANK_SIZE

_FIELDS = {
    "width": "uint16_t",
    "height": "uint16_t",
    "bank": "uint8_t",
    "cells": "const uint8_t*",
    "attributes": "const uint8_t*",
    "first_object": "uint16_t",
    "object_count": "uint8_t",
    "objects": "const struct {}_object_t*",
}
# What a picture has, but is true only of the first room.
_OF_ONE_MAP = ("WIDTH", "HEIGHT", "MAP_ATTRIBUTES", "map")
_ADDED_LATER = (*RESERVED, "tiles_SIZE", "CS_PACKED_TILES")
_SMALLER = "split the room, or use `metatiles: true`"


def add_world(data: NamedData, world: Made) -> list[Problem]:
    """`data` starts as that of the first room's picture."""
    rooms, strings = rooms_of(world), Strings(data.name)
    layout, warnings = rooms[0].tiled.layout, list[Problem]()
    _keep_shared(data, world)
    cells, values = _cells(data, rooms, warnings)
    data.includes.append("<cartsmith/world.h>")
    counts = [len(room.tiled.level.objects) for room in rooms]
    data.define(MOST_OBJECTS=max(*counts, 1), OBJECT_COUNT=sum(counts))
    data.define(CS_WORLD=_description(data, world, rooms, cells))
    _add_rooms(data, rooms, cells, strings)
    layout.add_tile_tables(data, values, strings)
    layout.define(data)
    moving = NamedData(f"{data.name}_tile_animations", AUTO_BANK)
    add_animations(data, [room.made.graphics for room in rooms], moving, world.asset.file)
    # With its strings always in view, a game needs no switch of banks to read an object.
    texts = NamedData(f"{data.name}__strings", None, arrays=strings.arrays)
    data.parts.extend(part for part in (moving, texts) if part.arrays)
    _name_objects(data, rooms)
    for piece in data, moving:
        piece.arrays[:] = [a._replace(hides_length=a.name != data.name) for a in piece.arrays]
    return [*once_each((Path(str(each.file)).stem, each) for each in warnings), *layout.warnings]


def _keep_shared(data: NamedData, world: Made) -> None:
    starts = tuple(f"{data.name}_{each}" for each in _OF_ONE_MAP)
    for macro in [name for name in data.macros if name.startswith(starts)]:
        del data.macros[macro]
    data.arrays[:] = [
        array._replace(compressible=array.compressible and has_packed_tiles(world))
        for array in data.arrays
        if not array.name.startswith(starts)
    ]


def _cells(
    data: NamedData, rooms: Sequence[Room], warnings: list[Problem]
) -> tuple[list[bytes], list[Values]]:
    """Each room's cells, and the tile properties of each value that a cell can have."""
    maps = [room.made for room in rooms]
    if not maps[0].asset.options.metatiles:
        return [each.graphics.tilemap for each in maps], values_by_tile(maps)
    metatiles, cells = metatiles_of(maps, warnings)
    add_metatiles(data, maps[0], metatiles)
    del data.macros[f"{data.name}_METATILE_COUNT"]
    return cells, [each.values for each in metatiles]


def _description(
    data: NamedData, world: Made, rooms: Sequence[Room], cells: Sequence[bytes]
) -> str:
    """The last fields of a cs_world_t."""
    asset, unpacker = world.asset, None
    if asset.compress:
        unpacker = f"{data.name}_UNPACK"
    elif asset.options.metatiles and asset.bank is not None:
        # The scroller reads cells and metatiles together, and only one bank is in view.
        unpacker = "cs_world_copy"
    most, largest = max((len(own), number) for number, own in enumerate(cells))
    if (needed := ram_bytes(world, most if unpacker else 0)) > MOST_RAM and asset.language == C:
        key = "compress" if asset.compress else "bank"
        raise CartsmithError(
            f"the kit needs {needed:,} bytes of RAM for this room, over the limit of {MOST_RAM:,}",
            file=rooms[largest].tiled.file,
            hint=f"{_SMALLER}; without '{key}', a room is drawn from the ROM",
        )
    surround = "0"
    if around := surround_of(world):
        surround, cell = f"{data.name}__surround", around.graphics.tilemap + around.graphics.attrmap
        data.arrays.append(Array("uint8_t", surround, [cell], is_for_kit=True))
    shared = initializer(data, world, "CS_WORLD_NO_SIZE", ("0", "0"), most, unpacker)
    return f"{surround}, {shared}"


def _add_rooms(
    data: NamedData, rooms: Sequence[Room], cells: Sequence[bytes], strings: Strings
) -> None:
    layout, name = rooms[0].tiled.layout, data.name
    own_fields = layout.map_fields(_FIELDS)
    taken = {*data.macros, *(n for each in data.arrays for n in (each.name, *each.aliases))}
    taken |= {f"{name}_{each}" for each in _ADDED_LATER}
    starts = accumulate((len(room.tiled.level.objects) for room in rooms), initial=0)
    rows: list[list[Value]] = []
    for room, own_cells, first_object in zip(rooms, cells, starts, strict=False):
        part = _part(f"{name}_{id_in_c(room.name)}", room, own_cells, strings)
        for symbol in part.name, *(array.name for array in part.arrays):
            if symbol in taken:
                raise name_is_taken(symbol, room.tiled.file)
            taken.add(symbol)
        data.parts.append(part)
        cell_array, *attributes, objects = part.arrays
        rows.append(
            [
                *room.made.graphics.frame,
                BankOf(part.name),
                cell_array.name,
                attributes[0].name if attributes else 0,
                first_object,
                objects.length,
                objects.name,
                *layout.map_row(room.tiled.number, strings),
            ]
        )
    fields = *((c_type.format(name), field) for field, c_type in _FIELDS.items()), *own_fields
    data.arrays.append(Array(Record(f"{name}_room_t", fields, is_new=True), name, rows))
    Ids(name, [room.name for room in rooms]).define(data)


def _part(name: str, room: Room, cells: bytes, strings: Strings) -> NamedData:
    layout, part = room.tiled.layout, NamedData(name, AUTO_BANK)
    part.add_bytes("map", cells)
    if has_attributes_by_cell(room.made):
        part.add_bytes("map_attributes", room.made.graphics.attrmap)
    objects = layout.object_rows(room.tiled.number, strings)
    part.arrays.append(Array(layout.object_record, f"{name}_objects", objects))
    part.arrays[:] = [array._replace(in_header=False) for array in part.arrays]
    if part.rom_bytes > BANK_SIZE and not room.made.asset.compress:
        cause = f"the room takes {part.rom_bytes:,} bytes, and a ROM bank holds {BANK_SIZE:,}"
        raise CartsmithError(cause, file=room.tiled.file, hint=_SMALLER)
    return part


def _name_objects(data: NamedData, rooms: Sequence[Room]) -> None:
    """NAME_ROOM_OBJECT_X is the index of the room's only object named X."""
    for room in rooms:
        names = [id_in_c(each.name) for each in room.tiled.level.objects]
        uses = Counter(names)
        for index, name in enumerate(names):
            if name and uses[name] == 1:
                symbol = f"{data.name}_{id_in_c(room.name)}_OBJECT_{name}"
                if symbol in data.macros:
                    raise name_is_taken(symbol, room.tiled.file)
                data.macros[symbol] = index
