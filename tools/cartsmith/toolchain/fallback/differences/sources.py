"""Lines of C that compile with both toolchains and mean something else without GBDK."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.toolchain.c_text import line_at, without_comments
from cartsmith.toolchain.fallback.differences import difference
from cartsmith.toolchain.fallback.gbdk_only import INSTALL_HINT, missing_names
from cartsmith.toolchain.programs.installation import RUNTIME, Toolchain

_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif)\b(?:\\\n|.)*", re.MULTILINE)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)", re.MULTILINE)
# The macros among GBDK's names are in capitals. These two it defines only for other consoles.
_MACRO = re.compile(r"\b(?!ANALOGUEPOCKET|MEGADUCK)[A-Z][A-Z0-9_]+\b")
_TIME_T = re.compile(r"#[ \t]*include[ \t]*<time\.h>")
_STRLEN = r"(?<!\(int\))\bstrlen\s*\([^()\n]*\)"
_SUBTRACTION_THEN_TESTED = re.compile(
    rf"(?<![-<])[<>]=?\s*\(?(?:{_STRLEN}\s*-|\w+\s*-\s*{_STRLEN})"
    rf"|(?:{_STRLEN}\s*-\s*\w+|-\s*{_STRLEN})\)?\s*[<>/%]"
)


def source_warnings(
    toolchain: Toolchain, files: Iterable[Path], defines: Iterable[str] = ()
) -> Iterator[Problem]:
    """`files` are a source and the headers that it read. `defines` are the names given to it."""
    provided = (RUNTIME.resolve(), toolchain.home.resolve() / "include")
    texts = {
        file: without_comments(file)
        for file in files
        if not any(map(file.resolve().is_relative_to, provided))
    }
    own_macros = {*defines, *(name for text in texts.values() for name in _DEFINE.findall(text))}
    missing = missing_names() - own_macros
    for file, text in texts.items():
        for condition in _CONDITION.finditer(text):
            for name in sorted(missing.intersection(_MACRO.findall(condition[0]))):
                cause = f"GBDK defines {name}, and cartsmith's runtime does not"
                yield difference(name, cause, INSTALL_HINT, file, line_at(text, condition.start()))
        if found := _TIME_T.search(text):
            cause = "time_t has 2 bytes in GBDK, and 4 here"
            hint = "`sys_time` counts frames with both toolchains"
            yield difference("time_t", cause, hint, file, line_at(text, found.start()))
        for found in _SUBTRACTION_THEN_TESTED.finditer(text) if "strlen" in text else ():
            cause = "strlen is signed in GBDK, but here this can never be below zero"
            line = line_at(text, found.start())
            yield difference("strlen", cause, "write `(int)strlen`", file, line)
