"""Functions that take their arguments from the stack in GBDK, and in registers without it.

C follows whichever header it was compiled with. Assembly and prebuilt objects cannot.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cartsmith.base.errors import Problem, Severity
from cartsmith.toolchain.c_text import without_comments
from cartsmith.toolchain.fallback.differences import difference
from cartsmith.toolchain.fallback.gbdk_only import INSTALL_HINT
from cartsmith.toolchain.objects.object_code import code_by_area
from cartsmith.toolchain.objects.object_file import Object

_BY_ARGUMENT_BYTES = {
    0: "getchar",
    1: "putchar",
    2: "get_bkg_xy_addr get_win_xy_addr strlen gets __setjmp atomic_flag_test_and_set",
    4: "set_bkg_data set_win_data set_sprite_data set_bkg_1bpp_data set_win_1bpp_data "
    "set_sprite_1bpp_data set_bkg_palette set_sprite_palette set_bkg_palette_entry "
    "set_sprite_palette_entry strcpy strcmp labs longjmp",
    5: "fill_bkg_rect fill_win_rect",
    6: "set_bkg_tiles set_win_tiles memset memcmp",
}
ARGUMENT_BYTES = {
    f"_{name}": size for size, names in _BY_ARGUMENT_BYTES.items() for name in names.split()
}
_CALLERS_OF_PUTCHAR = {"_printf", "_vprintf", "_puts", "___assert"}

_CALL, _ADD_TO_SP = b"\xcd", b"\xe8"
# The four pushes, and the `inc sp` that follows the push of a single byte.
_PUSHES = (b"\xc5", b"\xd5", b"\xe5", b"\xf5", b"\x33")
_CALL_IN_ASSEMBLY = re.compile(
    r"(?:\b|\\[nt])(?:call|jp)\s+(?:n?[zc]\s*,\s*)?#?(_\w+)", re.IGNORECASE
)
_DIFFERENCE = "takes its arguments from the stack in GBDK, and in registers in cartsmith's runtime"


def check_calls(own: Sequence[Object], prebuilt: Sequence[Object], root: Path) -> Iterator[Problem]:
    in_c = [each for each in own if each.source.lower().endswith(".c")]
    others = [*(each for each in own if not each.source.lower().endswith(".c")), *prebuilt]
    defined_by_others = {name for each in others for name in each.definitions()}
    for each in in_c:
        if names := each.references & ARGUMENT_BYTES.keys() - defined_by_others:
            inline = _CALL_IN_ASSEMBLY.findall(without_comments(root / each.source))
            yield from _callers_problems(each, names & set(inline))
    called_from_c = {name for each in in_c for name in each.references}
    if called_from_c & _CALLERS_OF_PUTCHAR:
        called_from_c.add("_putchar")
    for each in others:
        yield from _callers_problems(
            each, each.references & ARGUMENT_BYTES.keys() - defined_by_others
        )
        for name in sorted(called_from_c & ARGUMENT_BYTES.keys() & set(each.definitions())):
            hint = f"write this version of it in C, or {INSTALL_HINT}"
            yield difference(name[1:], f"{name[1:]} {_DIFFERENCE}", hint, each.source)


def _callers_problems(caller: Object, names: set[str]) -> Iterator[Problem]:
    in_gbdks_way = set(_called_in_gbdks_way(caller)) if names else set()
    for name in sorted(names):
        cause, hint = f"{name[1:]} {_DIFFERENCE}", f"call it from C, or {INSTALL_HINT}"
        if name in in_gbdks_way:
            cause += ": this call would crash"
            yield difference(name[1:], cause, hint, caller.source, severity=Severity.ERROR)
        else:
            yield difference(name[1:], cause, hint, caller.source)


def _called_in_gbdks_way(caller: Object) -> Iterator[str]:
    """That is a push, the call, and an `add sp` that drops exactly GBDK's arguments."""
    for area in code_by_area(caller).values():
        for use in area.uses:
            if use.name in ARGUMENT_BYTES:
                before, after = area.data[use.at - 2 : use.at], area.data[use.at + 2 : use.at + 4]
                drop = _ADD_TO_SP + bytes([ARGUMENT_BYTES[use.name]])
                if before[:1] in _PUSHES and before[1:] == _CALL and after == drop:
                    yield use.name
