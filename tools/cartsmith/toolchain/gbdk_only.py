"""Explains errors that come from using a part of GBDK that cartsmith's runtime lacks."""

import re
from dataclasses import replace
from functools import cache

from cartsmith.base.errors import Problem
from cartsmith.toolchain.installation import GBDK, RUNTIME, Toolchain

INSTALL_HINT = (
    "run `cartsmith toolchain install gbdk`, or set GBDK_HOME to a GBDK that you have unpacked"
)

_MISSING_HEADER = re.compile(r"(\S+\.h): No such file")
_GBDK_HEADER = re.compile(r"(gb|gbdk|asm)/.*|rand\.h|typeof\.h")
_UNKNOWN_NAME = re.compile(r"function '(\w+)' implicit declaration|Undefined identifier '(\w+)'")
_BAD_SYNTAX = re.compile(r"[Ss]yntax error|return type of function omitted")
# SDCC's stdio and heap come down to these, which only GBDK provides.
_CONSOLE = {"_putchar": "printf, puts and putchar", "_getchar": "gets and getchar"}


def explain_compiler_message(toolchain: Toolchain, problem: Problem) -> Problem:
    if toolchain.name == GBDK:
        return problem
    if (header := _MISSING_HEADER.search(problem.cause)) and _GBDK_HEADER.fullmatch(header[1]):
        return _lacks(problem, f"<{header[1]}>")
    if unknown := _UNKNOWN_NAME.search(problem.cause):
        name = unknown[1] or unknown[2]
        if name in _names():
            return _lacks(problem, name)
    # An unknown type or macro shows only as bad syntax on its line.
    if _BAD_SYNTAX.search(problem.cause):
        for name in re.findall(r"\w+", _line_of(problem)):
            if name in _names():
                hint = f"cartsmith's runtime lacks GBDK's {name}: {INSTALL_HINT}"
                return replace(problem, hint=hint)
    return problem


def explain_assembler_message(toolchain: Toolchain, problem: Problem, line: str) -> Problem:
    return _lacks(problem, "global.s") if toolchain.name != GBDK and "global.s" in line else problem


def explain_undefined(toolchain: Toolchain, problem: Problem, symbol: str) -> Problem:
    if toolchain.name != GBDK and symbol in _CONSOLE:
        cause = f"{_CONSOLE[symbol]} need GBDK's console, which cartsmith's runtime lacks"
        return replace(
            problem, cause=cause, hint=f"define {symbol[1:]} yourself, or {INSTALL_HINT}"
        )
    if toolchain.name != GBDK and symbol[1:] in _names():
        return _lacks(problem, symbol[1:])
    return problem


def _lacks(problem: Problem, name: str) -> Problem:
    cause = f"{name} is part of GBDK, and cartsmith's runtime lacks it"
    return replace(problem, cause=cause, hint=INSTALL_HINT)


def _line_of(problem: Problem) -> str:
    try:
        with open(problem.file or "", encoding="utf-8", errors="replace") as lines:
            return next((text for at, text in enumerate(lines, 1) if at == problem.line), "")
    except OSError:
        return ""


@cache
def _names() -> frozenset[str]:
    lines = (RUNTIME / "gbdk_only.txt").read_text(encoding="ascii").splitlines()
    return frozenset(name for line in lines if not line.startswith("#") for name in line.split())
