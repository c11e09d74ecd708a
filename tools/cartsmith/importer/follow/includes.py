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

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_INCLUDE = re.compile(r'^[ \t]*[#.]?[ \t]*include[ \t]*[<"]([^>"\n]+)[>"]', re.M | re.I)
_INCBIN = re.compile(r'\bincbin\s*(?:\(\s*\w+\s*,\s*)?"([^"\n]+)"', re.IGNORECASE)
_OF_THE_TOOLCHAIN = re.compile(
    r"(gb|gbdk|asm|sms|nes|duck|msx)/[\w/]+\.h|std\w+\.h|global\.s"
    r"|(assert|ctype|float|limits|rand|setjmp|string|time|typeof|types)\.h"
)


@dataclass
class Includes:
    """`found` gives what a spelling leads to, where cartsmith's compiler needs to be told.

    That is a file that the build makes, one that is spelt as only Windows would find it, or the
    name of one of the toolchain's headers. `resolved` has every pair of includer and spelling,
    `missing` the places where each spelling that led nowhere was looked for, and `binaries` the
    names given to INCBIN. `hiding` are old copies, where the build copies another file.
    """

    found: dict[str, File | str] = field(default_factory=dict)
    resolved: dict[tuple[Path, str], File] = field(default_factory=dict)
    missing: dict[str, list[Path]] = field(default_factory=dict)
    binaries: list[str] = field(default_factory=list)
    hiding: set[Path] = field(default_factory=set)


@cache
def code_of(file: Path) -> str:
    try:
        return _COMMENT.sub(" ", decode(file.read_bytes()))
    except OSError:
        return ""


def follow_includes(
    sources: Iterable[tuple[Path, Sequence[Path]]], disk: Disk, conversions: Conversions
) -> Includes:
    """Each source comes with the folders that are searched for it."""
    includes, pending = Includes(), [(file, tuple(folders)) for file, folders in sources]
    seen = set(pending)
    for file, folders in pending:  # This list grows as it is walked.
        includes.binaries += _INCBIN.findall(code_of(file))
        for spelling in _INCLUDE.findall(code_of(file)):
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
            if isinstance(found, Path) and (found, folders) not in seen:
                seen.add((found, folders))
                pending.append((found, folders))
    return includes


def _find(
    spelling: str, folders: Sequence[Path], disk: Disk, conversions: Conversions
) -> tuple[File | str | None, bool]:
    """Also whether any compiler finds it as it is spelt."""
    places = [(Path(os.path.normpath(f / spelling)), disk.path(spelling, f)) for f in folders]
    tidy = spelling.replace("\\", "/").lower()
    is_toolchains = _OF_THE_TOOLCHAIN.fullmatch(tidy)
    # Path compares without case on Windows, and cart.yaml must serve on every system.
    exact = [path for typed, path in places if str(typed) == str(path) and "\\" not in spelling]
    loose = [] if is_toolchains and tidy == spelling else [path for _, path in places]
    for path in (*exact, *loose):
        if path in disk.made or os.path.isfile(path):
            found = conversions.file_at(path, disk)
            return found, path in exact and found == path
    if is_toolchains:
        return f"<{tidy}>", tidy == spelling
    files = (conversions.file_at(path, disk) for path in loose)
    return next((file for file in files if isinstance(file, MadeFile)), None), False
