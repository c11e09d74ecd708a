"""Objects' types and rectangles, and the arrays that a map by itself has of them.

NAME_LAYER       a layer's objects, and NAME_LAYER_COUNT their number
NAME_OBJECT_X    and _Y: the top left of each object whose name no other has
NAME_LINKED(n)   a pointer to the object that a link leads to
"""

from collections import Counter
from collections.abc import Sequence

from cartsmith.assets.kinds.map.names import Names
from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import Array, NamedData, Record, Value
from cartsmith.gfx.read.tiled.level import Level
from cartsmith.gfx.read.tiled.objects import MapObject

BOX = ("x", "y", "width", "height")
_MAX_TYPES = 255
_MAX_LAYERS = 255
_COORDINATES = range(-0x8000, 0x8000)


def add_objects(
    data: NamedData, level: Level, record: Record, rows: Sequence[Sequence[Value]], has_links: bool
) -> None:
    """`rows` has one for each of `level.objects`."""
    file, names = level.root.file, Names(data, [])
    if len(level.object_layers) > _MAX_LAYERS:
        raise CartsmithError(f"it has more object layers than {_MAX_LAYERS}", file=file)
    start, linked = 0, ""
    for name, line, own in level.object_layers:
        what, end = f"the object layer {name!r}", start + len(own)
        symbol = names.new(name, what, file, line)
        # C has no empty array, and a loop over an empty layer must still compile.
        data.arrays.append(Array(record, symbol, rows[start:end] or [[0] * len(record.fields)]))
        count = names.new(f"{symbol.removeprefix(f'{data.name}_')}_COUNT", what, file, line)
        data.macros[count] = len(own)
        if own:
            linked += f"(n) < {end} ? &{symbol}[(n) - {start}] : "
        start = end
    if has_links and level.object_layers:
        symbol = names.new("LINKED", "the macro for links", file)
        data.macros[f"{symbol}(n)"] = f"({linked}(const {record.name} *)0)"
    uses = Counter(each.name for each in level.objects)
    for each in level.objects:
        if each.name and uses[each.name] == 1:
            for axis, value in ("X", each.x), ("Y", each.y):
                what = f"the name of {each.owner.label}"
                symbol = names.new(f"{each.name}_{axis}", what, file, each.owner.line)
                data.macros[symbol] = value if value >= 0 else f"({value})"


def type_numbers(levels: Sequence[Level], listed: Sequence[str] | None) -> dict[str, int]:
    objects = [each for level in levels for each in level.objects]
    names = sorted({each.type for each in objects} - {""}) if listed is None else listed
    if len(names) > _MAX_TYPES:
        raise CartsmithError(
            f"its objects have {len(names)} types, over the limit of {_MAX_TYPES}",
            file=levels[0].root.file,
            hint="an object with no type or class takes its name as one",
        )
    numbers = {"": 0} | {name: number for number, name in enumerate(names, 1)}
    for each in objects:
        if each.type not in numbers:
            label, file, line, _ = each.owner
            cause = f"{label} has the type {each.type!r}, which is not among 'object_types'"
            raise CartsmithError(cause, file=file, line=line, hint="add it in assets.yaml")
    return numbers


def box_of(each: MapObject) -> tuple[int, ...]:
    box = each.x, each.y, each.width, each.height
    if not all(number in _COORDINATES for number in box):
        label, file, line, _ = each.owner
        cause = f"{label} is too far away or too large for 16 bits"
        raise CartsmithError(cause, file=file, line=line, hint="move it onto the map")
    return box
