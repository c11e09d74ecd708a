"""Reads the objects out of a prebuilt `.o` or `.lib` file.

A library is an `ar` archive: the line `!<arch>`, then members at even offsets, each after a header:

    name (16 bytes)   date, owner and mode (32)   size in decimal (10)   "`\\n"

The member `/` is an index. `//` holds the names that are too long, which `/N` points into; BSD's ar
writes `#1/N` instead, and the name as the member's first N bytes. An older kind of library is a
text file that lists its objects, one a line.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_bytes
from cartsmith.toolchain.objects.object_file import Object, parse_object
from cartsmith.toolchain.programs.flags import OBJECT_SUFFIXES
from cartsmith.toolchain.programs.process import decode_name

MAX_BYTES = 64 * 1024 * 1024

_ARCHIVE = b"!<arch>\n"
_MEMBER_HEADER = re.compile(rb"(.{16}).{32}(\d+) *`\n", re.DOTALL)
_INDEXES = (b"/", b"/SYM64/", b"__.SYMDEF", b"__.SYMDEF SORTED")
_OBJECT_START = re.compile(rb"\s*(?:;.*\s+)*XL[234]?\s")
_DAMAGED = "if git changed its line ends, put `*.lib binary` in .gitattributes"
_REBUILD = "make it again with lcc or sdcc, or list its sources instead"


def read_prebuilt(file: Path, name: str) -> tuple[list[Object], list[Path]]:
    """The file's objects, and any other files that were read. Messages call it `name`."""
    data = read_bytes(file, MAX_BYTES)
    if data.startswith(_ARCHIVE.strip()):
        members = _members(data, file)
        return [_object(body, f"{name}({member})", file) for member, body in members], []
    if listed := _listed_objects(data, file):
        objects = [
            _object(read_bytes(each, MAX_BYTES), f"{name}({each.name})", each) for each in listed
        ]
        return objects, listed
    return [_object(data, name, file)], []


def _members(data: bytes, file: Path) -> Iterator[tuple[str, bytes]]:
    position, long_names = len(_ARCHIVE), b""
    while position < len(data):
        header = _MEMBER_HEADER.match(data, position)
        if header is None or (end := header.end() + int(header[2])) > len(data):
            raise CartsmithError("the library is damaged or cut short", file=file, hint=_DAMAGED)
        name, body = header[1].rstrip(), data[header.end() : end]
        position = end + end % 2
        if found := re.fullmatch(rb"/(\d+)", name):
            name = long_names[int(found[1]) :].partition(b"\n")[0]
        elif found := re.fullmatch(rb"#1/(\d+)", name):
            name, body = body[: int(found[1])].rstrip(b"\0"), body[int(found[1]) :]
        if name == b"//":
            long_names = body
        elif name not in _INDEXES:
            yield name.removesuffix(b"/").decode(errors="replace"), body


def _listed_objects(data: bytes, file: Path) -> list[Path]:
    if file.suffix.lower() in OBJECT_SUFFIXES or _OBJECT_START.match(data) or b"\0" in data:
        return []
    names = [decode_name(line.strip()) for line in data.splitlines() if line.strip()]
    files = [file.parent / (name if "." in name else f"{name}.rel") for name in names]
    return files if any(map(os.path.isfile, files)) else []


def _object(data: bytes, name: str, file: Path) -> Object:
    if data.startswith(b"!<thin>"):
        raise CartsmithError(
            "a thin archive holds no objects", file=file, hint="leave out sdar's T"
        )
    if data.startswith(b"RGB"):
        raise CartsmithError("RGBDS made it, and SDCC's linker cannot read that", file=file)
    if not _OBJECT_START.match(data):
        raise CartsmithError("it is not an object or a library of SDCC's", file=file, hint=_REBUILD)
    try:
        return parse_object(data.decode(errors="replace").lstrip(), name)
    except CartsmithError:
        raise CartsmithError("the object is damaged or too old", file=file, hint=_REBUILD) from None
