"""Gives each property of some objects, tiles or maps one type in C, and each of them a value.

A property that cannot be stored is left out with a warning. If the entry lists it in `properties`,
that is an error.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from pathlib import PurePosixPath
from typing import NamedTuple

from cartsmith.assets.ids import Ids, id_key
from cartsmith.assets.job import Asset
from cartsmith.assets.kinds.map.enums import Enums
from cartsmith.assets.kinds.map.keys import INTEGER_TYPES, TYPES
from cartsmith.assets.kinds.map.links import Links
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.yamlfile import shown
from cartsmith.codegen.data import Value
from cartsmith.codegen.integers import INTEGERS, smallest_integer
from cartsmith.codegen.strings import STRING_TYPE, Strings
from cartsmith.gfx.read.tiled.level import Level
from cartsmith.gfx.read.tiled.properties import Owner, Property

MAX_PROPERTIES = 64
_MAX_ERRORS = 20
_MAP_SUFFIXES = (".tmx", ".tmj")
_WHOLE_NUMBER = re.compile(r"\s*([-+]?[0-9]{1,12})(\.0*)?\s*")
_WORDS = {"": 0, "false": 0, "true": 1}
_SORTS = {"bool": "number", "int": "number", "object": "link", "string": "text", "file": "text"}


class Use(NamedTuple):
    """`owner` is its place in the list of owners, and `map` that of the map which it is in."""

    owner: int
    map: int
    place: Owner
    property: Property


class Field(NamedTuple):
    """`values` are by owner, and one that lacks the property has `absent`. Text is a string's.

    `first` is where a message about it points. If it `is_needed`, it must not be left out.
    """

    name: str
    c_type: str
    values: dict[int, int | str]
    absent: int | str
    first: Owner
    is_needed: bool
    has_links: bool = False

    def stored(self, owner: int, strings: Strings) -> Value:
        return strings.stored(self.values.get(owner, self.absent))


class FieldReader:
    def __init__(self, asset: Asset, levels: Sequence[Level], owners: Sequence[Owner]) -> None:
        """`owners` are all whose fields will be read."""
        self._file = levels[0].owner.file
        self._types = {id_key(name): type_ for name, type_ in asset.options.properties}
        self._ids = {name: asset.ids_of(name) for name in self._types.values() if name not in TYPES}
        self._arrivals = {id_key(at): id_key(to) for at, to in asset.options.arrivals}
        self.links = Links(levels)
        self._enum_names = {
            _key(name): each.custom
            for owner in owners
            for name, each in owner.properties.items()
            if each.custom in levels[0].project.enums or (each.custom and each.type == "string")
        }
        used = (p for each in owners for _, p in self._kept(each))
        self.enums = Enums(levels[0].project, used)
        self.warnings: dict[str, Problem] = {}
        self.errors: dict[Problem, None] = {}

    def read(
        self, owners: Sequence[tuple[int, Owner]], noun: str, more: Collection[str] = ()
    ) -> list[Field]:
        """Each owner has its map's number. `more` are properties that none of them need have."""
        uses: dict[str, list[Use]] = defaultdict(list, {name: [] for name in more})
        for number, (map_, owner) in enumerate(owners):
            for name, each in self._kept(owner):
                # A tile's empty link is there for the objects that show that tile.
                if (noun, each.type, each.value) != ("tile", "object", 0):
                    uses[name].append(Use(number, map_, owner, each))
        found = (self._field(name, uses[name], noun) for name in sorted(uses))
        fields = [each for each in found if each]
        if len(fields) > MAX_PROPERTIES:
            cause = f"its {noun}s have {len(fields)} properties, over the limit of {MAX_PROPERTIES}"
            hint = "give some the type `ignore` in 'properties'"
            raise CartsmithError(cause, file=self._file, hint=hint)
        return fields

    def _kept(self, owner: Owner) -> Iterable[tuple[str, Property]]:
        for name, each in owner.properties.items():
            type_ = self._types.get(_key(name))
            # To ignore a class is to ignore its members.
            is_ignored = (type_ or self._types.get(_key(name.partition(".")[0]))) == "ignore"
            if type_ == "enum" and each.type == "string":
                # One field must not have two numberings of a word.
                custom = each.custom or self._enum_names.setdefault(_key(name), name)
                yield name, each._replace(custom=custom)
            elif not is_ignored:
                yield name, each

    def _field(self, name: str, uses: Sequence[Use], noun: str) -> Field | None:
        type_, room_key = self._types.get(_key(name)), self._arrivals.get(_key(name))
        is_listed = bool(type_ or room_key)
        sorts = {_sort(each.property) for each in uses}
        sort = next((each for each in ("number", "link", "text") if each in sorts), None)
        read: Callable[[Use], int | str]
        c_type: str | None
        absent: int | str
        if room_key:
            c_type, absent = self.links.c_type, self.links.none
            read = partial(self._arrival, room_key)
        elif type_ in self._ids:
            ids = self._ids[type_]
            c_type, absent, read = ids.c_type, ids.none, lambda use: _id(ids, use.property)
        elif type_ == "string" or (sort == "text" and not type_):
            c_type, absent, read = STRING_TYPE, "", _text
        elif sort == "link":
            c_type, absent, read = self.links.c_type, self.links.none, self._link
        else:
            c_type, absent, read = "uint8_t" if type_ == "bool" else None, 0, self._number
        is_link = bool(room_key) or read == self._link
        values: dict[int, int | str] = {}
        for use in uses:
            try:
                if not is_listed:
                    _check_sort(use.property, sort, noun)
                values[use.owner] = _within(read(use), type_)
            except ValueError as error:
                self._refuse(use.place, name, noun, error, is_listed)
        if not values and not is_listed and not (sort and (sort, noun) != ("link", "tile")):
            return None
        numbers = [each for each in values.values() if isinstance(each, int)]
        c_type = type_ if type_ in INTEGERS else c_type or smallest_type(numbers)
        plain = (
            u for u in uses if u.property.type in ("bool", "int") and not u.property.is_default
        )
        first = next(plain, None)
        place = (first or uses[0]).place if uses else Owner("", self._file, None, {})
        is_needed = is_listed or (bool(first) and noun != "map")
        return Field(name, str(c_type), values, absent, place, is_needed, is_link)

    def _refuse(self, at: Owner, name: str, noun: str, error: ValueError, is_listed: bool) -> None:
        cause, hint = error.args
        if not is_listed:
            cause = f"the {noun} property {name!r} is left out here: {cause}"
            self.warnings.setdefault(cause, Problem.warning(cause, at.file, at.line, hint=hint))
            return
        self.errors[Problem(f"in {name!r} of {at.label}, {cause}", at.file, at.line, hint=hint)] = (
            None
        )
        if len(self.errors) == _MAX_ERRORS:
            raise CartsmithError([*self.errors, Problem("and there may be more", at.file)])

    def _number(self, use: Use) -> int:
        type_, value, custom, _ = use.property
        if isinstance(value, int):
            return value
        if custom and type_ == "string":
            return self.enums.number(custom, value)
        if whole := _WHOLE_NUMBER.fullmatch(value):
            return int(whole[1])
        if value.strip().lower() in _WORDS:
            return _WORDS[value.strip().lower()]
        raise ValueError(f"{shown(value)} is not a whole number", "make it an int in Tiled")

    def _link(self, use: Use) -> int:
        if use.property.type != "object":
            raise ValueError("it is a link to an object elsewhere", _ONE_TYPE)
        return self.links.by_id(use.map, use.property.value)

    def _arrival(self, room_key: str, use: Use) -> int:
        """Without a room, the object is in the same one."""
        if use.property.type == "object" and not use.property.value:
            return self.links.none
        if use.property.type != "string":
            raise ValueError("the name of an object is due", "make it a string in Tiled")
        rooms, room = self._ids.get(self._types.get(room_key, "")), use.map
        for name, each in use.place.properties.items():
            if rooms and _key(name) == room_key and _id_text(each):
                if (found := rooms.number(_id_text(each))) is None:
                    return self.links.none  # The room's own error says enough.
                room = found
        return self.links.by_name(room, use.property.value)


