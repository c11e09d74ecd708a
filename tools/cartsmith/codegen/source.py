"""Writes named data as a C header, and as C or sdasgb source that give the same bytes.

Structs can be written only as C.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cartsmith.codegen.data import (
    AUTO_BANK,
    BANK_OF,
    NOTICE,
    Array,
    BankOf,
    NamedData,
    Record,
    Value,
)

_GBDK_HEADERS = ("stdint.h", "gbdk/platform.h", "gbdk/metasprites.h")


def header(data: NamedData) -> str:
    guard = f"METASPRITE_{data.name}_H"
    return _text(
        f"/* {NOTICE} */",
        f"#ifndef {guard}",
        f"#define {guard}",
        "",
        *(f"#include <{name}>" for name in _GBDK_HEADERS),
        *(f"#include {name}" for name in data.includes),
        *(f'#include "{struct.tag}.h"' for struct in data.structs),
        "",
        *(f"#define {name} {value}" for name, value in data.macros.items()),
        "",
        f"BANKREF_EXTERN({data.name})",
        *(f"BANKREF_EXTERN({p.name})" for p in data.parts if any(a.in_header for a in p.arrays)),
        "",
        *_new_types(data),
        *data.declarations,
        *(f"extern uint8_t {name}[{size}];" for name, size in data.variables.items()),
        *(
            f"extern {_declared(array, name)};"
            for array in data.all_arrays
            if array.in_header
            for name in (array.name, *array.aliases)
        ),
        *(f"extern const struct {struct.tag} {struct.name};" for struct in data.structs),
        "",
        "#endif",
    )


def forwarding_header(data: NamedData, _folder: str) -> str:
    return _text(f"/* {NOTICE} */", f'#include "{data.name}.h"')


def c_source(data: NamedData) -> str:
    lines = [f"/* {NOTICE} */"]
    if data.bank is not None:
        lines.append(f"#pragma bank {data.bank}")
    lines += ["", *(f"#include <{name}>" for name in _GBDK_HEADERS)]
    if data.structs or _new_types(data):
        lines.append(f'#include "{data.name}.h"')
    lines += ["", f"BANKREF({data.name})"]
    for array in data.arrays:
        rows = [_c_row(array, row) for row in array.rows]
        value = rows[0] if array.is_single else "{\n" + "".join(f"    {r},\n" for r in rows) + "}"
        # C has no second name for an array, so each alias is a copy.
        for name in (array.name, *array.aliases):
            lines += ["", f"{_declared(array, name)} = {value};"]
    for struct in data.structs:
        lines += ["", f"const struct {struct.tag} {struct.name} = {{"]
        lines += [*(f"    .{key} = {value}," for key, value in struct.values.items()), "};"]
    return _text(*lines)


def assembly(*together: NamedData) -> str:
    """One module, which the linker keeps in one bank, except for the parts."""
    start = [f"\t.module {first.name}" for first in together[:1]]
    lines = [line for data in together for line in _assembly(data)]
    for part in (part for data in together for part in data.parts):
        # toolchain/objects/banking.py finds the part's name in that of its area.
        lines += ["", *_assembly(part, f"_{part.name}" if part.bank == AUTO_BANK else "")]
    return _text(f"; {NOTICE}", *start, *lines)


def _assembly(data: NamedData, area_suffix: str = "") -> list[str]:
    lines = [
        "\t.area _CODE" + ("" if data.bank is None else f"_{data.bank}{area_suffix}"),
        "",
        f"\t.globl ___bank_{data.name}",
        f"___bank_{data.name} = {data.bank or 0}",
    ]
    for array in data.arrays:
        lines += ["", *(f"_{name}::" for name in (array.name, *array.aliases))]
        lines += [line for row in array.rows for line in _assembly_row(array, row)]
    for name, size in data.variables.items():
        lines += ["", "\t.area _DATA", f"_{name}::", f"\t.ds {size}"]
    return lines


def _new_types(data: NamedData) -> list[str]:
    records = dict.fromkeys(a.element for a in data.all_arrays if isinstance(a.element, Record))
    return [
        line
        for record in records
        if record.is_new
        for line in (
            f"typedef struct {record.name} {{",
            *(f"    {c_type} {name};" for c_type, name in record.fields),
            f"}} {record.name};",
            "",
        )
    ]


def _declared(array: Array, name: str) -> str:
    element = array.element.name if isinstance(array.element, Record) else array.element
    length = "" if array.hides_length else array.length
    return f"const {element} {name}" + ("" if array.is_single else f"[{length}]")


def _c_row(array: Array, row: Sequence[Value]) -> str:
    if isinstance(array.element, Record):
        return f"{{{', '.join(map(str, row))}}}"
    return ",".join(
        _hex(value, width) if isinstance(value, int) and value >= 0 else str(value)
        for value, width in array.with_widths(row)
    )


def _assembly_row(array: Array, row: Sequence[Value]) -> Iterator[str]:
    for width, run in groupby(array.with_widths(row), key=lambda pair: pair[1]):
        values = (_assembly_value(value, width) for value, _ in run)
        yield f"\t{'.db' if width == 1 else '.dw'} {','.join(values)}"


def _assembly_value(value: Value, width: int) -> str:
    if isinstance(value, BankOf):
        return f"{BANK_OF}{value.name}"
    return f"_{value}" if isinstance(value, str) else _hex(value, width)


def _hex(value: int, width: int) -> str:
    return f"0x{value % 256**width:0{2 * width}x}"


def _text(*lines: str) -> str:
    return "\n".join(lines) + "\n"
