"""What some Tiled maps have in common in C: one struct for their objects, one numbering of types
and enums, and the same tables of tile properties. A single map is a sequence of one.

NAME_object_t    x, y, width, height, type, then the custom properties in the order of their names
NAME_TYPE_TYPE   a type's number, from 1. An object without a type has 0
NAME_ENUM_VALUE  each value of each enum that a property uses
NAME_NO_OBJECT   a link that leads nowhere
NAME_PROPERTY    a tile property: an entry for each value that a map can hold
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from cartsmith.assets.ids import id_key
from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.map.fields import Field, FieldReader
from cartsmith.assets.kinds.map.names import Names
from cartsmith.assets.kinds.map.objects import BOX, box_of, type_numbers
from cartsmith.base.errors import CartsmithError, Problem, suspecting
from cartsmith.base.text.yamlfile import suggest
from cartsmith.base.warned import keeping_warnings
from cartsmith.codegen.data import Array, NamedData, Record, Value, in_rows
from cartsmith.codegen.names import c_name
from cartsmith.codegen.strings import STRING_TYPE, Strings
from cartsmith.gfx.read.tiled.painting import Stack, TiledPicture
from cartsmith.gfx.read.tiled.properties import Owner

# One for each tile property. Text is a string's.
Values = tuple[int | str, ...]


@dataclass(frozen=True, kw_only=True)
class LaidOut(TiledPicture):
    """Map `number` of `layout`. `values` has those of each 8x8 square in turn."""

    layout: "Layout" = field(repr=False)
    number: int
    values: list[Values] = field(repr=False)


class Layout:
    """In a world, one table of each tile property serves all the maps.

    `warnings` grows as the methods are called. Those from before are among the first picture's.
    """

    def __init__(self, asset: Asset, maps: Sequence[TiledPicture], is_world: bool = False) -> None:
        self._asset, self._is_world = asset, is_world
        self._levels = levels = [each.level for each in maps]
        self._file = levels[0].owner.file
        self.warnings: list[Problem] = []
        self._types = type_numbers(levels, asset.options.object_types)
        self._starts = [*accumulate((len(each.objects) for each in levels), initial=0)]
        tiles = [*dict.fromkeys(tile for each in levels for tile in each.tile_sets.described)]
        self._tile_numbers = {tile: number for number, tile in enumerate(tiles)}
        self._stack_values: dict[Stack, Values] = {}
        with suspecting(file for each in maps for file in each.read):
            self._read_fields([tile.owner for tile in tiles])
        self.pictures = [self._laid_out(each, number) for number, each in enumerate(maps)]
        self.warnings = []

    def _read_fields(self, tiles: Sequence[Owner]) -> None:
        levels = self._levels
        objects = [(n, each.owner) for n, level in enumerate(levels) for each in level.objects]
        # The members of a listed type are fields even where no object has that type.
        objects += [
            (0, each)
            for each in levels[0].project.objects_of(self._asset.options.object_types or ())
        ]
        maps = [(n, level.owner) for n, level in enumerate(levels)]
        owners = [*(owner for _, owner in objects + maps), *tiles]
        self._reader = reader = FieldReader(self._asset, levels, owners)
        with keeping_warnings(lambda: (*self.warnings, *reader.warnings.values())):
            self.tile_fields = [
                *filter(self._fits_table, reader.read([(0, t) for t in tiles], "tile"))
            ]
            self._own_fields = reader.read(maps, "map")
            found = reader.read(objects, "object", self._unused(owners))
            if reader.errors:
                raise CartsmithError(list(reader.errors))
            self._object_fields = self._named(found, "object", (*BOX, "type"))
        self.warnings += reader.warnings.values()
        own = [(each.c_type, c_name(each.name)) for each in self._object_fields]
        members = *(("int16_t", name) for name in BOX), ("uint8_t", "type"), *own
        self.object_record = Record(f"{self._asset.name}_object_t", members, is_new=True)

    def _unused(self, owners: Sequence[Owner]) -> list[str]:
        """Listed properties that nothing has. Objects get their fields, so that C can name them."""
        options, names = self._asset.options, {n for each in owners for n in each.properties}
        listed = dict.fromkeys(at for at, _ in options.arrivals) | dict(options.properties)
        keys, listed_keys = set(map(id_key, names)), set(map(id_key, listed))
        unused = [n for n, type_ in listed.items() if type_ != "ignore" and id_key(n) not in keys]
        others = sorted(name for name in names if id_key(name) not in listed_keys)
        for name in unused:
            if nearest := suggest(name, others):
                cause = f"'properties' lists {name!r}, which nothing in Tiled has"
                hint = f"did you mean {nearest!r}? If not, list that too"
                self.warnings.append(Problem.warning(cause, self._file, hint=hint))
        return unused

    def _fits_table(self, each: Field) -> bool:
        if "32" in each.c_type:
            least, most = (pick([0, *map(int, each.values.values())]) for pick in (min, max))
            why = f"runs from {least} to {most} as {each.c_type}, and a table has at most 16 bits"
            self._leave_out(each, "tile", why, None)
        return "32" not in each.c_type

    def _named(self, found: Sequence[Field], noun: str, taken: Collection[str]) -> list[Field]:
        """Those that can have their names in a struct."""
        kept: dict[str, Field] = {}
        for each in sorted(found, key=lambda each: not each.is_needed):
            if (name := c_name(each.name)) in kept or name in taken:
                why = f"would be the field {name}, and that name is taken"
                self._leave_out(each, noun, why, "rename it in Tiled")
            else:
                kept[name] = each
        return sorted(kept.values(), key=lambda each: each.name)

    def _leave_out(self, each: Field, noun: str, why: str, hint: str | None) -> None:
        what, (_, file, line, _) = f"the {noun} property {each.name!r}", each.first
        if each.is_needed:
            raise CartsmithError(f"{what} {why}", file=file, line=line, hint=hint)
        self.warnings.append(
            Problem.warning(f"{what} is left out: it {why}", file, line, hint=hint)
        )

    def _laid_out(self, picture: TiledPicture, number: int) -> LaidOut:
        values = list(map(self._values_of, picture.stacks))
        # Metatiles that differ in their properties can still share their tiles.
        has_marks = self.tile_fields and not self._asset.options.metatiles
        own: dict[str, Any] = {
            "marks": values if has_marks else (),
            "shares_marks": self._is_world,
            "warnings": (*picture.warnings, *(() if number else self.warnings)),
        }
        return LaidOut(**vars(picture) | own, layout=self, number=number, values=values)

    def _values_of(self, stack: Stack) -> Values:
        """A tile changes only the properties that it has, so grass over a wall stays solid."""
        if stack not in self._stack_values:
            tiles = [self._tile_numbers[tile] for tile in reversed(stack)]
            self._stack_values[stack] = tuple(
                next((each.values[n] for n in tiles if n in each.values), each.absent)
                for each in self.tile_fields
            )
        return self._stack_values[stack]

    @property
    def has_links(self) -> bool:
        return any(each.has_links for each in (*self._object_fields, *self._own_fields))

    @property
    def facts(self) -> list[str]:
        """For the report."""
        groups = {"tile": self.tile_fields, "object": self._object_fields, "map": self._own_fields}
        return [
            f"{noun} properties: {', '.join(each.name for each in own)}"
            for noun, own in groups.items()
            if own
        ]

    def define(self, data: NamedData) -> None:
        """Adds the constants that are the same for all the maps."""
        names = Names(data, self.warnings)
        for name, number in self._types.items():
            if name:
                data.macros[names.new(f"TYPE_{name}", f"the type {name!r}", self._file)] = number
        if self.has_links:
            data.macros[names.new("NO_OBJECT", "no object", self._file)] = self._reader.links.none
        file = self._levels[0].project.file or self._file
        for enum, word, number in self._reader.enums.constants():
            what = f"the constant for {word!r} of {enum!r}"
            if symbol := names.if_free(f"{enum}_{word}", what, file, None):
                data.macros[symbol] = number

    def object_rows(self, number: int, strings: Strings) -> list[list[Value]]:
        """All the objects of a map, from its first layer on."""
        return [
            [
                *box_of(each),
                self._types[each.type],
                *(own.stored(owner, strings) for own in self._object_fields),
            ]
            for owner, each in enumerate(self._levels[number].objects, self._starts[number])
        ]

    def map_fields(self, taken: Collection[str]) -> list[tuple[str, str]]:
        """The type and name of each of the maps' own properties, for a struct that has `taken`."""
        self._own_fields = self._named(self._own_fields, "map", taken)
        return [(each.c_type, c_name(each.name)) for each in self._own_fields]

    def map_row(self, number: int, strings: Strings) -> list[Value]:
        return [each.stored(number, strings) for each in self._own_fields]

    def add_own_properties(self, data: NamedData, number: int) -> None:
        """For a map by itself: a macro for each number, and an array for each string."""
        names = Names(data, self.warnings)
        for each in self._own_fields:
            value = each.values.get(number, each.absent)
            if not (symbol := self._symbol(names, each, "map")):
                continue
            if isinstance(value, str):
                data.arrays.append(Array("char", symbol, in_rows(value.encode() + b"\0")))
            else:
                data.macros[symbol] = value if value >= 0 else f"({value})"

    def add_tile_tables(self, data: NamedData, values: Sequence[Values], strings: Strings) -> None:
        """`values` are those of each number that a map can hold."""
        names = Names(data, self.warnings)
        for each, table in zip(self.tile_fields, zip(*values, strict=True), strict=True):
            if not (symbol := self._symbol(names, each, "tile")):
                continue
            if each.c_type == STRING_TYPE:
                labels = [[strings.stored(str(text))] for text in table]
                data.arrays.append(Array("char* const", symbol, labels))
            else:
                data.arrays.append(Array(each.c_type, symbol, in_rows(table)))

    def _symbol(self, names: Names, each: Field, noun: str) -> str | None:
        name = names.new if each.is_needed else names.if_free
        return name(
            each.name, f"the {noun} property {each.name!r}", each.first.file, each.first.line
        )
