"""Finds the line to show for a fault. An object has no lines, so this searches the source."""

import re
from pathlib import Path

from cartsmith.toolchain.c_text import line_at, without_comments

_PARAMETERS = r"\((?:[^(){};]|\([^(){};]*\))*\)"


class SourceText:
    """Names are the linker's. A prebuilt object has no text."""

    def __init__(self, file: Path) -> None:
        suffix = file.suffix.lower()
        self.is_c = suffix == ".c"
        self.text = without_comments(file) if suffix in (".c", ".s", ".asm") else ""
        if not self.is_c:
            self.text = re.sub(r";.*", "", self.text)

    def line_of(self, function: str, *patterns: str) -> int | None:
        """Of the first pattern that is found in the function, or else of the function itself."""
        definition = self._definition(function)
        start = definition.end() if definition else 0
        end = self._end_of_body(start) if definition and self.is_c else len(self.text)
        for pattern in patterns:
            if found := re.compile(pattern).search(self.text, start, end):
                return line_at(self.text, found.start())
        return line_at(self.text, definition.start()) if definition else None

    def word(self, name: str) -> str:
        """The pattern for a name."""
        return rf"(?<![\w.]){re.escape(name.removeprefix('_') if self.is_c else name)}\b"

    def is_data(self, name: str) -> bool:
        initialised = rf"{self.word(name)}(?:\s*\[[^\]]*\])*\s*=\s*\{{"
        return self.is_c and not self._definition(name) and bool(re.search(initialised, self.text))

    def _definition(self, name: str) -> re.Match[str] | None:
        after = rf"\s*{_PARAMETERS}(?:[\w\s]|{_PARAMETERS})*\{{" if self.is_c else ":"
        return re.search(self.word(name) + after, self.text) if name else None

    def _end_of_body(self, start: int) -> int:
        depth = 1
        for brace in re.compile("[{}]").finditer(self.text, start):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                return brace.start()
        return len(self.text)
