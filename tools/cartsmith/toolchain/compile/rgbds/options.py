"""Picks the flags that are for rgbasm. The rest are sdasgb's, and meant for other files."""

import re
from collections.abc import Callable, Sequence

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.objects.banking import AUTOMATIC
from cartsmith.toolchain.programs.flags import values_of

# sdasgb's flags are letters with no value, which may be joined, as in `-plosgff`.
_PASSED_ON = re.compile(
    r"-[DPQW].+ | -[Ew] | -[prX][\d$%&].* | -b(?![a-z]+$).. | -g(?![a-z]+$)...."
    r"| --(define|preinclude|q-precision|warning|pad-value|recursion-depth|max-errors"
    r"|binary-digits|gfx-chars)=.+ | --export-all",
    re.VERBOSE,
)
# These choose how `halt` and `ld` are assembled. RGBDS 0.8 dropped them, and 0.9 made -h its help.
_BEFORE_0_8 = ("-h", "-H", "-L")


def rgbasm_flags(flags: Sequence[str], version: Callable[[], str]) -> list[str]:
    """All but those that name folders."""
    own = [flag for flag in flags if _PASSED_ON.fullmatch(flag) or flag in _BEFORE_0_8]
    return without_outdated(own, version)


def without_outdated(flags: Sequence[str], version: Callable[[], str]) -> list[str]:
    return [f for f in flags if f not in _BEFORE_0_8 or re.search(r"\bv0\.[0-7]\.", version())]


def folders_named(flags: Sequence[str]) -> list[str]:
    return [name for name in values_of(flags, "-I", "-i", "--include") if name]


def bank_named(flags: Sequence[str], option: str) -> int:
    """The number after the last `-bo` or `-ba`, or else 0."""
    value = ["0", *values_of(flags, option)][-1].strip()
    if not value.isdecimal() or int(value) > AUTOMATIC:
        raise CartsmithError(f"the flag -Wf{option}{value} needs a bank from 0 to {AUTOMATIC}")
    return int(value)
