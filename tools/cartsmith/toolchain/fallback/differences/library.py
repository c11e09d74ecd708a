"""What a game takes from SDCC's library that GBDK's lacks, or does otherwise."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cartsmith.base.errors import Problem, Severity
from cartsmith.toolchain.fallback.differences import difference
from cartsmith.toolchain.fallback.gbdk_only import INSTALL_HINT
from cartsmith.toolchain.objects.object_file import Object, read_output
from cartsmith.toolchain.programs.installation import Toolchain

_DEFINITION = re.compile(r"\nS (_\w+) Def")
_IN_GBDK_TOO = re.compile(
    r"_(l?abs|atomic_flag_\w+|bsearch|qsort|[cm]alloc|realloc|free|longjmp|gets|puts|s?printf"
    r"|is(alpha|digit|lower|upper)|to(lower|upper)|mem(cmp|cpy|move|set)|str(len|n?(cat|cmp|cpy)))"
)
_DIFFERENT = {
    "_rand": "gives other numbers in GBDK, from 0 to 255",
    "_isspace": r"is true of \r, \f and \v here, and not in GBDK",
    "_atoi": "skips a leading line break in GBDK, and not here",
    "_atol": "skips a leading line break in GBDK, and not here",
}
# The compiler calls routines of its own for these, by names that start with two underscores.
_ARITHMETIC = {
    "float arithmetic": re.compile(r"___(fs\w+|\w+2fs)"),
    "long long arithmetic": re.compile(r"__\w+longlong"),
}


def check_library(toolchain: Toolchain, linked: Sequence[Object]) -> Iterator[Problem]:
    """Each name is reported once, at the first object that uses it."""
    supplied = set(_DEFINITION.findall(read_output(toolchain.library)))
    supplied -= {name for each in linked for name in each.definitions()}
    users: dict[Problem, str] = {}
    for each in linked:
        for name in sorted(each.references & supplied):
            if problem := _problem(name):
                users.setdefault(problem, each.source)
    return (replace(problem, file=source) for problem, source in users.items())


def _problem(name: str) -> Problem | None:
    if name == "_time":  # SDCC's has no clock to read, and always fails.
        cause = "time is part of GBDK, and cartsmith's runtime lacks it"
        return difference("time", cause, INSTALL_HINT, severity=Severity.ERROR)
    hint = "a version of your own would work with both toolchains"
    if name in _DIFFERENT:
        return difference(name[1:], f"{name[1:]} {_DIFFERENT[name]}", hint)
    feature = next((text for text, names in _ARITHMETIC.items() if names.fullmatch(name)), None)
    if feature or not (name.startswith("__") or _IN_GBDK_TOO.fullmatch(name)):
        cause = f"GBDK's library has no {feature or name[1:]}, so only SDCC builds this game"
        return difference(feature.split()[0] if feature else name[1:], cause, hint)
    return None
