"""Judges which of a project's builds would work. A template's Makefile often no longer does."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from cartsmith.importer.follow.includes import Includes, follow_includes
from cartsmith.importer.follow.symbols import defined_in, wanted_by
from cartsmith.importer.follow.trace import Trace
from cartsmith.importer.model.products import Link, path_of
from cartsmith.importer.write.flags import include_folders
from cartsmith.importer.write.in_place import in_place_tasks

_ROM_SUFFIXES = (".gb", ".gbc", ".cgb", ".sgb")


@dataclass(eq=False)
class Found:
    """`source` names the build file and its goal, for people. `links` are the Game Boy's.

    The first of them is the one that is judged.
    """

    source: str
    trace: Trace
    links: list[Link]

    @cached_property
    def files(self) -> list[Path]:
        link = self.links[0]
        return [path_of(unit.file) for unit in (*link.units, *link.library)]

    @cached_property
    def includes(self) -> Includes:
        link = self.links[0]
        sources = [(u.file, include_folders(u)) for u in link.units if isinstance(u.file, Path)]
        return follow_includes(
            sources, link.disk, self.trace.conversions, all_assembly=link.is_rgbds
        )

    @cached_property
    def lacks(self) -> list[str]:
        """The sources and headers that are neither there nor made."""
        link = self.links[0]
        files = [unit.file for unit in link.units]
        # rgbasm searches for INCBIN's files too, so a maker must not be guessed for the root's.
        includes = replace(self.includes, binaries=[]) if link.is_rgbds else self.includes
        tasks = in_place_tasks(files, includes, self.trace.conversions, link.disk)
        made = {target for task in tasks for target in task.targets}
        own = (file for file in files if isinstance(file, Path))
        absent = {link.disk.shown(file): [file] for file in own if not os.path.isfile(file)}
        places = absent | self.includes.missing
        return [name for name, paths in places.items() if made.isdisjoint(paths)]

    @property
    def has_no_source(self) -> bool:
        """As when a script is given no name, or a README's lines are only an example."""
        names = map(self.trace.disk.shown, self.files)
        return self.links[0].is_rgbds and bool(self.files) and {*names} <= {*self.lacks}

    @cached_property
    def definitions(self) -> dict[str, Path]:
        return {name: file for file in (*self._headers, *self.files) for name in defined_in(file)}

    @cached_property
    def undefined(self) -> set[str]:
        """The toolchain's library may still define some of these."""
        return {"main", *wanted_by(self.files, self._headers)} - self.definitions.keys()

    @property
    def _headers(self) -> list[Path]:
        return list(dict.fromkeys(map(path_of, self.includes.resolved.values())))


def is_whole(link: Link) -> bool:
    files = [unit.file for unit in link.units]
    is_there = (os.path.isfile(file) for file in files if isinstance(file, Path))
    return link.rom.suffix.lower() in _ROM_SUFFIXES and bool(files) and all(is_there)


def choose(builds: Sequence[Found]) -> Found:
    """The likeliest, unless another one mends its faults. Its notes then name all the others."""
    best, *others = sorted(builds, key=lambda build: not is_whole(build.links[0]))
    for other in (other for other in others if is_whole(other.links[0])):
        if len(_faults(other, best)) < len(_faults(best, other)):
            best = other
    for other in (other for other in builds if other is not best):
        faults = _faults(other, best)
        reason = f"not used, as it {faults[0]}" if faults else "links a ROM too; --from chooses it"
        best.trace.notes.drop(other.source, reason)
    return best


def _faults(build: Found, rival: Found) -> list[str]:
    """What only `build` lacks. Another program, such as a test, is no rival."""
    has_its_own_main = build.definitions.get("main") not in (None, rival.definitions.get("main"))
    if has_its_own_main or {*build.files}.isdisjoint(rival.files):
        return []
    # A library may come as source to one build, and as an object to the other.
    stems = {file.stem for file in build.files}
    names = sorted(build.undefined & rival.definitions.keys())
    left_out = {rival.definitions[name]: name for name in reversed(names)}
    return [
        *(
            f"leaves out {build.trace.disk.shown(file)}, which defines {name}"
            for file, name in sorted(left_out.items())
            if file in rival.files and file.stem not in stems
        ),
        *(f"does not find {name}" for name in build.lacks if name not in rival.lacks),
    ]
