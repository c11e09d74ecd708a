"""Turns calls of png2asset into entries of assets.yaml.

A game may count on the order of its tiles and colours. So an entry takes a call's place only if
both give the same data; any other call stays a rule.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PIL import Image

from cartsmith.assets.kind import Targets, kind_of
from cartsmith.assets.manifest import load_manifest
from cartsmith.base.errors import CartsmithError
from cartsmith.codegen.data import AUTO_BANK, NamedData
from cartsmith.gfx.model.options import HARDWARE_PALETTES
from cartsmith.importer.follow.conversions import base_name
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Conversion, Name
from cartsmith.importer.write import yaml_text
from cartsmith.importer.write.png2asset import Reference, reference_of
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.install.find import find_gbdk, install_toolchain
from cartsmith.toolchain.programs.installation import GBDK
from cartsmith.toolchain.programs.process import scratch_folder

Entry = dict[str, object]

_NUMBERS = ("-sw", "-sh", "-px", "-py", "-pw", "-ph", "-b", "-bpp", "-max_palettes", "-tile_origin")
_WITH_VALUE = (*_NUMBERS, "-sp", "-pack_mode", "-source_tileset", "-c", "-o")
_KEEP_ALL = ("-keep_duplicate_tiles", "-sprite_no_optimize", "-spr_no_optimize")
_SWITCHES = (
    *_KEEP_ALL,
    *("-spr8x8", "-spr8x16", "-keep_palette_order", "-noflip", "-map", "-use_map_attributes"),
    *("-use_structs", "-tiles_only", "-maps_only", "-metasprites_only", "-no_palettes"),
)
_ALWAYS_USED = re.compile(r".*_(tiles|map|metasprite\d+)")
_STAYS = "left to png2asset, in a rule, since"


@dataclass
class Call:
    """`options` has a value for each flag, empty for a switch. `bank` is the compiler's -bo."""

    conversion: Conversion
    picture: Path
    options: dict[str, str]
    bank: int | None

    @property
    def name(self) -> str:
        return base_name(self.conversion.outputs[0]).replace("-", "_")


class Pictures:
    """`code` is all the game's own, which tells what it uses. `dmg`: the ROM runs on a DMG."""

    def __init__(self, disk: Disk, notes: Notes, code: str, *, dmg: bool) -> None:
        self._disk, self._notes, self._dmg = disk, notes, dmg
        self._words = set(re.findall(r"\w+", code))
        self._pasted = tuple(re.findall(r"##\s*(_\w+)", code))

    def entries(self, banks: dict[Conversion, int | None]) -> dict[Conversion, tuple[str, Entry]]:
        """The name and the entry of each of these calls that can be one."""
        calls = list(filter(None, (self._call(*each) for each in banks.items())))
        names = [call.name.lower() for call in calls]
        calls = [call for call in calls if names.count(call.name.lower()) == 1]
        entries: dict[Conversion, tuple[str, Entry]] = {}
        for owner in (call for call in calls if "-source_tileset" not in call.options):
            sharers = [call for call in calls if self._tile_set(call) == owner.picture]
            calls = [call for call in calls if call not in sharers]
            for group in ([owner, *sharers], [owner])[: 1 + bool(sharers)]:
                if found := self._matching(group):
                    entries |= {c.conversion: (c.name, found[c.name]) for c in group}
                    break
        for conversion in (each for each in banks if each not in entries):
            if (call := self._call(conversion, None)) is not None:
                self._notes.drop(
                    self._disk.shown(call.picture), f"{_STAYS} cartsmith's data differs"
                )
        return entries

    @cached_property
    def _program(self) -> Path | None:
        with suppress(CartsmithError):
            return (find_gbdk() or install_toolchain(Choice(GBDK))).program("png2asset")
        return None

    def _call(self, conversion: Conversion, bank: int | None) -> Call | None:
        _, picture, *_ = conversion.words[0]
        if not (isinstance(picture, Name) and isinstance(picture.file, Path)):
            return None
        options, words = {}, iter(conversion.commands[0].arguments[1:])
        for word in words:
            options[word] = value = next(words, "") if word in _WITH_VALUE else ""
            is_known = word in _SWITCHES or (word in _WITH_VALUE and word != "-pack_mode")
            is_number = word not in _NUMBERS or re.fullmatch(r"-?\d{1,4}", value)
            if not ((is_known and is_number) or value in ("gb", "1bpp")):
                reason = f"{_STAYS} assets.yaml has nothing like `{f'{word} {value}'.strip()}`"
                self._notes.drop(self._disk.shown(picture.file), reason)
                return None
        return Call(conversion, picture.file, options, bank)

    def _tile_set(self, call: Call) -> Path | None:
        typed = call.options.get("-source_tileset")
        return self._disk.path(typed, call.conversion.commands[0].folder) if typed else None

    def _matching(self, group: Sequence[Call]) -> dict[str, Entry] | None:
        references = [self._reference(call) for call in group] if self._program else []
        with suppress(OSError, ValueError):
            for entries in self._tries(group, references):
                if (data := self._converted(entries)) is None:
                    continue
                if not references:
                    reason = "there is no GBDK here, so its data was not compared with png2asset's"
                    self._notes.warn(self._disk.shown(group[0].picture), reason)
                if all(each and self._is_same(each, data) for each in references):
                    return entries
        return None

    def _tries(
        self, group: Sequence[Call], references: Sequence[Reference | None]
    ) -> Iterator[dict[str, Entry]]:
        owner = group[0]
        entries = {call.name: _entry(call, None if call is owner else owner) for call in group}
        yield entries
        if not (references and references[0] and (colors := references[0].colors)):
            return
        plain = {k: v for k, v in entries[owner.name].items() if k != "keep_palette_order"}
        size = 2 if plain.get("bpp") == 1 else 4
        palettes = [colors[at : at + size] for at in range(0, len(colors), size)]
        # png2asset takes a sprite's first colour for its backdrop, opaque or not.
        backdrop: Entry = {"transparent": colors[0]} if plain["kind"] == "sprites" else {}
        for more in (backdrop, {"palettes": palettes}):
            yield entries | {owner.name: plain | more}

    def _reference(self, call: Call) -> Reference | None:
        assert self._program
        options = {flag: value for flag, value in call.options.items() if flag not in ("-c", "-o")}
        if tile_set := self._tile_set(call):
            options["-source_tileset"] = tile_set.as_posix()
        words = [call.picture.as_posix(), *filter(None, (w for o in options.items() for w in o))]
        return reference_of(self._program, words, call.name, self._disk.root)

    def _converted(self, entries: dict[str, Entry]) -> list[NamedData] | None:
        with scratch_folder() as (scratch, _), suppress(CartsmithError):
            (scratch / "assets.yaml").write_text(yaml_text.dump(entries), encoding="utf-8")
            [job] = load_manifest(scratch / "assets.yaml")
            return [each.data for each in kind_of(job).convert(job, Targets(self._dmg, cgb=True))]
        return None

    def _is_same(self, theirs: Reference, data: Sequence[NamedData]) -> bool:
        macros = {name: str(value) for each in data for name, value in each.macros.items()}
        arrays = {a.name: [v for row in a.rows for v in row] for e in data for a in e.arrays}
        structs = {struct.name: struct.values for each in data for struct in each.structs}

        def is_used(name: str) -> bool:
            is_named = name in self._words or name.endswith(self._pasted)
            return bool(theirs.structs or is_named or _ALWAYS_USED.fullmatch(name))

        def numbers(name: str) -> list[object]:
            return [value for value in structs[name].values() if isinstance(value, int) and value]

        return (
            all(
                arrays.get(macros.get(name, name)) == values
                for name, values in theirs.arrays.items()
                if is_used(name)
            )
            and all(macros.get(name) == v for name, v in theirs.macros.items() if is_used(name))
            and all(
                name in structs and numbers(name) == list(filter(None, values))
                for name, values in theirs.structs.items()
            )
        )