_ONE_TYPE = "give it one type everywhere, or list it in 'properties'"
_key = cache(id_key)


def smallest_type(values: Collection[int]) -> str:
    least, most = min(values, default=0), max(values, default=0)
    return smallest_integer(least, most, INTEGER_TYPES) or "uint32_t"


def _sort(each: Property) -> str | None:
    return "number" if each.custom and each.type == "string" else _SORTS.get(each.type)


def _check_sort(each: Property, sort: str | None, noun: str) -> None:
    if _sort(each) is None:
        hint = "make it an int, or give it the type `ignore` in 'properties'"
        raise ValueError(f"a {each.type} cannot be stored", hint)
    if _sort(each) != sort:
        raise ValueError(f"it is a {sort} elsewhere", _ONE_TYPE)
    if (sort, noun) == ("link", "tile"):
        raise ValueError("a tile cannot link to an object", "put it on an object")


def _within(value: int | str, type_: str | None) -> int | str:
    held = range(2) if type_ == "bool" else INTEGERS.get(type_ or "")
    if held and value not in held:
        cause = f"{value} does not fit {type_}, which holds {held[0]} to {held[-1]}"
        raise ValueError(cause, "change it, or its type in 'properties'")
    return value


def _text(use: Use) -> str:
    text = str(use.property.value)
    if re.search("[\0\ud800-\udfff]", text):
        raise ValueError("it has a character that is not text", "type it again")
    return text


def _id_text(each: Property) -> str:
    """A file counts as its name alone. Tiled may write one that is not set as "."."""
    text = str(each.value).strip()
    path = PurePosixPath(text.replace("\\", "/"))
    return path.stem if each.type == "file" or path.suffix.lower() in _MAP_SUFFIXES else text


def _id(ids: Ids, each: Property) -> int:
    if not (text := _id_text(each)):
        return ids.none
    if (number := ids.number(text)) is None:
        raise ValueError(f"{shown(text)} is not an id of {ids.entry}", ids.hint(text))
    return number
