"""The build of an assembly game that has no build file, as a tutorial's first steps have none."""

import shlex
from pathlib import Path

from cartsmith.project.files.future import walk
from cartsmith.project.files.layout import ASSEMBLY_SUFFIXES, BUILD_FOLDER
from cartsmith.toolchain.rgbds.entry_point import find_entry_point, included_by

_FOLDERS_DOWN = 2


def first_sources(root: Path) -> list[Path]:
    """The sources that have an entry point."""
    return [file for file in _sources(root) if find_entry_point([file], [root])[0]]


def plain_build(root: Path) -> list[str]:
    """Its lines, for a shell. There are none unless the sources are those of just one game."""
    if len(first := first_sources(root)) != 1:
        return []
    names = [shlex.quote(f"./{file.relative_to(root).as_posix()}") for file in _sources(root)]
    rom = shlex.quote(f"{first[0].stem}.gb")
    return [
        *(f"rgbasm -o {name}.o {name}" for name in names),
        f"rgblink -o {rom} {' '.join(f'{name}.o' for name in names)}",
    ]


def _sources(root: Path) -> list[Path]:
    """Those that no other one includes."""
    found = map(Path, walk(root, [root / BUILD_FOLDER], lambda names: len(names) <= _FOLDERS_DOWN))
    files = [file for file in found if file.suffix.lower() in (".asm", *ASSEMBLY_SUFFIXES)]
    included = {each for file in files for each in included_by(file, [root])}
    return [file for file in files if file not in included]
