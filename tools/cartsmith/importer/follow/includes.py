"""Follows the sources' #include lines, as the project's own compiler would have."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from cartsmith.base.text.textfile import decode
from cartsmith.importer.follow.conversions import Conversions
from cartsmith.importer.model.disk import Disk
from cartsmith.importer.model.products import File, MadeFile
from cartsmith.project.files.layout import ASSEMBLY_SUFFIXES
from cartsmith.toolchain.c_text import ASSEMBLY_COMMENT, without_comments

_ASSEMBLY_SUFFIXES = (".s", ".asm", *ASSEMBLY_SUFFIXES)
# In assembly, a label may come first.
_INCLUDE = re.compile(
    r'^[ \t]*(?:[#.]|[\w.\\@]+:+|\.\S+[ \t])?[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]', re.M | re.I
)
_INCBIN = re.compile(r'\bincbin\s*(?:\(\s*\w+\s*,\s*)?"([^"\n]+)"', re.IGNORECASE)
_OF_THE_TOOLCHAIN = re.compile(
    r"(gb|gbdk|asm|sms|nes|duck|msx)/[\w/]+\.h|std\w+\.h|global\.s"
    r"|(assert|ctype|float|limits|rand|setjmp|string|time|typeof|types)\.h"
)


@dataclass
class Includes:
    """`found` gives what a spelling leads to, where cartsmith's compiler needs to be told.

    That is a file that the build makes, one that is spelt as only Windows would find it, one that
    was added to a copy of GBDK, or the name of one of the toolchain's headers. `resolved` has every
    pair of includer and spelling, `missing` the places where each spelling that led nowhere was
    looked for, and `binaries` the names given to INCBIN. `hiding` are old copies, where the build
    copies another file.
    """

    found: dict[str, File | str] = field(default_factory=dict)
    resolved: dict[tuple[Path, str], File] = field(default_factory=dict)
    missing: dict[str, list[Path]] = field(default_factory=dict)
    binaries: list[str] = field(default_factory=list)
    hiding: set[Path] = field(default_factory=set)


def is_assembly(file: Path) -> bool:
    return file.suffix.lower() in _ASSEMBLY_SUFFIXES


@cache
def code_of(file: Path, in_assembly: bool = False) -> str:
    """Without comments. An included file is in the language of the source that includes it."""
    if not (in_assembly or is_assembly(file)):
        return without_comments(file)
    try:
        return ASSEMBLY_COMMENT.sub(lambda found: found[1] or " ", decode(file.read_bytes()))
    except OSError:
        return ""


def holds_gbdks_headers(folder: Path) -> bool:
    return os.path.isfile(folder / "gb/gb.h")


def follow_includes(
    sources: Iterable[tuple[Path, Sequence[Path]]],
    disk: Disk,
    conversions: Conversions,
    *,
    all_assembly: bool = False,
) -> Includes:
    """Each source comes with the folders that are searched for it."""
    includes = Includes()
    pending = [
        (file, (disk.root, *folders), True)
        if all_assembly
        else (file, tuple(folders), is_assembly(file))
        for file, folders in sources
    ]
    seen = set(pending)
    for file, folders, in_assembly in pending:  # This list grows as it is walked.
        code = code_of(file, in_assembly)
        includes.binaries += _INCBIN.findall(code)
        for spelling in _INCLUDE.findall(code):
            found, is_plain = _find(spelling, (file.parent, *folders), disk, conversions)
            if found is None:
                places = [disk.path(spelling, each) for each in (file.parent, *folders)]
                includes.missing.setdefault(spelling, places)
            elif not is_plain:
                includes.found.setdefault(spelling, found)
                places = [disk.path(spelling, each) for each in (file.parent, *folders)]
                includes.hiding.update(
                    p for p in places if disk.made.get(p) == found and p.is_file()
                )
            if isinstance(found, Path | MadeFile):
                includes.resolved[file, spelling] = found
            if isinstance(found, Path) and (found, folders, in_assembly) not in seen:
                seen.add((found, folders, in_assembly))
                pending.append((found, folders, in_assembly))
    return includes


def _find(
    spelling: str, folders: Sequence[Path], disk: Disk, conversions: Conversions
) -> tuple[File | str | None, bool]:
    """Also whether any compiler finds it as it is spelt."""
    tidy = spelling.replace("\\", "/").lower()
    is_toolchains = _OF_THE_TOOLCHAIN.fullmatch(tidy)
    # The build will not search a copy of GBDK, whose headers may be of another version.
    copies = [folder for folder in folders[1:] if holds_gbdks_headers(folder)]
    folders = [folder for folder in folders if not (is_toolchains and folder in copies)]
    places = [(Path(os.path.normpath(f / spelling)), disk.path(spelling, f)) for f in folders]
    # Path compares without case on Windows, and cart.yaml must serve on every system.
    exact = [path for typed, path in places if str(typed) == str(path) and "\\" not in spelling]
    loose = [] if is_toolchains and tidy == spelling else [path for _, path in places]
    for path in (*exact, *loose):
        if path in disk.made or os.path.isfile(path):
            found = conversions.file_at(path, disk)
            is_in_a_copy = any(path == disk.path(spelling, folder) for folder in copies)
            return found, path in exact and found == path and not is_in_a_copy
    if is_toolchains:
        return f"<{tidy}>", tidy == spelling
    files = (conversions.file_at(path, disk) for path in loose)
    return next((file for file in files if isinstance(file, MadeFile)), None), False
