"""Finds the program that a rule's first word names."""

import os
import re
import shutil
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.compile.rgbds.program import FOLDER_VARIABLE, RGBDS_PROGRAMS, find_rgbds
from cartsmith.toolchain.install.choice import Choice, in_effect
from cartsmith.toolchain.install.find import find_gbdk, find_toolchain
from cartsmith.toolchain.programs.installation import RGBDS

GBDK_PROGRAMS = (
    *("bankpack", "gbcompress", "lcc", "makebin", "png2asset", "png2hicolorgb", "romusage"),
    *("sdar", "sdasgb", "sdcc", "sdldgb"),
)

# Those that a build need not find in the project, wherever its author kept them.
TOOLCHAIN_PROGRAMS = (*GBDK_PROGRAMS, *RGBDS_PROGRAMS)

# These read only the files that their words name, but for the words that start so.
_CONVERTERS = (
    *("cp", "gbcompress", "mod2gbt", "png2asset", "png2hicolorgb"),
    *("rgbfix", "rgbgfx", "uge2source"),
)
_LEADS_ELSEWHERE = ("@", "-use_metafile", "-rel_paths")
_PYTHON = re.compile(r"python[\d.]*|py|cartsmith|.*\.py")


def is_converter(command: Sequence[str]) -> bool:
    """Whether its words name all that it reads."""
    return _name_of(command[0]) in _CONVERTERS and not any(
        word.startswith(_LEADS_ELSEWHERE) for word in command
    )


def is_followed(command: Sequence[str], *, was_traced: bool) -> bool:
    """Whether all that it has read is known. Python's -E, -I and -S keep the tracer out."""
    is_python = bool(_PYTHON.fullmatch(_name_of(command[0])))
    return (was_traced and is_python) or is_converter(command)


def _name_of(program: str) -> str:
    return Path(program.replace("\\", "/")).name.lower().removesuffix(".exe")


class Programs:
    def __init__(self, root: Path, project: Choice) -> None:
        self._root, self._project = root, project
        self._found: dict[str, str | None] = {"python": sys.executable}

    @cached_property
    def search_path(self) -> str:
        """GBDK's tools come first, even where SDCC compiles. RGBDS's come next."""
        folders = os.get_exec_path()
        if rgbds := os.environ.get(FOLDER_VARIABLE, "").strip().strip('"'):
            folders.insert(0, os.path.abspath(rgbds))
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
            return sys.version, sys.prefix
        if program is None or Path(word).name != word:
            return None
        status = Path(program).stat()
        return program, status.st_size, status.st_mtime_ns


def programs_for(commands: Collection[Sequence[str]], root: Path, project: Choice) -> Programs:
    if any(command[0] in GBDK_PROGRAMS for command in commands):
        # These run before the compiler, whose first use would install GBDK.
        find_toolchain(project)
    if any(command[0] == "gbcompress" and "--alg=zx0" in command for command in commands):
        _check_gbcompress_has_zx0(project)
    if project.name == RGBDS:
        find_rgbds()  # One message says how to get it, and not one for each rule that needs it.
    return Programs(root, project)


def _check_gbcompress_has_zx0(project: Choice) -> None:
    """An older one passes over that flag and writes `gb`, which zx0_decompress would garble."""
    gbdk = find_gbdk(in_effect(project).version)
    if gbdk and gbdk.version < "4.5":
        raise CartsmithError(
            f"a rule runs `gbcompress --alg=zx0`, and the gbcompress of {gbdk} has no ZX0",
            hint="use GBDK 4.5, or an asset of `kind: binary` with `compress: zx0`",
        )
