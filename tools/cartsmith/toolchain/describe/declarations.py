"""Asks the compiler for the types of a source's variables, and the values of its enums.

SDCC's debug records have the types. A record `S:G$NAME$…({SIZE}TYPE:SIGN)` is a variable, and
`T:FMODULE$NAME[({OFFSET}S:S$MEMBER$…({SIZE}TYPE:SIGN)…]` is a struct. A type is a list:

    DA4d   an array of four of what follows      SC, SI, SL   a char, an int, a long
    DG     a pointer to what follows             SB3$2        two bits, from bit 3
    DF     a function                            STNAME       a struct
"""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from cartsmith.rom.c_types import Array, CType, Number, Pointer, Struct
from cartsmith.toolchain.compile.c_compiler import CCompiler
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.compile.reuse.parts import parts_of
from cartsmith.toolchain.compile.reuse.tokens import NotSafe, as_text, tokens_of
from cartsmith.toolchain.programs.installation import Toolchain
from cartsmith.toolchain.programs.process import scratch_folder

_TYPE = r"\$([^$]+)\$[^(]*\(\{(\d+)\}([^:]*):([SU])\)"
_VARIABLE = re.compile(rf"^S:(?:G|F[^$]*){_TYPE}", re.MULTILINE)
_STRUCT = re.compile(r"^T:F[^$]*\$([^\[]+)\[(.*)", re.MULTILINE)
_MEMBER = re.compile(rf"\(\{{(\d+)\}}S:S{_TYPE}")
_SIZES = {"SC": 1, "SS": 2, "SI": 2, "SL": 4, "SF": 4, "": 1}
_ANSWER = re.compile(r"^_cs_value_of_(\w+):+\s+\.(?:byte|db)([^;\n]*)", re.MULTILINE)
_NESTING = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}


class Declarations(NamedTuple):
    """Names are C's."""

    types: dict[str, CType]
    constants: dict[str, int]


def declarations_in(toolchain: Toolchain, text: bytes, options: CompileOptions) -> Declarations:
    """`text` is a preprocessed source."""
    tokens = tokens_of(text)
    with suppress(NotSafe):  # Without the functions, it is quick, and few edits change it.
        parts = list(parts_of(tokens))
        tokens = [token for part in parts for token in (*part.head, *[b";"] * bool(part.name))]
    question = as_text(tokens) + b"".join(
        b"const long cs_value_of_%b = %b;\n" % (name, name) for name in _enumerators(tokens)
    )
    flags = tuple(flag for flag in options.flags if flag.endswith("signed-char"))
    store = options.cache
    key = store and store.key("declarations", toolchain.identity, flags, question)
    if not (answer := store and key and store.get(key)):
        with scratch_folder(options.root) as (scratch, name):
            (source := Path(scratch, "types.c")).write_bytes(question)
            plain = CompileOptions(options.root, flags=flags, debug=True)
            made = CCompiler(toolchain, source, plain, scratch, name).compile_source()
        answer = [made.debug_records, made.code]
        if store and key and made.code:
            store.put(key, *answer)
    records, code = (each.decode(errors="replace") for each in answer)
    constants = {
        name: int.from_bytes(
            [int(b, 16) for b in re.findall(r"0x\w+", data)], "little", signed=True
        )
        for name, data in _ANSWER.findall(code)
    }
    return Declarations(_types(records), constants)


def _enumerators(tokens: list[bytes]) -> list[bytes]:
    names, depth, is_enum = [], 0, False
    for before, token in pairwise(tokens):
        if depth:
            depth += _NESTING.get(before, 0)
        elif before == b"{" and is_enum:
            depth = 1
        is_enum = before == b"enum" or (
            is_enum and (before == b":" or before[:1].isalnum() or before[:1] == b"_")
        )
        if depth == 1 and before in (b"{", b",") and token != b"}":
            names.append(token)
    return names


def _types(records: str) -> dict[str, CType]:
    rows = {name: _MEMBER.findall(members) for name, members in _STRUCT.findall(records)}
    members: dict[str, dict[str, tuple[int, CType]]] = {name: {} for name in rows}

    def read(chain: list[str], sign: str, size: int = 0) -> CType | None:
        """Only the outermost type comes with its size."""
        first, rest = chain[0], chain[1:]
        if first.startswith("DA"):
            count = int(first[2:].rstrip("d"))
            element = read(rest, sign, size // count if count else 0)
            return Array(element, count * element.size) if element else None
        if first.startswith("D"):
            return None if first == "DF" else Pointer(read(rest, sign))
        if first.startswith("ST"):
            ends = (int(offset) + int(length) for offset, _, length, *_ in rows.get(first[2:], ()))
            return Struct(members.get(first[2:], {}), size or max(ends, default=0))
        if first.startswith("SB"):
            start, count = map(int, first[2:].split("$"))
            return Number(-(-(start + count) // 8), sign == "S", range(start, start + count))
        size = size or _SIZES.get(first, 0)
        return Number(size, sign == "S", is_float=first == "SF") if size else None

    for struct, fields in rows.items():
        free_bits: dict[str, int] = {}
        for offset, name, size, chain, sign in fields:
            if not chain and sign == "U":  # A bit-field of _Bool comes without its bit.
                chain = f"SB{free_bits.get(offset, 0)}$1"
            if found := read(chain.split(","), sign, int(size)):
                members[struct][name] = int(offset), found
            if isinstance(found, Number) and found.bits:
                free_bits[offset] = found.bits.stop
    variables = {
        name: read(chain.split(","), sign, int(size))
        for name, size, chain, sign in _VARIABLE.findall(records)
    }
    return {name: found for name, found in variables.items() if found}
