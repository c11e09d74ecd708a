"""Writes symbols as a C header, and as C or sdasgb source that give the same bytes."""

from cartsmith.gfx.graphics import Graphics
from cartsmith.gfx.symbols import Array, Symbols, describe

_NOTICE = "Made by cartsmith from a picture. Changes here will be lost."
_GBDK_HEADERS = ("stdint.h", "gbdk/platform.h", "gbdk/metasprites.h")


def c_files(graphics: Graphics, name: str, bank: int | None = None) -> dict[str, str]:
    """NAME.h and NAME.c, by file name. Bank 255 lets the linker choose."""
    symbols = describe(graphics, name, f"{name}.c", bank=bank)
    return {f"{name}.h": header(symbols), f"{name}.c": c_source(symbols)}


def header(symbols: Symbols) -> str:
    guard = f"METASPRITE_{symbols.name}_H"
    return _text(
        f"/* {_NOTICE} */",
        f"#ifndef {guard}",
        f"#define {guard}",
        "",
        *(f"#include <{name}>" for name in _GBDK_HEADERS),
        *(f'#include "{name}"' for name in symbols.includes),
        "",
        *(f"#define {name} {value}" for name, value in symbols.macros.items()),
        "",
        f"BANKREF_EXTERN({symbols.name})",
        "",
        *(f"extern {_declared(a)};" for a in symbols.arrays if a.element != "metasprite_t"),
        "",
        "#endif",
    )


def c_source(symbols: Symbols) -> str:
    lines = [f"/* {_NOTICE} */"]
    if symbols.bank is not None:
        lines.append(f"#pragma bank {symbols.bank}")
    lines += ["", *(f"#include <{name}>" for name in _GBDK_HEADERS)]
    lines += ["", f"BANKREF({symbols.name})"]
    for array in symbols.arrays:
        lines += ["", f"{_declared(array)} = {{"]
        for row in array.rows:
            if array.element == "metasprite_t":
                lines.append(f"    {{{', '.join(map(str, row))}}},")
            else:
                lines.append(f"    {_values(array, row, '')},")
        lines.append("};")
    return _text(*lines)


def assembly(symbols: Symbols) -> str:
    lines = [
        f"; {_NOTICE}",
        f"\t.module {symbols.name}",
        "\t.area _CODE" + ("" if symbols.bank is None else f"_{symbols.bank}"),
        "",
        f"\t.globl ___bank_{symbols.name}",
        f"___bank_{symbols.name} = {symbols.bank or 0}",
    ]
    for array in symbols.arrays:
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
