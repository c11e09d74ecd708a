"""Guesses whether a step will read a file that is yet to be made, from the text of its inputs.

That matters only until the step has run once: then its record says what it reads. A wrong yes
runs a task early. A wrong no is caught when the step has run.
"""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

_MAX_BYTES = 4 * 1024 * 1024


class NamesInText:
    """Reads the files only when it is first asked."""

    def __init__(
        self, files: Callable[[], Iterable[Path]], keep: re.Pattern[bytes] | None = None
    ) -> None:
        self._files, self._keep = files, keep

    def names(self, file: Path) -> bool:
        return self._has(file.name)

    def might_be_opened(self, file: Path) -> bool:
        """By its name, or by a pattern or its folder's name, as code that lists a folder does."""
        spellings = (file.name, f"*{file.suffix or '.'}")
        return any(map(self._has, spellings)) or self._has(file.parent.name, ends="\"'/")

    def _has(self, name: str, ends: str = "") -> bool:
        if (word := os.fsencode(name)) not in self._text:
            return False
        end = b"[%b]" % ends.encode() if ends else rb"(?!\w)"
        return bool(re.search(rb"(?<![\w.])" + re.escape(word) + end, self._text))

    @cached_property
    def _text(self) -> bytes:
        pieces: list[bytes] = []
        for file in self._files():
            with suppress(OSError), file.open("rb") as stream:
                text = stream.read(_MAX_BYTES)
                pieces += self._keep.findall(text) if self._keep else [text]
        return b"\n".join(pieces)
