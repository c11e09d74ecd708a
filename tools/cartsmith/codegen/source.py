"""Writes named data as a C header, and as C or sdasgb source that give the same bytes.

Structs can be written only as C.
"""

from cartsmith.codegen.data import Array, NamedData

_NOTICE = "Made by cartsmith. Changes here will be lost."
_GBDK_HEADERS = ("stdint.h", "gbdk/platform.h", "gbdk/metasprites.h")


def header(data: NamedData) -> str:
    guard = f"METASPRITE_{data.name}_H"
    return _text(
        f"/* {_NOTICE} */",
        f"#ifndef {guard}",
        f"#define {guard}",
        "",
        *(f"#include <{name}>" for name in _GBDK_HEADERS),
        *(f'#include "{name}"' for name in data.includes),
        *(f'#include "{struct.tag}.h"' for struct in data.structs),
        "",
        *(f"#define {name} {value}" for name, value in data.macros.items()),
        "",
        f"BANKREF_EXTERN({data.name})",
        "",
        *(f"extern {_declared(a)};" for a in data.arrays if a.element != "metasprite_t"),
        *(f"extern const struct {struct.tag} {struct.name};" for struct in data.structs),
        "",
        "#endif",
    )


def c_source(data: NamedData) -> str:
    lines = [f"/* {_NOTICE} */"]
    if data.bank is not None:
        lines.append(f"#pragma bank {data.bank}")
    lines += ["", *(f"#include <{name}>" for name in _GBDK_HEADERS)]
    if data.structs:
        lines.append(f'#include "{data.name}.h"')
    lines += ["", f"BANKREF({data.name})"]
    for array in data.arrays:
        lines += ["", f"{_declared(array)} = {{"]
        for row in array.rows:
            if array.element == "metasprite_t":
                lines.append(f"    {{{', '.join(map(str, row))}}},")
            else:
                lines.append(f"    {_values(array, row, '')},")
        lines.append("};")
    for struct in data.structs:
        lines += ["", f"const struct {struct.tag} {struct.name} = {{"]
        lines += [*(f"    .{key} = {value}," for key, value in struct.values.items()), "};"]
    return _text(*lines)


def assembly(data: NamedData) -> str:
    lines = [
        f"; {_NOTICE}",
        f"\t.module {data.name}",
        "\t.area _CODE" + ("" if data.bank is None else f"_{data.bank}"),
        "",
        f"\t.globl ___bank_{data.name}",
        f"___bank_{data.name} = {data.bank or 0}",
    ]
    for array in data.arrays:
        directive = ".db" if array.element in ("uint8_t", "metasprite_t") else ".dw"
        lines += ["", f"_{array.name}::"]
        lines += [f"\t{directive} {_values(array, row, '_')}" for row in array.rows]
    return _text(*lines)


def _declared(array: Array) -> str:
    return f"const {array.element} {array.name}[{array.length}]"


def _values(array: Array, row: tuple[int | str, ...], name_prefix: str) -> str:
    digits = 4 if array.element == "palette_color_t" else 2
    return ",".join(
        name_prefix + value if isinstance(value, str) else f"0x{value % 16**digits:0{digits}x}"
        for value in row
    )


def _text(*lines: str) -> str:
    return "\n".join(lines) + "\n"
