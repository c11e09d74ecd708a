"""Explains errors that come from using what a toolchain lacks: mostly parts of GBDK, without it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from cartsmith.base.errors import Problem, Severity
from cartsmith.toolchain.c_text import line_at, without_comments
from cartsmith.toolchain.fallback.library_gaps import gap_for
from cartsmith.toolchain.programs.installation import GBDK, RUNTIME, Toolchain

INSTALL_HINT = (
    "run `cartsmith toolchain install gbdk`, or set GBDK_HOME to a GBDK that you have unpacked"
)

_LACKS = "is part of GBDK, and cartsmith's runtime lacks it"
_MISSING_HEADER = re.compile(r"(\S+\.h): No such file")
_GBDK_HEADER = re.compile(r"(gb|gbdk|asm)/.*|rand\.h|typeof\.h")
_UNKNOWN_NAME = re.compile(r"function '(\w+)' implicit declaration|Undefined identifier '(\w+)'")
_BAD_SYNTAX = re.compile(r"[Ss]yntax error|return type of function omitted")
_NO_SEMICOLON = re.compile(r"\bDISPLAY_OFF\b\s*(?=[^\s;,)])")
_OTHER_SIGNATURE = re.compile(r"conflict with previous declaration of '(putchar|getchar)'")
# SDCC's stdio comes down to these, which only GBDK provides.
_CONSOLE = {"_putchar": "printf, puts and putchar", "_getchar": "gets and getchar"}


def explain_compiler_message(toolchain: Toolchain, problem: Problem) -> Problem:
    if toolchain.name == GBDK:
        return _explain_gap(problem)
    if (header := _MISSING_HEADER.search(problem.cause)) and _GBDK_HEADER.fullmatch(header[1]):
        return _lacks(problem, f"<{header[1]}>")
    # SDCC 4.2 has no __has_include, with which <cartsmith/music.h> would say this itself.
    if header and header[1] == "hUGEDriver.h":
        return replace(problem, hint="the game supplies hUGEDriver 6: add its folder to 'include'")
    if unknown := _UNKNOWN_NAME.search(problem.cause):
        name = unknown[1] or unknown[2]
        if name in missing_names():
            return _lacks(problem, name)
    if console := _OTHER_SIGNATURE.search(problem.cause):
        hint = f"without GBDK, {console[1]} has standard C's types: use those, or {INSTALL_HINT}"
        return replace(problem, hint=hint)
    if _BAD_SYNTAX.search(problem.cause) and problem.file and problem.line:
        return _explain_syntax(problem, without_comments(problem.file), problem.line)
    return problem


def without_echoes(problems: Sequence[Problem]) -> list[Problem]:
    """SDCC only warns of a function that it does not know, and then refuses its arguments."""
    if not any(each.cause.endswith(_LACKS) for each in problems):
        return list(problems)
    return [
        replace(each, severity=Severity.ERROR) if each.cause.endswith(_LACKS) else each
        for each in problems
        if "too many parameters" not in each.cause
    ]


def _explain_gap(problem: Problem) -> Problem:
    header, unknown = _MISSING_HEADER.search(problem.cause), _UNKNOWN_NAME.search(problem.cause)
    gap = gap_for(header[1] if header else f"_{unknown[1]}" if unknown else "")
    return replace(problem, hint=": ".join(gap)) if gap else problem


def _explain_syntax(problem: Problem, text: str, line: int) -> Problem:
    # GBDK's macro ends in a `;`. Ours does not, so that it can stand before an `else`.
    for found in _NO_SEMICOLON.finditer(text):
        if line_at(text, found.end()) == line:
            cause = "DISPLAY_OFF needs a `;` after it, which only GBDK's macro brings along"
            hint = f"write `DISPLAY_OFF;`, or {INSTALL_HINT}"
            return Problem(cause, problem.file, line_at(text, found.start()), hint=hint)
    # An unknown type or macro shows only as bad syntax on its line.
    code = "".join(text.split("\n")[line - 1 : line])
    for name in re.findall(r"\w+", code):
        if name in missing_names():
            if re.search(rf"\b{name}\s+\w", code):  # Only a type or a macro stands before a word.
                return _lacks(problem, name)
            return replace(problem, hint=f"cartsmith's runtime lacks GBDK's {name}: {INSTALL_HINT}")
    return problem


def explain_assembler_message(toolchain: Toolchain, problem: Problem, line: str) -> Problem:
    return _lacks(problem, "global.s") if toolchain.name != GBDK and "global.s" in line else problem


def explain_undefined(toolchain: Toolchain, problem: Problem, symbol: str) -> Problem:
    if toolchain.name != GBDK and symbol in _CONSOLE:
        cause = f"{_CONSOLE[symbol]} need GBDK's console, which cartsmith's runtime lacks"
        return replace(
            problem, cause=cause, hint=f"define {symbol[1:]} yourself, or {INSTALL_HINT}"
        )
    is_gbdks = symbol[1:] in missing_names() or symbol in _words("gbdk_symbols.txt")
    if toolchain.name != GBDK and is_gbdks:
        return _lacks(problem, symbol.removeprefix("_"))
    return problem


def _lacks(problem: Problem, name: str) -> Problem:
    return replace(problem, cause=f"{name} {_LACKS}", hint=INSTALL_HINT)


def missing_names() -> frozenset[str]:
    """What GBDK's versions of the runtime's headers declare, and the runtime's do not."""
    return _words("gbdk_only.txt")


@cache
def _words(file_name: str) -> frozenset[str]:
    lines = (RUNTIME / file_name).read_text(encoding="ascii").splitlines()
    return frozenset(name for line in lines if not line.startswith("#") for name in line.split())
