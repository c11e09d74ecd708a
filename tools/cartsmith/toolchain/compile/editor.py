"""Tells clangd how a source is compiled."""

from pathlib import Path

from cartsmith.toolchain.compile.c_compiler import PLATFORM
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.programs.flags import sort_flags
from cartsmith.toolchain.programs.installation import GBDK, KIT, RUNTIME, Toolchain

_SDCC_KEYWORDS = (
    "__banked= __nonbanked= __critical= __interrupt= __naked= __reentrant= __at(a)= "
    "__sdcccall(a)= __preserves_regs(...)= __z88dk_fastcall= __z88dk_callee= __sfr=char"
)


def clangd_arguments(toolchain: Toolchain, source: Path, options: CompileOptions) -> list[str]:
    """The `arguments` of a compile_commands.json entry whose `directory` is `options.root`."""
    first = Path(__file__).with_name("clangd") if toolchain.name == GBDK else RUNTIME / "include"
    return [
        "clang",
        "--target=msp430",  # Not our CPU, but its int and its pointers have 16 bits too.
        "-std=gnu11",
        "-ffreestanding",
        "-fsigned-char",
        "-nostdinc",
        "-Wno-unknown-pragmas",
        "-Wno-main-return-type",
        "-Wno-pointer-to-int-cast",  # BANK() is one.
        *PLATFORM,
        *(f"-D{keyword}" for keyword in _SDCC_KEYWORDS.split()),
        *(f"-D{name}={value}" for name, value in options.defines),
        *(flag for flag in sort_flags(options.flags).compiler if flag.startswith(("-D", "-I"))),
        *(f"-I{options.root / folder}" for folder in options.includes),
        *(f"-isystem{folder}" for folder in (first, KIT / "include", toolchain.home / "include")),
        "-c",
        str(source),
    ]
