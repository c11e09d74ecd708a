"""Guesses, without a compiler, which names a file defines and which a game leaves undefined."""

import re
from collections.abc import Iterable
from pathlib import Path

from cartsmith.importer.follow.includes import code_of, is_assembly
from cartsmith.toolchain.programs.flags import PREBUILT_SUFFIXES

_IN_AN_OBJECT = re.compile(rb"^S _(\w+) Def", re.MULTILINE)
_LABEL = re.compile(r"^\s*_(\w+):", re.MULTILINE)
_NOT_CODE = re.compile(
    r"""^[ \t]*#(?:.*\\\r?\n)*.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.MULTILINE
)
# Such as BANKREF(level), which has no semicolon to part it from the next declaration.
_MACRO_CALL = re.compile(r"\b(?:[A-Z][A-Z\d_]*|__\w+)\s*\([^()]*\)")
_FUNCTION = re.compile(r"(\w+)\s*\(")
_VARIABLE = re.compile(r"(\w+)\s*(?:\[[^\]]*\]\s*)*(?:=|;|,)")


def defined_in(file: Path) -> set[str]:
    """As C spells them."""
    if file.suffix.lower() in PREBUILT_SUFFIXES:
        data = file.read_bytes() if file.is_file() else b""
        return {name.decode() for name in _IN_AN_OBJECT.findall(data)}
    if is_assembly(file):
        return {*_LABEL.findall(code_of(file))}
    return {name for name, is_definition in _declarations(file) if is_definition}


def wanted_by(sources: Iterable[Path], headers: Iterable[Path]) -> set[str]:
    """The names that the C sources use, and that they or their headers declare."""
    sources = [file for file in sources if file.suffix.lower() == ".c"]
    declared = {name for file in {*sources, *headers} for name, _ in _declarations(file)}
    return {word for file in sources for word in re.findall(r"\w+", code_of(file))} & declared


def _declarations(file: Path) -> list[tuple[str, bool]]:
    """The functions and variables outside all braces, and whether each is defined here."""
    outside, depth = [], 0
    for part in re.split(r"([{}])", _NOT_CODE.sub(" ", code_of(file))):
        if not depth:
            outside.append(part)
        depth = max(depth + (part == "{") - (part == "}"), 0)
    found = []
    for statement in re.findall(r"[^;{]*[;{]", _MACRO_CALL.sub(" ", "".join(outside)) + ";"):
        words, head = re.findall(r"\w+", statement), statement.partition("=")[0]
        if "typedef" in words:
            continue
        if function := _FUNCTION.search(head):
            found.append((function[1], statement.endswith("{")))
        else:
            found += [(name, "extern" not in words) for name in _VARIABLE.findall(statement)]
    return found
