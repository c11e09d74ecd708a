"""A world's pictures: one for each room, and then perhaps the tile that surrounds small rooms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, cast

from PIL import Image

from cartsmith.assets.ids import id_key
from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.map.description import LONGEST_SIDE
from cartsmith.assets.kinds.map.layout import LaidOut, Layout
from cartsmith.assets.kinds.map.loading import load_maps
from cartsmith.assets.kinds.picture import Made
from cartsmith.assets.kinds.world.names import room_files, room_names
from cartsmith.base.errors import CartsmithError, Problem, suspecting
from cartsmith.gfx.diagnose.picture_warnings import SCREEN
from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.read.png import ALPHA_OPAQUE
from cartsmith.gfx.read.tiled.painting import TiledPicture

MAX_OBJECTS = 255
MAX_OBJECTS_IN_ALL = 0xFFFF
_MOST_LISTED_ROOMS = 3
_MOST_LISTED_DOORS = 20
_PLACE = re.compile(r"\(-?\d+, -?\d+\)")


class Room(NamedTuple):
    name: str
    made: Made
    tiled: LaidOut


def load_rooms(asset: Asset) -> list[Picture]:
    room_names(asset)  # It refuses too many rooms before any is read.
    maps = load_maps(asset, room_files(asset))
    with suspecting(file for each in maps for file in each.read):
        _check_limits(maps)
    pictures: list[Picture] = [*Layout(asset, maps, is_world=True).pictures]
    with suspecting(file for each in maps for file in each.read):
        if lost := [*islice(_doors_with_no_arrival(asset, maps), _MOST_LISTED_DOORS)]:
            raise CartsmithError(lost)
    small = (each for each in maps if each.image.width < SCREEN[0] or each.image.height < SCREEN[1])
    if asset.options.surround and (first := next(small, None)):
        pictures.append(_darkest_tile(first))
    return pictures


def rooms_of(world: Made) -> list[Room]:
    pairs = zip(room_names(world.asset), (world, *world.others), strict=False)
    return [Room(name, made, cast(LaidOut, made.picture)) for name, made in pairs]


def surround_of(world: Made) -> Made | None:
    last = (world, *world.others)[-1]
    return None if isinstance(last.picture, LaidOut) else last


def warnings_about(world: Made) -> list[Problem]:
    return once_each((r.name, each) for r in rooms_of(world) for each in r.made.graphics.warnings)


def once_each(rooms_warnings: Iterable[tuple[str, Problem]]) -> list[Problem]:
    """Rooms repeat the mistakes of their tile sets and of the room that they were copied from. So
    each cause is given for the first room that has it, and names the others.
    """
    by_cause: dict[str, dict[str, list[Problem]]] = defaultdict(dict)
    for name, warning in rooms_warnings:
        by_cause[_PLACE.sub("", warning.cause)].setdefault(name, []).append(warning)
    warnings: list[Problem] = []
    for by_room in by_cause.values():
        (_, (first, *later)), *others = by_room.items()
        if names := [name for name, own in others if own[0] != first]:
            unlisted = len(names) - _MOST_LISTED_ROOMS
            listed = ", ".join(names[:_MOST_LISTED_ROOMS])
            listed += f" and {unlisted} more" if unlisted > 0 else ""
            first = replace(first, cause=f"{first.cause} (also in {listed})")
        warnings += first, *later
    return warnings


def _check_limits(maps: Sequence[TiledPicture]) -> None:
    total = 0
    for each in maps:
        count = len(each.level.objects)
        total += count
        if (side := max(each.image.size)) > LONGEST_SIDE:
            cause = f"a side has {side:,} pixels, over the limit of {LONGEST_SIDE:,}"
        elif count > MAX_OBJECTS:
            cause = f"it has {count:,} objects, over the limit of {MAX_OBJECTS} for a room"
        elif total > MAX_OBJECTS_IN_ALL:
            cause = f"with this room, the world's objects pass the limit of {MAX_OBJECTS_IN_ALL:,}"
        else:
            continue
        raise CartsmithError(cause, file=each.file, hint="split it")


def _doors_with_no_arrival(asset: Asset, maps: Sequence[TiledPicture]) -> Iterator[Problem]:
    """The game would look for the hero's place past the end of its objects."""
    for at, to in asset.options.arrivals:
        for label, file, line, properties in (o.owner for m in maps for o in m.level.objects):
            # Tiled may write a file that is not set as ".".
            given = {id_key(n) for n, p in properties.items() if str(p.value or "").strip(" .")}
            if id_key(to) in given and id_key(at) not in given:
                hint = f"give it the string property {at!r}, with the name of an object there"
                yield Problem(f"{label} has {to!r}, but no {at!r}", file, line, hint=hint)


def _darkest_tile(room: Picture) -> Picture:
    """A tile of one colour, which is among the room's, and so needs no palette of its own."""
    shown = room.image.getchannel("A").point(lambda alpha: 255 * (alpha >= ALPHA_OPAQUE))
    greys = Image.composite(room.image.convert("L"), Image.new("L", shown.size, 255), shown)
    levels = greys.tobytes()
    y, x = divmod(levels.index(min(levels)), greys.width)

    def filled(image: Image.Image) -> Image.Image:
        return image.crop((x, y, x + 1, y + 1)).resize((TILE_SIDE,) * 2, Image.Resampling.NEAREST)

    indices = room.indices and filled(room.indices)
    return Picture(
        room.file, filled(room.image), indices, room.entries, entry_colors=room.entry_colors
    )
