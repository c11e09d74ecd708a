"""Keeps SDCC from using its two peephole rules that make wrong code.

They push a constant argument by way of A and the flags, and get the flags wrong: 208 arrives as
144, and -208 as -144. SDCC has them from 4.2 to 4.5, and so has GBDK from 4.1 to 4.5.0.

SDCC has no flag that turns one rule off, and their output is also the right code for 144 and -144.
But its rules are plain text inside the program. So it is told to use none of its own, and is given
a copy of them without those two.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from mmap import ACCESS_READ, mmap
from pathlib import Path

from cartsmith.toolchain.programs.dependencies import read_input
from cartsmith.toolchain.programs.flags import values_of
from cartsmith.toolchain.programs.installation import PROGRAM_SUFFIX, Toolchain
from cartsmith.toolchain.programs.process import run

_NO_OWN_RULES, _MORE_RULES = "--no-peep", "--peep-file"
_FILE = "peephole.txt"
_IN_THE_RULES = b"; sm83 peephole "
_START_OF_A_RULE = re.compile(rb"(?m)^(?=replace|barrier)")
_WRONG = re.compile(rb"push\s+af\s*}.*immdInRange\((0x00D0 0x00D0|0xFF30 0xFF30) ")


def peephole_flags(
    toolchain: Toolchain, flags: Sequence[str], root: Path, scratch: Path, scratch_name: Path
) -> list[str]:
    """What to add after the game's `flags`. It names a file that this writes in `scratch`."""
    if _NO_OWN_RULES in flags or not (rules := mended_rules(toolchain)):
        return []
    # SDCC reads only the last such file, so the game's own rules must be in ours.
    games = [read_input(root / name) for name in values_of(flags, _MORE_RULES)][-1:]
    (scratch / _FILE).write_bytes(b"\n".join([rules, *games]))
    return [_NO_OWN_RULES, _MORE_RULES, str(scratch_name / _FILE)]


@cache
def mended_rules(toolchain: Toolchain) -> bytes:
    """Empty if the compiler has no wrong rule."""
    for compiler in _compilers(toolchain):
        if text := _rules_in(compiler):
            rules = _START_OF_A_RULE.split(text)[1:]
            right = [rule for rule in rules if not _WRONG.search(rule)]
            return b"".join(right) if right != rules else b""
    return b""


def _rules_in(compiler: Path) -> bytes:
    """They lie near the end of a large program, so it is mapped and searched from there."""
    with (
        suppress(OSError, ValueError),  # It cannot be read, or is empty.
        compiler.open("rb") as stream,
        mmap(stream.fileno(), 0, access=ACCESS_READ) as program,
    ):
        if (at := program.rfind(_IN_THE_RULES)) >= 0:
            return program[program.rfind(b"\0", 0, at) + 1 : program.find(b"\0", at)]
    return b""


def _compilers(toolchain: Toolchain) -> Iterator[Path]:
    yield (compiler := toolchain.program("sdcc"))
    # That was a wrapper script. The compiler behind it knows its own folder.
    folders = run([compiler, "-msm83", "--print-search-dirs"]).output.splitlines()
    yield from filter(Path.is_file, (Path(folder, f"sdcc{PROGRAM_SUFFIX}") for folder in folders))
