"""Sorts a project's flags by the program that they are for, and finds the paths in them.

Both spellings work on both toolchains: SDCC's (`--opt-code-size`) and lcc's, where `-Wf`, `-Wa`
and `-Wl` lead a flag for the compiler, the assembler and the linker.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.search import Search

LIBRARY_SUFFIX = ".lib"
OBJECT_SUFFIXES = (".o", ".rel")
PREBUILT_SUFFIXES = (LIBRARY_SUFFIX, *OBJECT_SUFFIXES)

_REPLACED = {
    "-Wm": "cart.yaml sets the header, and the ROM's size follows from its contents",
    "-Wl-y": "cart.yaml sets the header, and the debug profile makes the .cdb file",
    "-Wb": "bank 255 is always placed automatically",
    "-autobank": "bank 255 is always placed automatically",
    "-debug": "the debug profile does this",
}
# A Makefile's way to track headers. It would switch off cartsmith's.
_MAKES_A_RULE = re.compile(r"(-Wf)?(-Wp,?)?-M(M?D|P)")
_PASSED_ON = re.compile(r"-W[ap],?(?=-)")
# lcc hands these two to the linker as a flag and a separate value.
_WITH_VALUE = ("-b", "-g", "-k", "-l")


class Flags(NamedTuple):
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
        elif flag.startswith(("-l", "-L")):  # SDCC's spelling of -Wl-l and -Wl-k
            linker.append(flag if flag[1] == "l" else f"-k{flag[2:]}")
        elif not flag.startswith("-") and flag.lower().endswith(PREBUILT_SUFFIXES):
            linker.append(flag)
        elif not _MAKES_A_RULE.fullmatch(flag):
            compiler.append(flag.removeprefix("-Wf"))
    return Flags(tuple(compiler), tuple(assembler), tuple(linker))


def library_flags(flags: Iterable[str]) -> list[str]:
    """Those that name libraries, or folders of them."""
    return [flag for flag in flags if flag.removeprefix("-Wl").startswith(("-l", "-L", "-k"))]


def linker_arguments(flags: Iterable[str]) -> list[str]:
    """`-b_CODE=0x200`, as lcc takes it, is `-b _CODE=0x200` to the linker itself."""
    return [
        word
        for flag in flags
        for word in ((flag[:2], flag[2:].strip()) if flag.startswith(_WITH_VALUE) else (flag,))
    ]


def include_folders(flags: Iterable[str], root: Path) -> list[Path]:
    """The folders that one program's flags add to its search."""
    names = values_of(flags, "-I", "-isystem", "-iquote", "-idirafter")
    return [Path(os.path.normpath(root / name)) for name in names]


def forced_includes(flags: Iterable[str], folders: Iterable[Path]) -> Search:
    names = values_of(flags, "--include", "-include", "-imacros")
    return Search(tuple(map(str, folders)), tuple(names))


def paths_named(flags: Iterable[str], root: Path) -> list[Path]:
    """Each value that may be a path, as in `--peep-file rules.txt` or `@more-flags`."""
    values = [word.rpartition("=")[2].lstrip("@") for word in _words(flags) if word[:2] != "-D"]
    return [Path(os.path.normpath(root / value)) for value in values if value[:1] not in "-"]


def files_named(flags: Iterable[str], root: Path) -> list[Path]:
    return list(filter(os.path.isfile, paths_named(flags, root)))


def values_of(flags: Iterable[str], *options: str) -> Iterator[str]:
    """Whether joined to the option or the next word."""
    for word, following in pairwise([*_words(flags), ""]):
        for option in options:
            if word.startswith(option):
                yield word.removeprefix(option).removeprefix("=") or following


def _words(flags: Iterable[str]) -> Sequence[str]:
    """`-Wp-I,lib` hands the two words `-I lib` on to the preprocessor."""
    words = []
    for flag in flags:
        lead = _PASSED_ON.match(flag)
        words += flag[lead.end() :].split(",") if lead else [flag]
    return words
