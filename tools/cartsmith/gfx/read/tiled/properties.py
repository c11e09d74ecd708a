"""Custom properties, and the enums and classes that a Tiled project defines for them."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cartsmith.gfx.read.tiled.documents import Files, Node, whole

MAX_MEMBERS = 1024
_JSON_TYPES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}


class Property(NamedTuple):
    """`type` is Tiled's word, and `custom` the name of its enum or class. The value of a bool, an
    int or a link to an object is a number, that of a class its members, and any other is text.
    """

    type: str
    value: Any
    custom: str = ""
    is_default: bool = False


Properties = dict[str, Property]


class Owner(NamedTuple):
    """An object, a tile or a map. A member of a class is among its properties as `stats.hp`."""

    label: str
    file: Path
    line: int | None
    properties: Properties


class Enum(NamedTuple):
    values: tuple[str, ...]
    is_flags: bool


class _Class(NamedTuple):
    node: Node
    members: list[Node]
    uses: list[str]


class Project:
    """What a .tiled-project defines. Without a file, it defines nothing."""

    def __init__(self, file: Path | None, files: Files) -> None:
        self.file = file
        self.enums: dict[str, Enum] = {}
        self._classes: dict[str, list[_Class]] = {}
        # None while they are being worked out.
        self._members: dict[Node, Properties | None] = {}
        if file:
            root = files.open(file, "project")
            with root.reading("the project"):
                if root.is_xml:
                    raise ValueError("it is not JSON")
                for node in root.children("propertyTypes"):
                    self._add_type(node)
                if written := root.values.get("objectTypesFile"):
                    self._add_object_types(root, written, files)
        self._spellings = {_letters(name): name for name in self._classes if _letters(name)}

    def _add_type(self, node: Node) -> None:
        with node.reading("a custom type"):
            name, values = str(node.values["name"]), node.values
            if node.tag == "class":
                found = _Class(node, node.children("members"), [*values.get("useAs", ["property"])])
                self._classes.setdefault(name, []).append(found)
            else:
                names = tuple(map(str, values.get("values", ())))
                self.enums.setdefault(name, Enum(names, bool(values.get("valuesAsFlags"))))

    def _add_object_types(self, root: Node, written: str, files: Files) -> None:
        """Until 1.9, Tiled kept the defaults of objects and tiles in a file of their own."""
        if not (path := files.find_if_there(root, written)):
            files.warn(root, f"there is no {written!r}, so its defaults are left out")
            return
        for node in files.open(path, "objecttypes").children("items", "objecttype"):
            found = _Class(node, node.children("properties", "property"), ["object", "tile"])
            self._classes.setdefault(str(node.values.get("name")), []).append(found)

    def defaults(self, name: str, use: str, files: Files) -> Properties | None:
        """A class's members. `use` is "object", "tile", "map" or "property"."""
        found = next((each for each in self._classes.get(name, ()) if use in each.uses), None)
        if found is None:
            if (
                near := self._spellings.get(_letters(name), name)
            ) != name and name not in self._classes:
                cause = f"the class {name!r} gets no defaults, as the project spells it {near!r}"
                files.note(self._classes[near][0].node, cause)
            return None
        if found.node not in self._members:
            self._members[found.node] = None
            members = dict(self._read(each, files) for each in found.members)
            self._members[found.node] = {
                name: each._replace(is_default=True) for name, each in members.items()
            }
        if self._members[found.node] is None:
            raise found.node.error(f"the class {name!r} is a member of itself")
        return self._members[found.node]

    def objects_of(self, names: Iterable[str]) -> list[Owner]:
        """For each that is a class, an object that has only its defaults."""
        files = Files()
        found = ((name, self.defaults(name, "object", files)) for name in names)
        return [
            owner_of(self._classes[name][0].node, f"the class {name!r}", members, files)
            for name, members in found
            if members
        ]

    def own_properties(self, node: Node, files: Files) -> Properties:
        """Those that are set on `node` itself."""
        if not node.is_xml and isinstance(plain := node.values.get("properties"), dict):
            # As Tiled wrote JSON before 1.2.
            return {name: self._from_json(each, None, node, files) for name, each in plain.items()}
        return dict(self._read(each, files) for each in node.properties())

    def _read(self, node: Node, files: Files) -> tuple[str, Property]:
        values = node.values
        with node.reading(f"the property {values.get('name', '')!r}"):
            if not isinstance(name := values["name"], str):
                raise ValueError("its name is not text")
            type_ = str(values.get("type", "string"))
            custom = str(values.get("propertytype") or values.get("propertyType") or "")
            value = values.get("value", values.get("default"))
            if node.is_xml and type_ == "class":
                members = self.own_properties(node, files)
                return name, Property(type_, self._class(custom, node, files) | members, custom)
            if self.file and custom and type_ == "string" and custom not in self.enums:
                # Tiled does not change the maps when an enum is renamed.
                cause = f"the enum {custom!r} is not in {self.file.name}, so it is numbered apart"
                files.warn(node, cause, "give the property one of the project's enums in Tiled")
            if node.is_xml and not value and (node.raw.text or "").strip():
                value = node.raw.text  # It has several lines.
            if type_ == "bool" and value not in (None, True, False, "true", "false"):
                raise ValueError(f"the bool {name!r} is neither true nor false")
            return name, self._from_json(value, Property(type_, None, custom), node, files)

    def _from_json(self, value: Any, like: Property | None, node: Node, files: Files) -> Property:
        """JSON gives a class's members no types, so each is `like` its default, if it has one."""
        type_, _, custom, _ = like or Property(_JSON_TYPES.get(type(value), "string"), None)
        if type_ == "class":
            members = self._class(custom, node, files)
            value = members | {
                name: self._from_json(each, members.get(name), node, files)
                for name, each in (value or {}).items()
            }
        elif type_ == "bool":
            value = int(value in (True, "true"))
        elif type_ in ("int", "object"):
            value = whole(value or 0)
        else:
            value = "" if value is None else str(value)
        return Property(type_, value, custom)

    def _class(self, name: str, node: Node, files: Files) -> Properties:
        members = self.defaults(name, "property", files)
        if members is None and name:
            lack = f"is not in {self.file.name}" if self.file else "needs its Tiled project"
            cause = f"the class {name!r} {lack}, so its members' types and defaults are unknown"
            files.warn(node, cause, "name the right .tiled-project as 'project'")
        return members or {}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def owner_of(node: Node, label: str, properties: Properties, files: Files) -> Owner:
    flat = {}
    for count, (name, each) in enumerate(_with_members(properties, "", is_default=False)):
        if count == MAX_MEMBERS:
            cause = f"{label} has more properties and members than the limit of {MAX_MEMBERS:,}"
            raise node.error(cause, None)
        if each.type != "class":
            flat[name] = each
    files.count_properties(len(flat), node)
    return Owner(label, node.file, node.line, flat)


def _with_members(
    properties: Properties, start: str, is_default: bool
) -> Iterator[tuple[str, Property]]:
    for name, each in properties.items():
        yield start + name, each._replace(is_default=True) if is_default else each
        if each.type == "class":
            yield from _with_members(each.value, f"{start}{name}.", is_default or each.is_default)


def class_of(node: Node) -> str:
    """Only Tiled 1.9 calls that of an object or a tile `class`."""
    return str(node.values.get("class") or node.values.get("type") or "")
