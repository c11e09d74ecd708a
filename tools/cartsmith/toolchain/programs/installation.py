"""Recognises an installed GBDK or SDCC by its files, without running it."""

import os
import re
import sys
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.programs.process import in_code_page, run

GBDK, SDCC, RGBDS = "gbdk", "sdcc", "rgbds"
RUNTIME = Path(__file__).parents[1] / "fallback" / "runtime"
# The routines that go with assets, for games built with either toolchain.
KIT = Path(__file__).parents[1] / "kit"
PROGRAM_SUFFIX = ".exe" if sys.platform == "win32" else ""

_SDCC_PROGRAMS = ("sdcc", "sdasgb", "sdldgb")
_PREPROCESSOR = ("sdcpp", "../libexec/sdcc/cc1")
# The port was called gbz80 before SDCC 4.2 and GBDK 4.1, so this file also proves the version.
_LIBRARY = Path("lib/sm83/sm83.lib")
_GBDK_HEADER = Path("include/gb/gb.h")
_GBDK_START_UP = Path("lib/gb/crt0.o")
_GBDK_LIBRARY = Path("lib/gb/gb.lib")
_LCC_LONGEST_HOME = 110


class Toolchain(NamedTuple):
    """GBDK, or SDCC with cartsmith's runtime.

    `home` holds `include/` and `lib/`. `identity` changes whenever a program or library does.
    """

    name: str
    programs: Path
    home: Path
    identity: str

    def program(self, name: str) -> Path:
        return self.programs / (name + PROGRAM_SUFFIX)

    @property
    def lcc(self) -> Path:
        """GBDK's driver, which builds paths in a fixed buffer and gives `%` a meaning."""
        if len(os.fsencode(self.home)) > _LCC_LONGEST_HOME or "%" in str(self.home):
            raise CartsmithError(
                f"lcc cannot run from a path that has a % or more than {_LCC_LONGEST_HOME} bytes",
                file=self.home,
                hint="move GBDK, and set GBDK_HOME to its new folder",
            )
        if not in_code_page(str(self.home)):
            raise CartsmithError(
                "lcc cannot run from a path with letters that the system's code page lacks",
                file=self.home,
                hint="set CARTSMITH_CACHE to a folder such as C:\\cartsmith, or move GBDK",
            )
        return self.program("lcc")

    @property
    def library(self) -> Path:
        return self.home / _LIBRARY

    @property
    def start_up(self) -> Path:
        """GBDK's start-up object, which lcc links first."""
        return self.home / _GBDK_START_UP

    @property
    def version(self) -> str:
        """For SDCC this runs the compiler, once in each process."""
        if self.name == SDCC:
            return _sdcc_version(self)
        header = self.home / "include/gbdk/version.h"
        found = header.is_file() and re.search(rb"__GBDK_VERSION\s+(\d+)", header.read_bytes())
        return ".".join(found[1].decode()) if found else "of unknown version"

    def __str__(self) -> str:
        if self.name == GBDK:
            return f"GBDK {self.version}"
        return f"SDCC {self.version} with cartsmith's runtime"


def is_gbdk_folder(home: Path) -> bool:
    """Whether this is some GBDK, though perhaps an old or damaged one."""
    return (home / _GBDK_HEADER).is_file()


def gbdk_at(home: Path) -> Toolchain:
    """The GBDK that is unpacked at `home`, or a CartsmithError that says what it lacks."""
    files = [home / _GBDK_HEADER, *_programs(home / "bin", ("lcc", *_SDCC_PROGRAMS))]
    files += [home / _LIBRARY, home / _GBDK_LIBRARY, home / _GBDK_START_UP]
    for file in files:
        if not file.is_file():
            raise CartsmithError(
                f"not a whole GBDK 4.1 or newer: it lacks {file.relative_to(home).as_posix()}",
                file=home,
            )
    return Toolchain(GBDK, home / "bin", home, _identity(files, home / "bin"))


def sdcc_at(programs: Path) -> Toolchain | None:
    """The SDCC 4.2 or newer whose programs are in this folder, if there is one."""
    files = _programs(programs, _SDCC_PROGRAMS)
    if not all(file.is_file() for file in files):
        return None
    for home in _sdcc_homes(files[0]):
        if (home / _LIBRARY).is_file() and not is_gbdk_folder(home):
            return Toolchain(SDCC, programs, home, _identity([*files, home / _LIBRARY], programs))
    return None


def _sdcc_homes(compiler: Path) -> Iterable[Path]:
    prefix = compiler.resolve().parent.parent
    yield prefix / "share" / "sdcc"
    yield prefix  # Windows
    if not is_gbdk_folder(prefix):
        # A wrapper script, or an unusual layout: only the compiler knows.
        lines = run([compiler, "-msm83", "--print-search-dirs"]).output.splitlines()
        yield from (Path(line).parent.parent for line in lines if Path(line).name == "sm83")


def _programs(folder: Path, names: Iterable[str]) -> list[Path]:
    return [folder / (name + PROGRAM_SUFFIX) for name in names]


def _identity(files: list[Path], programs: Path) -> str:
    files = [*files, *filter(Path.is_file, _programs(programs, _PREPROCESSOR))]
    stamps = [(str(file), (info := file.stat()).st_size, info.st_mtime_ns) for file in files]
    return f"{files[0]} {zlib.crc32(ascii(stamps).encode()):08x}"


@cache
def _sdcc_version(toolchain: Toolchain) -> str:
    compiler = toolchain.program("sdcc")
    output = run([compiler, "--version"]).output
    if found := re.search(r"\s(\d+\.\d+\.\d+)\s", output):
        return found[1]
    raise CartsmithError(f"it does not run here: {output.strip()}", file=compiler)
