"""Where a project's files lie, and where a new header would matter."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cartsmith.project.records import RECORDS_FOLDER

CART_FILES = ("cart.yaml", "gb/cart.yaml")
SOURCE_SUFFIXES = (".c", ".s", ".asm")
BUILD_FOLDER = "build"
GENERATED_FOLDER = "generated"
OBJECTS_FOLDER = "obj"


def sources_in(folder: Path, skip: Iterable[Path]) -> list[str]:
    return [name for name in walk(folder, skip) if name.lower().endswith(SOURCE_SUFFIXES)]


def walk(folder: Path, skip: Iterable[Path]) -> Iterator[str]:
    """The files under `folder` that a person made, in an order that no file system changes."""
    seen = {os.path.realpath(path) for path in skip}
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen or "pyvenv.cfg" in files or RECORDS_FOLDER in folders:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if _is_visible(name))
        yield from (f"{parent}{os.sep}{name}" for name in sorted(files) if _is_visible(name))


def _is_visible(name: str) -> bool:
    """Editors and macOS leave hidden twins such as `.#main.c` and `._main.c`."""
    return not name.startswith(".") and name not in ("__pycache__", "node_modules")


def shadowing_places(read: Sequence[Path], include: Sequence[Path], root: Path) -> set[Path]:
    """Where a file, if it appeared, could be included instead of one that the compiler `read`.

    The compiler does not say how each #include was spelt, so this tries every ending of a
    header's path that could have found it, in every folder that is searched.
    """
    own = [path for path in read if any(path.is_relative_to(top) for top in (root, *include))]
    folders = {*include, *(path.parent for path in own)}
    headers = [path for path in read if path.suffix.lower() not in SOURCE_SUFFIXES]
    names = {Path(path.name) for path in headers}
    # The toolchain's own headers are spelt as <stdint.h> or <gb/gb.h>.
    names |= {Path(*path.parts[-2:]) for path in headers if path not in own}
    names |= {path.relative_to(top) for path in own for top in folders if top in path.parents}
    return {folder / name for folder in folders for name in names}
