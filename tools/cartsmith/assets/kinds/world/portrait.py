"""How the report shows a world: what the rooms share, and a row for each room."""

from collections import Counter

from cartsmith.assets.kind import Figure, Listing, Portrait
from cartsmith.assets.kinds.map.animations import animation_facts
from cartsmith.assets.kinds.map.tables import metatiles_of
from cartsmith.assets.kinds.picture import Made, art_figures
from cartsmith.assets.kinds.world.rooms import Room, rooms_of
from cartsmith.gfx.read.png import png_bytes
from cartsmith.gfx.write.drawing import Screen, preview


def portrait_of(world: Made) -> Portrait:
    rooms, options = rooms_of(world), world.graphics.options
    facts = [f"rooms: {len(rooms)}"]
    if world.asset.options.metatiles:
        facts.append(f"{len(metatiles_of([room.made for room in rooms], [])[0])} metatiles")
    facts += rooms[0].tiled.layout.facts
    facts += animation_facts([room.made.graphics for room in rooms])
    consoles: dict[Screen, bool] = {"dmg": options.dmg, "cgb": options.cgb}
    screens = [screen for screen, is_target in consoles.items() if is_target]
    headings = "number", "room", "pixels", "objects", *(f"on a {s.upper()}" for s in screens)
    rows = [_row(room, screens) for room in rooms]
    return Portrait(facts, art_figures(world), [Listing("Rooms", headings, rows)])


def _row(room: Room, screens: list[Screen]) -> list[str | list[Figure]]:
    width, height = room.made.graphics.frame
    types = Counter(each.type or "with no type" for each in room.tiled.level.objects)
    objects = "\n".join(f"{count} {name}" for name, count in sorted(types.items()))
    drawn = [[Figure(room.name, png_bytes(preview(room.made.graphics, s)), 1)] for s in screens]
    return [str(room.tiled.number), room.name, f"{width}x{height}", objects, *drawn]
