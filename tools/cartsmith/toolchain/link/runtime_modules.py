"""Picks the modules of cartsmith's runtime that a game uses, and assembles them."""

import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.toolchain.compile.assembler import assemble, object_text
from cartsmith.toolchain.fallback import runtime_places
from cartsmith.toolchain.fallback.differences import difference
from cartsmith.toolchain.fallback.differences.formats import PRINTERS, read_formats
from cartsmith.toolchain.fallback.gbdk_only import INSTALL_HINT
from cartsmith.toolchain.objects.object_file import Object, parse_object
from cartsmith.toolchain.programs.diagnostics import warnings_of
from cartsmith.toolchain.programs.installation import RUNTIME, Toolchain

_SOURCES = RUNTIME / "src"
_ALWAYS = ("crt0.s", "vectors.s", "restarts.s", "registers.s")
_GLOBAL_LABEL = re.compile(r"^(\w+)::", re.MULTILINE)
_ALLOCATORS = {"_malloc", "_calloc", "_realloc", "_aligned_alloc", "_strdup", "_strndup"}
# SDCC's routine shares a module with all other division, so ours needs another name.
_BROKEN_REMAINDER, _OUR_REMAINDER = "__moduschar", "rt_signed_byte_remainder"

# Half of a link is the assembler's time, which a process that links again need not spend again.
_assembled: dict[tuple[str, ...], str] = {}


@dataclass(frozen=True)
class WithRuntime:
    """`objects` are the start-up code, the game's, then each module that those need."""

    objects: list[Object]
    warnings: list[Problem]


def with_runtime(
    toolchain: Toolchain, game: Sequence[Object], flags: Sequence[str], root: Path, scratch: Path
) -> WithRuntime:
    """`flags` are the linker's. The sources' names count from `root`."""
    defined = {name for each in game for name in each.definitions()}
    if _BROKEN_REMAINDER not in defined:
        _rename_references(game, _BROKEN_REMAINDER, _OUR_REMAINDER)
    wanted = {name for each in game for name in each.references} - defined
    shutil.copyfile(_SOURCES / "hardware.inc", scratch / "hardware.inc")
    settings = runtime_places.assembler_settings(game, wanted, flags)
    (scratch / "game.inc").write_text(settings, encoding="ascii")
    objects = [*(_module(toolchain, name, scratch) for name in _ALWAYS), *game]

    formats = read_formats(game, root)
    warnings, for_the_library = formats.warnings, []
    if wanted & PRINTERS and formats.in_gbdks_way:
        for_the_library.append("__print_format")
    if wanted & _ALLOCATORS and not defined & {"_malloc", "___sdcc_heap"}:
        if runtime_places.has_room_for_heap(objects, flags):
            for_the_library.append("___sdcc_heap")
        else:
            cause = "malloc has 1 KiB, since work RAM has no room for GBDK's 2 KiB"
            warnings.append(difference("malloc", cause, "make read-only tables `const`"))

    modules = _modules_for(toolchain, objects, for_the_library, scratch)
    if "_IE_REG" in wanted and any("rt_note_interrupts" in each.references for each in modules):
        cause = (
            "if the code at this interrupt's vector writes IE_REG, "
            "the video routines of cartsmith's runtime may undo that"
        )
        hint = f"add the handler with add_LCD or its kin, or {INSTALL_HINT}"
        owners = dict.fromkeys(each.source for each in runtime_places.interrupt_owners(game))
        warnings += [difference("IE_REG", cause, hint, source) for source in owners]
    return WithRuntime([*objects, *modules], warnings)


def _rename_references(objects: Iterable[Object], old: str, new: str) -> None:
    for each in objects:
        if old in each.references:
            each.code = each.code.replace(f"\nS {old} Ref", f"\nS {new} Ref")
            each.references = each.references - {old} | {new}


def _modules_for(
    toolchain: Toolchain, objects: Sequence[Object], more_names: Sequence[str], scratch: Path
) -> list[Object]:
    providers = {
        name: source.name
        for source in sorted(_SOURCES.glob("*.s"))
        for name in _GLOBAL_LABEL.findall(source.read_text(encoding="ascii"))
    }
    defined = {name for each in objects for name in each.definitions()}
    if "_putchar" in defined:  # Then SDCC's own routine can print what failed.
        del providers["___assert"]
    names = [*(name for each in objects for name in sorted(each.references)), *more_names]
    modules = []
    for name in names:  # This list grows as it is walked.
        if name in providers and name not in defined:
            modules.append(_module(toolchain, providers[name], scratch, replaced=defined))
            defined.update(modules[-1].definitions())
            names += sorted(modules[-1].references)
    return modules


def _module(
    toolchain: Toolchain,
    name: str,
    scratch: Path,
    replaced: frozenset[str] | set[str] = frozenset(),
) -> Object:
    """A game may define its own `vsync`, say, and still use the rest of that module."""
    source = _GLOBAL_LABEL.sub(
        lambda label: f"{label[1]}:" if label[1] in replaced else label[0],
        (_SOURCES / name).read_text(encoding="ascii"),
    )
    key = (toolchain.identity, name, source, (scratch / "game.inc").read_text(encoding="ascii"))
    if key not in _assembled:
        (scratch / name).write_text(source, encoding="ascii")
        warnings_of(assemble(toolchain, Path(name), scratch, []), _SOURCES, _SOURCES / name)
        _assembled[key] = object_text(scratch / name, f"cartsmith's {name}")
    module = parse_object(_assembled[key], name)
    for area in module.areas:
        area.labels = [label for label in area.labels if label.is_global]
    return module
