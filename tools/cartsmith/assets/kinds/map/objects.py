"""A Tiled map's object layers, as arrays of one record type.

NAME_object_t    x, y, width, height, type, then the custom properties in the order of their names
NAME_LAYER       a layer's objects, and NAME_LAYER_COUNT their number
NAME_TYPE_TYPE   a type's number, from 1. An object without a type has 0
NAME_OBJECT_X    and _Y: the top left of each object whose name no other has
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cartsmith.assets.kinds.map.tables import c_type, new_symbol
from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import Array, NamedData, Record
from cartsmith.codegen.names import c_name
from cartsmith.gfx.read.tiled.level import Level
from cartsmith.gfx.read.tiled.objects import MapObject
from cartsmith.gfx.read.tiled.painting import MAX_PROPERTIES

_MAX_TYPES = 255
_MAX_LAYERS = 255
_COORDINATES = range(-0x8000, 0x8000)
_BOX = ("x", "y", "width", "height")


def add_objects(data: NamedData, level: Level, listed_types: Sequence[str] | None) -> None:
    file, layers = level.root.file, level.object_layers
    objects = [each for layer in layers for each in layer.objects]
    if len(layers) > _MAX_LAYERS:
        raise CartsmithError(f"it has more object layers than {_MAX_LAYERS}", file=file)
    types = _add_types(data, objects, listed_types, file)
    properties = sorted({name for each in objects for name in each.properties})
    record = _record(data.name, objects, properties, file)
    for name, line, own in layers:
        what = f"the object layer {name!r}"
        symbol = new_symbol(data, name, what, file, line)
        rows = [
            [*_box(each, file), types[each.type], *(each.properties.get(p, 0) for p in properties)]
            for each in own
        ]
        # C has no empty array, and a loop over an empty layer must still compile.
        data.arrays.append(Array(record, symbol, rows or [[0] * len(record.fields)]))
        count = new_symbol(data, f"{symbol.removeprefix(f'{data.name}_')}_COUNT", what, file, line)
        data.macros[count] = len(rows)
    uses = Counter(each.name for each in objects)
    for each in objects:
        if each.name and uses[each.name] == 1:
            for axis, value in ("X", each.x), ("Y", each.y):
                what = f"the name of {each.label}"
                symbol = new_symbol(data, f"{each.name}_{axis}", what, file, each.line)
                data.macros[symbol] = value if value >= 0 else f"({value})"


def _add_types(
    data: NamedData, objects: Sequence[MapObject], listed: Sequence[str] | None, file: Path
) -> dict[str, int]:
    names = sorted({each.type for each in objects} - {""}) if listed is None else listed
    if len(names) > _MAX_TYPES:
        raise CartsmithError(
            f"its objects have {len(names)} types, over the limit of {_MAX_TYPES}",
            file=file,
            hint="an object with no type or class takes its name as one",
        )
    numbers = {"": 0} | {name: number for number, name in enumerate(names, 1)}
    for each in objects:
        if each.type not in numbers:
            cause = f"{each.label} has the type {each.type!r}, which is not among 'object_types'"
            raise CartsmithError(cause, file=file, line=each.line, hint="add it in assets.yaml")
    for name in names:
        data.macros[new_symbol(data, f"TYPE_{name}", f"the type {name!r}", file)] = numbers[name]
    return numbers


def _record(
    name: str, objects: Sequence[MapObject], properties: Sequence[str], file: Path
) -> Record:
    if len(properties) > MAX_PROPERTIES:
        cause = f"its objects have {len(properties)} properties, over the limit of {MAX_PROPERTIES}"
        raise CartsmithError(cause, file=file)
    fields = dict.fromkeys(_BOX, "int16_t") | {"type": "uint8_t"}
    for typed in properties:
        what, field = f"the object property {typed!r}", c_name(typed)
        if field in fields:
            line = next(each.line for each in objects if typed in each.properties)
            cause = f"{what} would be the field {field}, and that name is taken"
            raise CartsmithError(cause, file=file, line=line, hint="rename it in Tiled")
        fields[field] = c_type([each.properties.get(typed, 0) for each in objects], what, file)
    return Record(f"{name}_object_t", tuple((c, field) for field, c in fields.items()), is_new=True)


def _box(each: MapObject, file: Path) -> tuple[int, ...]:
    box = each.x, each.y, each.width, each.height
    if not all(number in _COORDINATES for number in box):
        cause = f"{each.label} is too far away or too large for 16 bits"
        raise CartsmithError(cause, file=file, line=each.line, hint="move it onto the map")
    return box
