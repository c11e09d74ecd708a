"""Sorts a project's flags by the program that they are for.

Both spellings work on both toolchains: SDCC's (`--opt-code-size`) and lcc's, where `-Wf`, `-Wa`
and `-Wl` lead a flag for the compiler, the assembler and the linker.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from cartsmith.base.errors import CartsmithError

_REPLACED = {
    "-Wm": "cart.yaml sets the header, and the ROM's size follows from its contents",
    "-Wl-y": "cart.yaml sets the header, and the debug profile makes the .cdb file",
    "-Wb": "bank 255 is always placed automatically",
    "-autobank": "bank 255 is always placed automatically",
    "-debug": "the debug profile does this",
}
# lcc hands these two to the linker as a flag and a separate value.
_WITH_VALUE = ("-b", "-g", "-k", "-l")


@dataclass(frozen=True)
class Flags:
    compiler: tuple[str, ...]
    assembler: tuple[str, ...]
    linker: tuple[str, ...]


def sort_flags(flags: Iterable[str]) -> Flags:
    compiler, assembler, linker = [], [], []
    for flag in flags:
        for prefix, hint in _REPLACED.items():
            if flag.startswith(prefix):
                raise CartsmithError(f"leave out the flag {flag}", hint=hint)
        if flag.startswith("-Wa-"):
            assembler.append(flag.removeprefix("-Wa"))
        elif flag.startswith("-Wl-"):
            linker.append(flag.removeprefix("-Wl"))
        else:
            compiler.append(flag.removeprefix("-Wf"))
    return Flags(tuple(compiler), tuple(assembler), tuple(linker))


def linker_arguments(flags: Iterable[str]) -> list[str]:
    """`-b_CODE=0x200`, as lcc takes it, is `-b _CODE=0x200` to the linker itself."""
    return [
        word
        for flag in flags
        for word in ((flag[:2], flag[2:].strip()) if flag.startswith(_WITH_VALUE) else (flag,))
    ]
