"""Decides which of a build's -I folders cart.yaml needs, and whether all sources can share them."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from cartsmith.importer.follow.conversions import HEADER_SUFFIXES, Conversions
from cartsmith.importer.follow.includes import Includes, holds_gbdks_headers
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.notes import Notes
from cartsmith.importer.model.products import Unit
from cartsmith.importer.write.flags import include_folders, is_c
from cartsmith.project.files.future import walk


def search_paths(
    units: Sequence[Unit],
    includes: Includes,
    to_come: Sequence[Path],
    conversions: Conversions,
    disk: Disk,
    notes: Notes,
) -> tuple[list[Path], dict[Unit, list[Path]]]:
    """The folders for every source, and those that each has besides. Tasks make `to_come`."""
    files = [file for file in (*includes.resolved.values(), *to_come) if isinstance(file, Path)]
    parents = {folder for file in files for folder in file.parents}
    wanted: dict[Path, None] = {}
    for folder in dict.fromkeys(folder for unit in units for folder in include_folders(unit)):
        if _is_gbdks(folder):
            notes.drop(f"-I{disk.shown(folder)}", "GBDK's own is always searched")
        elif (folder in parents and folder != folder.parent) or _has_headers(
            folder, conversions, disk
        ):
            wanted[folder] = None
        else:
            notes.drop(f"-I{disk.shown(folder)}", "none of the game's own headers is there")

    own = {unit: [each for each in include_folders(unit) if each in wanted] for unit in units}
    if not _is_ambiguous(includes, list(wanted), disk) or len({*map(tuple, own.values())}) == 1:
        return list(wanted), {}
    # One name means different headers to different sources, so each keeps its own order.
    columns = zip(*(folders for unit, folders in own.items() if is_c(unit)), strict=False)
    shared = [column[0] for column in takewhile(lambda column: len({*column}) == 1, columns)]
    return shared, {unit: [f for f in folders if f not in shared] for unit, folders in own.items()}


def _is_gbdks(folder: Path) -> bool:
    is_named_so = "gbdk" in folder.parent.name.lower() and folder.name == "include"
    return holds_gbdks_headers(folder) or (is_named_so and not folder.is_dir())


def _has_headers(folder: Path, conversions: Conversions, disk: Disk) -> bool:
    """An #include may get its name from a macro, so that no scan finds it."""
    names = walk(folder, []) if folder.is_relative_to(disk.root) else ()
    headers = (Path(name) for name in names if name.lower().endswith(HEADER_SUFFIXES))
    return any(conversions.file_at(file, disk) == file for file in headers)


def _is_ambiguous(includes: Includes, folders: list[Path], disk: Disk) -> bool:
    holders: dict[str, list[Path]] = {}
    for folder in folders:
        for name in disk.names_in(folder):
            holders.setdefault(name.lower(), []).append(folder)
    for spelling in {spelling for _, spelling in includes.resolved}:
        first = spelling.replace("\\", "/").partition("/")[0].lower()
        places = {disk.path(spelling, folder) for folder in holders.get(first, ())}
        if sum(map(disk.exists, places)) > 1:
            return True
    return False