def _entry(call: Call, owner: Call | None) -> Entry:
    options = call.options
    number = {flag: int(options[flag]) for flag in _NUMBERS if flag in options}
    is_unique = not any(flag in options for flag in _KEEP_ALL) or owner is not None
    kind = "sprites" if "-map" not in options else "tiles" if "-tiles_only" in options else "map"
    entry: Entry = {"kind": kind, "file": call.picture.as_posix()}
    if bank := number.get("-b", call.bank):
        entry["bank"] = "auto" if bank == AUTO_BANK else bank
    if is_unique == (kind == "tiles"):
        entry["unique"] = is_unique
    if kind == "map":
        entry["attributes"] = "-use_map_attributes" in options
    if kind != "tiles" and "-noflip" in options and entry.get("attributes", True):
        entry["flips"] = False
    if kind == "sprites":
        entry |= _sprite_keys(call, number)
    if "-use_structs" in options:
        entry["structs"] = True
    if owner:
        return {k: v for k, v in entry.items() if k != "sprite_size"} | {"share_tiles": owner.name}
    if number.get("-bpp") == 1 or options.get("-pack_mode") == "1bpp":
        entry["bpp"] = 1
    if number.get("-tile_origin"):
        entry["base_tile"] = number["-tile_origin"]
    if 0 < number.get("-max_palettes", 0) < HARDWARE_PALETTES:
        entry["max_palettes"] = number["-max_palettes"]
    return entry | ({"keep_palette_order": True} if "-keep_palette_order" in options else {})


def _sprite_keys(call: Call, number: dict[str, int]) -> Entry:
    """Only those that are not at their defaults."""
    with Image.open(call.picture) as picture:
        whole = f"{picture.width}x{picture.height}"
        width, height = number.get("-sw", picture.width), number.get("-sh", picture.height)
    frame, x, y = f"{width}x{height}", width // 2, height // 2
    values_and_defaults = {
        "sprite_size": ("8x8" if "-spr8x8" in call.options else "8x16", "8x8"),
        "frame": (frame, whole),
        "pivot": ([number.get("-px", x), number.get("-py", y)], [x, y]),
        "hitbox": (f"{number.get('-pw', width)}x{number.get('-ph', height)}", frame),
        "props": (int(call.options.get("-sp", "0"), 16), 0),
    }
    return {key: value for key, (value, usual) in values_and_defaults.items() if value != usual}
