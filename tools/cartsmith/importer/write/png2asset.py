"""Runs GBDK's png2asset in a scratch folder, and reads the C that it writes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.text.textfile import decode
from cartsmith.gfx.model.color import from_rgb
from cartsmith.gfx.write.metasprites import END
from cartsmith.toolchain.programs.process import run, scratch_folder

_ARRAY = re.compile(r"const [\w ]+ (\w+)\[\d*\] = \{(.*?)\};", re.DOTALL)
_STRUCT = re.compile(r"const struct \w+ (\w+) = \{(.*?)\};", re.DOTALL)
_MACRO = re.compile(r"^#define (\w+) (\S+)\s*$", re.MULTILINE)
_COLOR = re.compile(r"RGB8\( *(\d+), *(\d+), *(\d+)\)")
_OBJECT = re.compile(r"METASPR_ITEM\((-?\d+), (-?\d+), (\d+), (.*)\)")
_OBJECT_FLAGS = {"S_PALETTE": 0x10, "S_FLIPX": 0x20, "S_FLIPY": 0x40, "S_PRIORITY": 0x80}


class Reference(NamedTuple):
    """`structs` has the numbers of each, in order. `colors` are the palettes', as "#rrggbb"."""

    arrays: dict[str, list[int]]
    macros: dict[str, str]
    structs: dict[str, list[int]]
    colors: list[str]


def reference_of(program: Path, words: Sequence[str], name: str, folder: Path) -> Reference | None:
    """`words` name no output. None if it fails."""
    with scratch_folder() as (scratch, _):
        source, header = scratch / f"{name}.c", scratch / f"{name}.h"
        if run([program, *words, "-c", source.as_posix()], folder).status or not header.exists():
            return None
        code = re.sub(r"//.*", "", decode(source.read_bytes()))
        macros = dict(_MACRO.findall(decode(header.read_bytes())))
    return Reference(
        {array: _values(body) for array, body in _ARRAY.findall(code)},
        macros,
        {struct: _numbers(body) for struct, body in _STRUCT.findall(code)},
        ["#" + bytes(map(int, color)).hex() for color in _COLOR.findall(code)],
    )


def _numbers(text: str) -> list[int]:
    return [int(number, 0) for number in re.findall(r"\b(?:0x[0-9a-fA-F]+|[1-9]\d*|0)\b", text)]


def _values(body: str) -> list[int]:
    if "RGB8" in body:
        return [from_rgb(*map(int, color)) for color in _COLOR.findall(body)]
    if "METASPR_" not in body:
        return _numbers(body)
    values = []
    for *numbers, flags in _OBJECT.findall(body):
        named = sum(bit for name, bit in _OBJECT_FLAGS.items() if name in flags)
        values += [*map(int, numbers), named + sum(_numbers(flags))]
    return [*values, END, 0, 0, 0]
