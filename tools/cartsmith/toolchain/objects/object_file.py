"""Object files: the assembler's text format, with notes of cartsmith's own at the end.

Of the assembler's lines, these matter here (numbers are hexadecimal):

    A NAME size N flags N addr N    an area; the symbols after it are labels in it
    S NAME DefN                     a global symbol; before any area, a constant
    S NAME RefN                     a symbol that another object must define
    T ADDRESS BYTES                 contents; the first line, `XL3` say, gives the address's length
    R 00 00 LOW HIGH ...            the number of the area that those contents go in

The notes carry what the assembler and the compiler put in other files:

    ;static AREA NAME OFFSET
    ;debug RECORD                   a line of the `.adb` file
    ;source PATH                    always last, which shows that the file is whole
"""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError

_ABSOLUTE_FLAG = 0x08
_MODULE_NAME_LENGTH = 64
_LISTED_STATIC = re.compile(r"^ *([0-9A-F]+) (\S+) +([0-9A-F]{4,8}) +R$", re.MULTILINE)
_AREA_NAME = re.compile(r"^A (\S+) ", re.MULTILINE)
_FORMAT = re.compile(r"^[XDQ][LH](\d?)", re.MULTILINE)
_NOTE = re.compile(r"\n;(\w*) ?(.*)")
_DECLARATION = re.compile(r"\n([AS]) (.*)")
_DEBUG_SYMBOL = re.compile(r"(A|C|X?G|X?F[^$]*|L[^$]*)\$.*\$")
_ALWAYS_DEFINED = ".__.ABS."


class Label(NamedTuple):
    name: str
    offset: int
    is_global: bool


@dataclass(eq=False, repr=False)
class Area:
    """One object's share of an area. `fixed_at` is set if the source chose the address."""

    name: str
    size: int
    fixed_at: int | None
    labels: list[Label] = field(default_factory=list)
    has_contents: bool = False


@dataclass(eq=False, repr=False)
class Object:
    source: str
    code: str
    debug_records: list[str] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    constants: dict[str, int] = field(default_factory=dict)
    references: set[str] = field(default_factory=set)

    @property
    def module(self) -> str:
        return module_name(self.source)

    def definitions(self) -> list[str]:
        labels = [label.name for area in self.areas for label in area.labels if label.is_global]
        return [*self.constants, *labels]

    def copy(self) -> "Object":
        """One that can be moved to another bank. Its areas are shared, so never change one."""
        areas, constants, references = [*self.areas], {**self.constants}, {*self.references}
        return Object(self.source, self.code, self.debug_records, areas, constants, references)


@cache
def module_name(source: Path | str) -> str:
    """A source file's name as it appears inside symbols."""
    return re.sub(r"\W", "_", Path(source).stem, flags=re.ASCII)[:_MODULE_NAME_LENGTH]


def with_notes(code: str, listing: str, source: str, debug_records: list[str]) -> str:
    """The object's text, given the assembler's object and its listing of symbols."""
    areas = _AREA_NAME.findall(code)
    # The assembler writes a pair of lines with no bytes for each label. They only slow each link.
    code = re.sub(
        rf"\nT(?: ..){{{address_size(code)}}}\nR 00 00 .. ..$", "", code, flags=re.MULTILINE
    )
    # The debug comment names a temporary file.
    lines = [line for line in code.splitlines() if line and not line.startswith(";")]
    lines += sorted(
        f";static {areas[int(area, 16)]} {name} {offset}"
        for area, name, offset in _LISTED_STATIC.findall(listing)
    )
    lines += [f";debug {record}" for record in debug_records]
    return "\n".join([*lines, f";source {source}\n"])


def parse_object(text: str, name: str) -> Object:
    text = "\n" + text.replace("\r\n", "\n").removesuffix("\n")
    first_note = at if (at := text.find("\n;")) >= 0 else len(text)
    code, notes = text[:first_note], text[first_note:]
    result = Object(name, f"{code}{_NOTE.sub('', notes)}\n"[1:])
    try:
        for kind, rest in _DECLARATION.findall(declarations(result.code)) + _NOTE.findall(notes):
            _add_line(result, kind, rest)
        for number, area in enumerate(result.areas):
            if area.size or area.fixed_at:
                area.has_contents = _has_contents(result.code, number)
    except (ValueError, TypeError, IndexError, StopIteration) as error:
        raise damaged(name) from error
    return result


def declarations(code: str) -> str:
    """The lines before the contents: the areas and the symbols."""
    end = code.find("\nT ")
    return code[:end] if end >= 0 else code.rstrip("\n")


def parse_compiled(data: bytes, path: Path) -> Object:
    """An object that `compile_source` wrote."""
    if not data.rstrip().rpartition(b"\n")[2].startswith(b";source "):
        raise damaged(path)
    return parse_object(data.decode(errors="replace"), str(path))


def damaged(file: Path | str) -> CartsmithError:
    return CartsmithError("the object file is damaged", file=file, hint="run `doit clean`")


def read_output(path: Path) -> str:
    """The text of a file that one of the toolchain's programs wrote."""
    return path.read_text(encoding="utf-8", errors="replace")


def address_size(code: str) -> int:
    """The bytes of the address that starts each `T` line."""
    found = _FORMAT.search(code)
    return int(found[1] or 2) if found else 2


def _has_contents(code: str, area_number: int) -> bool:
    place = f"\nR 00 00 {area_number & 0xFF:02X} {area_number >> 8:02X}"
    # A label has a `T` line too, with only an address.
    return place in code and bool(re.search(rf"\nT(?: ..){{{address_size(code)}}} .*{place}", code))


def _add_line(result: Object, kind: str, rest: str) -> None:
    if kind == "A":
        name, _, size, _, flags, _, address = rest.split()
        fixed_at = int(address, 16) if int(flags, 16) & _ABSOLUTE_FLAG else None
        result.areas.append(Area(name, int(size, 16), fixed_at))
    elif kind == "S":
        _add_symbol(result, *rest.rsplit(maxsplit=1))
    elif kind == "source":
        result.source = rest
    elif kind == "debug":
        result.debug_records.append(rest)
    elif kind == "static":
        area_name, name, offset = rest.split()
        area = next(area for area in result.areas if area.name == area_name)
        area.labels.append(Label(name, int(offset, 16), is_global=False))


def _add_symbol(result: Object, name: str, value: str) -> None:
    if is_debug_symbol(name) or name == _ALWAYS_DEFINED:
        return
    if value.startswith("Ref"):
        result.references.add(name)
    elif result.areas:
        result.areas[-1].labels.append(Label(name, int(value.removeprefix("Def"), 16), True))
    else:
        result.constants[name] = int(value.removeprefix("Def"), 16)


def is_debug_symbol(name: str) -> bool:
    return "$" in name and _DEBUG_SYMBOL.match(name) is not None
