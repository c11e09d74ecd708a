"""Writes SDCC's object. objects.py describes its lines; all numbers are hexadecimal, low first.

A byte that the linker fills in gets a `T` line of its own, with a number of three bytes. The `R`
line after it lists the addresses to add to that number, each as:

    MODE   03 (where the number is in the T line)   AREA OR SYMBOL (two bytes)

The linker keeps the one byte of the sum that the mode chooses.
"""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby

from cartsmith.base.errors import Problem
from cartsmith.toolchain.compile.rgbds.messages import Sources
from cartsmith.toolchain.compile.rgbds.patches import Patcher
from cartsmith.toolchain.compile.rgbds.placement import Banks, Placement, Spot, place
from cartsmith.toolchain.compile.rgbds.reader import NONE, Module
from cartsmith.toolchain.compile.rgbds.values import BANK_BYTE, ByteOf
from cartsmith.toolchain.objects.object_file import module_name

_NUMBER_SIZE = 3
_NUMBER_MASK = 0xFFFFFF
_BYTES_IN_A_LINE = 12
# Absolute, and overlaid: or else the linker would move its labels past a namesake in another file.
_FIXED_FLAGS = "C"
_LOW_BYTE, _HIGH_BYTE, _BY_SYMBOL, _MUST_FIT = 0x09, 0x89, 0x02, 0x10
_THIRD_BYTE = b"\xf3"  # It comes before the mode of a low byte.


def translate(module: Module, banks: Banks, sources: Sources) -> tuple[str, list[Problem]]:
    """The text of a cartsmith object, and the warnings."""
    placement = place(module, banks, sources)
    patcher = Patcher(module, placement, sources)
    contents = [patcher.contents(number) for number in range(len(module.sections))]
    warnings = list(patcher.check_assertions())

    # Imports come first, so that their place in this list is their number in the object.
    imports = [symbol.name for symbol in module.symbols if symbol.is_imported]
    lines = [f"S {name} Ref000000" for name in imports]
    constants = _constants(module, placement, sources.names[0])
    lines += [f"S {name} Def{value & _NUMBER_MASK:06X}" for name, value in constants.items()]
    statics = []
    for number, area in enumerate(placement.areas):
        flags = "0" if area.fixed_at is None else _FIXED_FLAGS
        lines.append(f"A {area.name} size {area.size:X} flags {flags} addr {area.fixed_at or 0:X}")
        for symbol in module.symbols:
            if symbol.section != NONE and (spot := placement.spots[symbol.section]).area == number:
                offset = spot.offset + symbol.value
                if symbol.is_exported:
                    lines.append(f"S {symbol.name} Def{offset:06X}")
                elif not symbol.name.startswith("!"):  # That is an anonymous label.
                    statics.append(f";static {area.name} {symbol.name} {offset:06X}")
    symbol_count = len(lines) - len(placement.areas)
    for number, section in enumerate(contents):
        lines += _content_lines(section, placement.spots[number], imports)
    head = [
        f"XL{_NUMBER_SIZE}",
        f"H {len(placement.areas):X} areas {symbol_count:X} global symbols",
        f"M {module_name(sources.names[0])}",
    ]
    return "\n".join([*head, *lines, *sorted(statics), f";source {sources.names[0]}\n"]), warnings


def _constants(module: Module, placement: Placement, source: str) -> dict[str, int]:
    constants = {}
    # rgblink would join these with their namesakes in other files, which SDCC's linker cannot.
    # A constant that differs from file to file makes that link fail instead.
    for section in module.sections:
        if section.sharing:
            name = re.sub(r"\W", "_", f"SECTION_{section.sharing}_{section.name}", flags=re.ASCII)
            overlays = section.sharing == "UNION" and section.address != NONE
            owner = f"{section.bank}:{section.address}" if overlays else source
            constants[name] = zlib.crc32(os.fsencode(owner))
    exported = [symbol for symbol in module.symbols if symbol.is_exported]
    for symbol in exported:
        if symbol.section != NONE and symbol.name.startswith("_"):
            # What C needs for a BANKED call, and for BANK(name).
            bank = placement.spots[symbol.section].bank
            constants |= {f"b{symbol.name}": bank, f"___bank{symbol.name}": bank}
    for symbol in exported:
        constants.pop(symbol.name, None)
        if symbol.section == NONE:
            constants[symbol.name] = symbol.value
    return constants


def _content_lines(
    contents: Sequence[int | ByteOf], spot: Spot, imports: list[str]
) -> Iterator[str]:
    offset = spot.offset
    for data, additions, length in _records(contents, imports):
        yield f"T {(_number(offset) + data).hex(' ').upper()}"
        yield f"R 00 00 {(spot.area.to_bytes(2, 'little') + additions).hex(' ').upper()}"
        offset += length


def _records(
    contents: Sequence[int | ByteOf], imports: list[str]
) -> Iterator[tuple[bytes, bytes, int]]:
    """What goes in a `T` line and its `R` line, and how many bytes of the ROM that makes."""
    for _, group in groupby(contents, key=type):
        run = list(group)
        plain = bytes(byte for byte in run if isinstance(byte, int))
        for start in range(0, len(plain), _BYTES_IN_A_LINE):
            data = plain[start : start + _BYTES_IN_A_LINE]
            yield data, b"", len(data)
        for byte in run:
            if isinstance(byte, ByteOf):
                yield _number(byte.sum.number), _additions(byte, imports), 1


def _additions(byte: ByteOf, imports: list[str]) -> bytes:
    mode = _HIGH_BYTE if byte.index == 1 else _LOW_BYTE
    lead = _THIRD_BYTE if byte.index == BANK_BYTE else b""
    targets = sorted(
        (_BY_SYMBOL, imports.index(base)) if isinstance(base, str) else (0, base.number)
        for base, times in byte.sum.multiples
        for _ in range(times)
    )
    additions = b""
    for count, (kind, index) in enumerate(targets, 1):
        check = _MUST_FIT if byte.must_fit and count == len(targets) else 0
        additions += lead + bytes([mode | kind | check, _NUMBER_SIZE]) + index.to_bytes(2, "little")
    return additions


def _number(value: int) -> bytes:
    return (value & _NUMBER_MASK).to_bytes(_NUMBER_SIZE, "little")
