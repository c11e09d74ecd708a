"""A link's value: the index of an object among all of its map's, from the first layer on."""

from collections import defaultdict
from collections.abc import Sequence

from cartsmith.base.text.yamlfile import shown, suggest
from cartsmith.codegen.integers import index_type
from cartsmith.gfx.read.tiled.level import Level


class Links:
    """The methods raise ValueError with a cause and a hint."""

    def __init__(self, levels: Sequence[Level]) -> None:
        self._levels = levels
        most = max(len(level.objects) for level in levels)
        self.c_type, self.none = index_type(most)
        self._ids = [{o.id: n for n, o in enumerate(level.objects)} for level in levels]
        self._names: list[dict[str, list[int]]] = [defaultdict(list) for _ in levels]
        for names, level in zip(self._names, levels, strict=True):
            for number, each in enumerate(level.objects):
                names[each.name.strip().casefold()].append(number)

    def by_id(self, map_: int, id_: int) -> int:
        if id_ and id_ not in self._ids[map_]:
            cause = f"it links to object {id_}, which is hidden or has been deleted"
            raise ValueError(cause, "choose the object again in Tiled")
        return self._ids[map_][id_] if id_ else self.none

    def by_name(self, map_: int, name: str) -> int:
        if not name.strip():
            return self.none
        level, found = self._levels[map_], self._names[map_].get(name.strip().casefold(), [])
        file = level.owner.file.name
        if len(found) > 1:
            raise ValueError(
                f"{len(found)} objects of {file} are named {shown(name)}", "rename one"
            )
        if not found:
            nearest = suggest(name, (each.name for each in level.objects))
            hint = f"did you mean {shown(nearest)}?" if nearest else "give one that name in Tiled"
            raise ValueError(f"no object of {file} is named {shown(name)}", hint)
        return found[0]
