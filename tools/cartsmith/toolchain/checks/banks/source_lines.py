"""Finds the line to show for a fault. An object has no lines, so this searches the source."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from cartsmith.toolchain.c_text import ASSEMBLY_COMMENT, line_at, without_comments

# What follows a name where it is defined.
_BODY = r"(?:\s*\((?:[^(){};]|\([^(){};]*\))*\)\w*(?:\s+\w+)*)+\s*\{"
_INITIALISER = r"(?:\s*\[[^\]]*\])*\s*=\s*\{"
_BRACE = re.compile("[{}]")


class SourceText:
    """Names are the linker's. A prebuilt object has no text."""

    def __init__(self, file: Path) -> None:
        self.file = file
        suffix = file.suffix.lower()
        self._body = cache(self._find_body)
        self.is_c = suffix == ".c"
        self.text = without_comments(file) if self.is_c else ""
        if suffix in (".s", ".asm"):
            self.text = without_comments(file, ASSEMBLY_COMMENT)

    def line_of(self, function: str, *names: str) -> int | None:
        """Where the function first has one of those names, or else where it starts."""
        definition, start, end = self._body(function)
        if found := [at for name in names for at in self._ends_of(name, start, end)]:
            return line_at(self.text, min(found))
        return line_at(self.text, definition.start()) if definition else None

    def last_line_with(self, name: str) -> int | None:
        return max((line_at(self.text, at) for at in self._ends_of(name)), default=None)

    def is_data(self, name: str) -> bool:
        return self.is_c and not self._body(name)[0] and bool(self._after(name, _INITIALISER))

    def _find_body(self, name: str) -> tuple[re.Match[str] | None, int, int]:
        """Its definition, and the start and end of its code. With no definition, the whole text."""
        definition = self._after(name, _BODY if self.is_c else ":")
        start = definition.end() if definition else 0
        end = self._end_of_body(start) if definition and self.is_c else len(self.text)
        return definition, start, end

    def _after(self, name: str, pattern: str) -> re.Match[str] | None:
        return next(
            filter(None, (re.compile(pattern).match(self.text, at) for at in self._ends_of(name))),
            None,
        )

    def _ends_of(self, name: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        """Where it stands as a whole word. A pattern for each name would be slow to compile."""
        word, text = name.removeprefix("_") if self.is_c else name, self.text
        while word and (at := text.find(word, start, end)) >= 0:
            start = at + len(word)
            if not any(
                each.isalnum() or each == "_"
                for each in text[at - 1 : at] + text[start : start + 1]
            ):
                yield start

    def _end_of_body(self, start: int) -> int:
        depth = 1
        for brace in _BRACE.finditer(self.text, start):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return brace.start()
        return len(self.text)
