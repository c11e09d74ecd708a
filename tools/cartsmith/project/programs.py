"""Finds the program that a rule's first word names."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.choice import Choice, in_effect
from cartsmith.toolchain.find import find_gbdk, find_toolchain

GBDK_PROGRAMS = (
    *("bankpack", "gbcompress", "lcc", "makebin", "png2asset", "png2hicolorgb", "romusage"),
    *("sdar", "sdasgb", "sdcc", "sdldgb"),
)


class Programs:
    def __init__(self, root: Path, project: Choice) -> None:
        self._root, self._project = root, project
        self._found: dict[str, str | None] = {"python": sys.executable}

    @cached_property
    def search_path(self) -> str:
        """GBDK's tools come first, even where SDCC compiles."""
        folders = os.get_exec_path()
        with suppress(CartsmithError):
            if gbdk := find_gbdk(in_effect(self._project).version):
                folders.insert(0, str(gbdk.programs))
        return os.pathsep.join(folders)

    def find(self, word: str) -> str | None:
        own = self._root / word.replace("\\", "/")
        if own.name != word:  # It has a folder. A step may have made it only just now.
            return shutil.which(own) or (str(own) if os.path.isfile(own) else None)
        if word not in self._found:
            self._found[word] = shutil.which(word, path=self.search_path)
        return self._found[word]

    def identity(self, word: str) -> object:
        """An installed program is known by its size and time. One in the project is an input."""
        program = self.find(word)
        if word == "python":
            return sys.version
        if program is None or Path(word).name != word:
            return None
        status = Path(program).stat()
        return program, status.st_size, status.st_mtime_ns


def programs_for(commands: Iterable[Sequence[str]], root: Path, project: Choice) -> Programs:
    if any(command[0] in GBDK_PROGRAMS for command in commands):
        # These run before the compiler, whose first use would install GBDK.
        find_toolchain(project)
    return Programs(root, project)
