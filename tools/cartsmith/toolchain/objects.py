"""Object files: the assembler's text format, with notes of cartsmith's own at the end.

Of the assembler's lines, these matter here (numbers are hexadecimal):

    A NAME size N flags N addr N    an area; the symbols after it are labels in it
    S NAME DefN                     a global symbol; before any area, a constant
    S NAME RefN                     a symbol that another object must define

The notes carry what the assembler and the compiler put in other files:

    ;source PATH
    ;static AREA NAME OFFSET
    ;debug RECORD                   a line of the `.adb` file
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from cartsmith.errors import CartsmithError

_ABSOLUTE_FLAG = 0x08
_LISTED_STATIC = re.compile(r"^ *([0-9A-F]+) (\S+) +([0-9A-F]{4,8}) +R$", re.MULTILINE)
_AREA_NAME = re.compile(r"^A (\S+) ", re.MULTILINE)
_ALWAYS_DEFINED = ".__.ABS."


@dataclass(frozen=True)
class Label:
    name: str
    offset: int
    is_global: bool


@dataclass
class Area:
    """One object's share of an area. `fixed_at` is set if the source chose the address."""

    name: str
    size: int
    fixed_at: int | None
    labels: list[Label] = field(default_factory=list)


@dataclass
class Object:
    source: str
    code: str
    debug_records: list[str] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    constants: dict[str, int] = field(default_factory=dict)
    references: set[str] = field(default_factory=set)

    def definitions(self) -> list[str]:
        labels = [label.name for area in self.areas for label in area.labels if label.is_global]
        return [*self.constants, *labels]


def with_notes(code: str, listing: str, source: str, debug_records: list[str]) -> str:
    """The object's text, given the assembler's object and its listing of symbols."""
    areas = _AREA_NAME.findall(code)
    # The debug comment names a temporary file.
    lines = [line for line in code.splitlines() if line and not line.startswith(";")]
    lines.append(f";source {source}")
    lines += sorted(
        f";static {areas[int(area, 16)]} {name} {offset}"
        for area, name, offset in _LISTED_STATIC.findall(listing)
    )
    lines += [f";debug {record}" for record in debug_records]
    return "\n".join(lines) + "\n"


def parse_object(text: str, name: str) -> Object:
    lines = text.splitlines()
    result = Object(name, "".join(f"{line}\n" for line in lines if not line.startswith(";")))
    try:
        if not text.lstrip().startswith(("XL", ";")):
            raise ValueError(text[:8])
        for line in lines:
            if line.startswith(("A ", "S ", ";")):
                _add_line(result, line)
    except (ValueError, IndexError, StopIteration) as error:
        raise CartsmithError(
            "the object file is damaged", file=name, hint="run `doit clean`"
        ) from error
    return result


def read_object(path: Path) -> Object:
    return parse_object(read_output(path), str(path))


def read_output(path: Path) -> str:
    """The text of a file that one of the toolchain's programs wrote."""
    return path.read_text(encoding="utf-8", errors="replace")


def _add_line(result: Object, line: str) -> None:
    kind, _, rest = line.partition(" ")
    if kind == "A":
        name, _, size, _, flags, _, address = rest.split()
        fixed_at = int(address, 16) if int(flags, 16) & _ABSOLUTE_FLAG else None
        result.areas.append(Area(name, int(size, 16), fixed_at))
    elif kind == "S":
        _add_symbol(result, *rest.rsplit(maxsplit=1))
    elif kind == ";source":
        result.source = rest
    elif kind == ";debug":
        result.debug_records.append(rest)
    elif kind == ";static":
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
    return re.match(r"(A|C|X?G|X?F[^$]*|L[^$]*)\$.*\$", name) is not None
