"""Finds a project's source files, and the places where a new header would matter."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cartsmith.project.cart import SOURCE_SUFFIXES, Cart, Source
from cartsmith.project.records import RECORDS_FOLDER

BUILD_FOLDER = "build"


def find_sources(
    cart: Cart, entries: Iterable[Source], build_dir: Path
) -> dict[Path, tuple[str, ...]]:
    """Each file with its own flags, in link order: as listed, and by name within a folder."""
    found: dict[Path, tuple[str, ...]] = {}
    for entry in entries:
        if entry.path.is_dir():
            names = walk(entry.path, skip=(build_dir, cart.root / BUILD_FOLDER))
            files = [Path(name) for name in names if name.lower().endswith(SOURCE_SUFFIXES)]
        else:
            files = [entry.path]
        for file in files:
            found[file] = found.get(file, ()) + entry.flags
    return found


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
