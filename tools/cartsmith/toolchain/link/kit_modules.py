"""Links the routines of <cartsmith/...> that a game calls, on either toolchain.

A name that starts with `cs_sound_` is defined in kit/src/sound.s, and so on. A kit module may call
GBDK's routines and other kit modules.

A game that uses the kit also gets the kit's display_off, which no interrupt handler can hang.
Any other game keeps its toolchain's, and so the ROM that its Makefile gave.

A name such as `cs_mapram_720` asks for that many bytes of RAM, for a map to be unpacked to. Only
one map is loaded at a time, so all those names get one buffer, of the largest size.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from cartsmith.toolchain.compile.assembler import assemble, object_text
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.link.kit_hooks import also_wanted, taken_over
from cartsmith.toolchain.objects.object_file import Object, parse_object
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.installation import KIT, Toolchain

_NAME = re.compile(r"_cs_([a-z0-9]+)_")
_MAP_RAM = re.compile(r"_cs_mapram_(\d{1,4})")
_INCLUDE = re.compile(r'^\t\.include "(.+)"', re.MULTILINE)
_DISPLAY_OFF, _OUR_DISPLAY_OFF = "_display_off", "_cs_display_off"


def kit_modules(
    toolchain: Toolchain, game: Sequence[Object], scratch: Path, cache: Cache | None
) -> list[Object]:
    defined = {name for each in game for name in each.definitions()}
    if _DISPLAY_OFF not in defined:
        for each in game:
            _rename_reference(each, _DISPLAY_OFF, _OUR_DISPLAY_OFF)
    names = [name for each in game for name in sorted(each.references)]
    modules: dict[Path, Object] = {}
    for name in names:  # This list grows as it is walked.
        if name not in defined and (found := _NAME.match(name)):
            source = KIT / "src" / f"{found[1]}.s"
            code = _text(source) if source not in modules and source.is_file() else ""
            if f"\n{name}::" in code:
                modules[source] = _module(toolchain, source, code, scratch, cache)
                names += [*sorted(modules[source].references), *also_wanted(source.stem, toolchain)]
    for source, module in modules.items():
        for old, new in taken_over(source.stem).items():
            for each in (*game, *modules.values()):
                if each is not module:
                    _rename_reference(each, old, new)
    if sizes := {name: int(found[1]) for name in names if (found := _MAP_RAM.fullmatch(name))}:
        source = KIT / "src" / "mapram.s"
        modules[source] = _module(toolchain, source, _map_ram(sizes), scratch, cache)
    return list(modules.values())


def _map_ram(sizes: dict[str, int]) -> str:
    labels = "".join(f"{name}::\n" for name in sorted(sizes))
    return f"\t.module cs_mapram\n\t.area _DATA\n{labels}\t.ds {max(sizes.values())}\n"


def _rename_reference(module: Object, old: str, new: str) -> None:
    if old in module.references:
        module.references = module.references - {old} | {new}
        module.code = module.code.replace(f"\nS {old} Ref", f"\nS {new} Ref")


def _text(source: Path) -> str:
    return source.read_text(encoding="ascii")


def _module(
    toolchain: Toolchain, source: Path, code: str, scratch: Path, cache: Cache | None
) -> Object:
    key = cache.key("kit", toolchain.identity, source.name, code) if cache else ""
    if cache and (known := cache.get(key)):
        return parse_object(known[0].decode(), source.name)
    copy = Path(f"cs_{source.name}")
    (scratch / copy).write_text(code, encoding="ascii")
    for name in _INCLUDE.findall(code):
        (scratch / name).write_text(_text(source.with_name(name)), encoding="ascii")
    warnings_of(assemble(toolchain, copy, scratch, []), source.parent, source)
    text = object_text(scratch / copy, f"cartsmith's {source.name}")
    if cache:
        cache.put(key, text.encode())
    return parse_object(text, source.name)
