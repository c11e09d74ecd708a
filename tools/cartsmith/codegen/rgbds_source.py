"""Writes named data for a game that is all RGBDS assembly: its labels, and its constants."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from cartsmith.codegen.data import AUTO_BANK, NOTICE, Array, BankOf, NamedData, Record, Value

# Such a name needs a # before it. The list is RGBDS 1.0's, whose keywords have no case.
_KEYWORD = re.compile(
    r"""[a-ehlz]|af|bc|de|hl[di]?|sp|n[cz]|ad[cd]|and|bit|call|[cs]cf|cpl?|daa|dec|[de]i|halt|inc
    |j[pr]|ld[dhi]?|nop|x?or|(pop|push)[cos]?|res|reti?|r[lr]c?a?|rst|sbc|set|sla|sr[al]|stop|sub
    |swap|d[blsw]|r[bw]|(re)?def|equs?|align|(static_)?assert|bank|break|(new|set|in)?charmap
    |elif|else|end[clmru]|(end)?section|export|fail|fatal|for|fragment|if|incbin|include|load|macro
    |nextu|opt|print(ln)?|purge|rept|rs(re)?set|shift|union|warn|(rom|wram)[0x]|[hsv]ram|oam
    |a?(cos|sin|tan)|atan2|bitwidth|bytelen|ceil|char(cmp|len|size|sub|val)|div|floor|fmod|high
    |isconst|log|low|mul|pow|readfile|revchar|round|(size|start)of|tzcount
    |str(byte|cat|char|cmp|r?find|fmt|r?in|len|lwr|rpl|slice|sub|upr)""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(r"\(?(-?\d+|0x[0-9A-Fa-f]+)\)?")
_ESCAPES = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t"} | {c: f"\\{c}" for c in '\\"{}'})


def header(data: NamedData) -> str:
    arrays = [array for array in data.all_arrays if not array.is_for_kit]
    sizes = {
        f"{name}_BYTES": array.rom_bytes
        for array in arrays
        if array.in_header
        for name in (array.name, *array.aliases)
    }
    lines = [*filter(None, (_constant(*each) for each in (sizes | data.macros).items()))]
    for record in dict.fromkeys(a.element for a in arrays if isinstance(a.element, Record)):
        lines += _once(f"{record.name}_BYTES", record.size, *_offsets(record))
    if data.charmap:
        entries = (f'CHARMAP "{c.translate(_ESCAPES)}", {n}' for c, n in data.charmap.items())
        lines += ["PUSHC", f"NEWCHARMAP {_name(data.name)}", *entries, "POPC"]
    return _text(*_once(f"{data.name}_INCLUDED", 1, *lines))


def forwarding_header(data: NamedData, folder: str) -> str:
    return _text(f'INCLUDE "{folder}{"/" * bool(folder)}{data.name}.inc"')


def source(*together: NamedData) -> str:
    """One section, which the linker keeps in one bank, and one more for each part."""
    parts = [[part] for data in together for part in data.parts]
    return _text(*(line for pieces in (together, *parts) if pieces for line in _section(pieces)))


def _section(pieces: Sequence[NamedData]) -> Iterator[str]:
    yield f'SECTION "asset {pieces[0].name}", {_memory(pieces[0].bank)}'
    for array in (each for data in pieces for each in data.arrays if not each.is_for_kit):
        yield from ["", *(f"{_name(name)}::" for name in (array.name, *array.aliases))]
        yield from _rows(array)


def _memory(bank: int | None) -> str:
    return "ROM0" if not bank else "ROMX" if bank == AUTO_BANK else f"ROMX, BANK[{bank}]"


def _constant(name: str, value: int | str) -> str | None:
    """A macro that is an expression of C has no twin here."""
    if number := _NUMBER.fullmatch(str(value)):
        return f"DEF {name} EQU {int(number[1], 0)}"
    return f'DEF {name} EQUS "{value}"' if str(value).isidentifier() else None


def _offsets(record: Record) -> Iterator[str]:
    offset = 0
    for (_, field), width in zip(record.fields, record.widths, strict=True):
        yield f"DEF {record.name}_{field} EQU {offset}"
        offset += width


def _once(name: str, value: int, *lines: str) -> list[str]:
    return [f"IF !DEF({name})", f"DEF {name} EQU {value}", *lines, "ENDC"]


def _rows(array: Array) -> Iterator[str]:
    for row in array.rows:
        for width, run in groupby(array.with_widths(row), key=lambda pair: pair[1]):
            values = ",".join(_value(value, width) for value, _ in run)
            yield f"\t{'db' if width == 1 else 'dw'} {values}"


def _value(value: Value, width: int) -> str:
    if isinstance(value, BankOf):
        return f'BANK("asset {value.name}")'
    return _name(value) if isinstance(value, str) else f"${value % 256**width:0{2 * width}x}"


def _name(name: str) -> str:
    return f"#{name}" if _KEYWORD.fullmatch(name) else name


def _text(*lines: str) -> str:
    return "\n".join([f"; {NOTICE}", *lines, ""])
