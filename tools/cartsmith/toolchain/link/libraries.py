"""Finds a game's prebuilt objects and libraries, and picks the modules that it needs.

cartsmith picks them itself, since the linker would do so only after the banks are placed.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.textfile import read_text
from cartsmith.toolchain.objects.object_file import Object
from cartsmith.toolchain.programs.flags import (
    LIBRARY_SUFFIX,
    OBJECT_SUFFIXES,
    sort_flags,
    values_of,
)
from cartsmith.toolchain.programs.installation import GBDK, Toolchain

# SDCC's note in an object. Only SDCC 4.4 and newer add the convention.
_BUILT_FOR = re.compile(r"^O -m(\S+)(?:.*sdcccall\((\d)\))?.*\n", re.MULTILINE)
_CONVENTIONS = {"0": "arguments on the stack", "1": "arguments in registers"}


class LinkerFlags(NamedTuple):
    """`libraries` holds the places to try for each `-l`. `files` come from `-f` command files."""

    libraries: dict[str, list[Path]]
    files: list[Path]
    command_files: list[Path]
    others: list[str]

    @property
    def paths(self) -> list[Path]:
        """Every file that may be read, whether or not it exists."""
        tried = [place for places in self.libraries.values() for place in places]
        return [*self.command_files, *self.files, *tried]


def linker_flags(flags: Iterable[str], root: Path) -> LinkerFlags:
    """Takes the flags that name files out of the `-Wl` ones. Their paths count from `root`."""

    def path(*parts: str) -> Path:
        return Path(os.path.normpath(root.joinpath(*(part.replace("\\", "/") for part in parts))))

    words = list(sort_flags(flags).linker)
    command_files = [path(word[2:]) for word in words if word.startswith("-f")]
    for file in filter(os.path.isfile, command_files):
        lines = [line.strip() for line in read_text(file).splitlines()]
        words += [line for line in lines if line and not line.startswith((";", "-e"))]
    folders = [word[2:].strip() for word in words if word.startswith("-k")]
    libraries = {}
    for name in filter(None, (word[2:].strip() for word in words if word.startswith("-l"))):
        spellings = [name] if Path(name).suffix else [name + LIBRARY_SUFFIX, name]
        libraries[name] = [path(folder, each) for folder in (*folders, "") for each in spellings]
    files = [path(word) for word in words if not word.startswith("-")]
    others = [word for word in words if word[:1] == "-" and word[:2] not in ("-f", "-k", "-l")]
    return LinkerFlags(libraries, files, command_files, others)


@dataclass(eq=False, repr=False)
class Prebuilt:
    """`objects` are always linked; of `modules`, only those that define a name still wanted."""

    convention: str
    # The `-Wl` flags that name no file, which are left to the linker.
    other_flags: list[str]
    objects: list[Object] = field(default_factory=list)
    modules: list[Object] = field(default_factory=list)
    read: list[Path] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def add_to(self, game: Sequence[Object], wanted: Iterable[str]) -> list[Object]:
        """The game's objects, then the prebuilt ones that they or `wanted` need."""
        if not (self.objects or self.modules):
            return list(game)
        providers: dict[str, Object] = {}
        for module in self.modules:
            for name in module.definitions():
                providers.setdefault(name, module)
        defined = {name for each in game for name in each.definitions()}
        linked = [*game, *(self._ready(each, defined) for each in self.objects)]
        defined.update(name for each in linked for name in each.definitions())
        names = [*wanted, *(name for each in linked for name in sorted(each.references))]
        for name in names:  # This list grows as it is walked.
            if name in providers and name not in defined:
                linked.append(self._ready(providers[name], defined))
                defined.update(linked[-1].definitions())
                names += sorted(linked[-1].references)
        return linked

    def defines(self, name: str) -> bool:
        return any(name in module.definitions() for module in self.modules)

    def _ready(self, module: Object, defined: set[str]) -> Object:
        from cartsmith.toolchain.link.overriding import give_way

        _check_built_for(module, self.convention)
        ready, warnings = give_way(module, defined)
        # The linker refuses notes that differ only in how much they say.
        ready.code = _BUILT_FOR.sub("", ready.code)
        self.warnings += warnings
        return ready


def load_prebuilt(
    toolchain: Toolchain, files: Iterable[Path], flags: Sequence[str], root: Path
) -> Prebuilt:
    """Reads `files`, and those that the flags name."""
    named = linker_flags(flags, root)
    conventions = values_of(sort_flags(flags).compiler, "--sdcccall")
    prebuilt = Prebuilt(["1", *conventions][-1], named.others, read=named.paths)
    for file in named.command_files:
        if not file.is_file():
            raise CartsmithError("-Wl-f names it, but there is no such file", file=file)
    is_library = {
        file: file.suffix.lower() not in OBJECT_SUFFIXES for file in (*files, *named.files)
    }
    for name, places in named.libraries.items():
        if found := next(filter(os.path.isfile, places), None):
            is_library.setdefault(found, True)
        elif Path(name).stem not in _always_linked(toolchain):
            prebuilt.missing.append(name)
    for file, only_as_needed in is_library.items():
        if file.resolve() in map(Path.resolve, _own_libraries(toolchain)):
            continue
        from cartsmith.toolchain.link.archives import read_prebuilt  # Most games have no such file.

        shown = file.relative_to(root) if file.is_relative_to(root) else file
        objects, read = read_prebuilt(file, shown.as_posix())
        (prebuilt.modules if only_as_needed else prebuilt.objects).extend(objects)
        prebuilt.read += [file, *read]
    return prebuilt


def _own_libraries(toolchain: Toolchain) -> Iterator[Path]:
    yield toolchain.library
    if toolchain.name == GBDK:
        yield toolchain.start_up.with_name("gb.lib")


def _always_linked(toolchain: Toolchain) -> list[str]:
    return [library.stem for library in _own_libraries(toolchain)]


def _check_built_for(module: Object, convention: str) -> None:
    if (note := _BUILT_FOR.search(module.code)) is None:
        return
    if note[1] not in ("sm83", "gbz80"):
        cause = f"it was built for another CPU, the {note[1]}, with its own calling convention"
        raise CartsmithError(cause, file=module.source, hint="use its build for the Game Boy")
    # The port was called gbz80 until the version that began to pass arguments in registers.
    its_own = "0" if note[1] == "gbz80" else note[2] or convention
    if its_own != convention:
        raise CartsmithError(
            f"it was built for another calling convention, with {_CONVENTIONS[its_own]} "
            f"(`{note[0][2:].strip()}`), and this game uses sdcccall({convention})",
            file=module.source,
            hint="build it again with GBDK 4.1 or newer, or get a newer release of it",
        )
