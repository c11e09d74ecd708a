"""What a Tiled map by itself gives a game, beside its picture."""

from collections.abc import Sequence

from cartsmith.assets.kinds.map.animations import add_animations, animation_facts
from cartsmith.assets.kinds.map.layout import LaidOut, Values
from cartsmith.assets.kinds.map.objects import add_objects
from cartsmith.base.errors import Problem
from cartsmith.codegen.data import NamedData
from cartsmith.codegen.strings import Strings
from cartsmith.gfx.model.graphics import Graphics


def add_from_tiled(
    data: NamedData, tiled: LaidOut, graphics: Graphics, values: Sequence[Values]
) -> list[Problem]:
    """`values` are the tile properties of each number that the map can hold."""
    layout, strings = tiled.layout, Strings(data.name)
    known = len(layout.warnings)
    record = layout.object_record._replace(name=f"{data.name}_object_t")
    rows = layout.object_rows(tiled.number, strings)
    add_objects(data, tiled.level, record, rows, layout.has_links)
    layout.add_tile_tables(data, values, strings)
    layout.define(data)
    add_animations(data, [graphics], file=tiled.file)
    layout.add_own_properties(data, tiled.number)
    data.arrays[:0] = strings.arrays
    return layout.warnings[known:]


def facts_of(tiled: LaidOut, graphics: Graphics) -> list[str]:
    facts = [*tiled.layout.facts, *animation_facts([graphics])]
    if layers := tiled.level.object_layers:
        facts.append("objects: " + ", ".join(f"{len(o)} in {name}" for name, _, o in layers))
    return facts
