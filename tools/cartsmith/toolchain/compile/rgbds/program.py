"""Finds RGBDS: in the folder that the variable RGBDS names, or else on PATH."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.search import Search
from cartsmith.toolchain.programs.installation import PROGRAM_SUFFIX
from cartsmith.toolchain.programs.process import run

FOLDER_VARIABLE = "RGBDS"
RGBDS_PROGRAMS = ("rgbasm", "rgblink", "rgbfix", "rgbgfx")
# A ROM must not depend on when or where it was built, nor a message on the terminal.
VARIABLES = {"SOURCE_DATE_EPOCH": "0", "TZ": "UTC0", "FORCE_COLOR": "0"}
# With glibc's heap grown in large steps, a large game assembles and links a little sooner.
VARIABLES |= {"MALLOC_TOP_PAD_": str(16 << 20), "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}

_NAME = f"rgbasm{PROGRAM_SUFFIX}"
_RELEASES = "https://github.com/gbdev/rgbds/releases"
_INSTALLERS = {"brew": "brew install", "pacman": "sudo pacman -S", "apk": "sudo apk add"}


class Rgbds(NamedTuple):
    """`identity` changes whenever one of the two programs does."""

    rgbasm: Path
    rgblink: Path
    identity: str

    @property
    def version(self) -> str:
        return _version(self)

    def __str__(self) -> str:
        return self.version.replace("rgbasm v", "RGBDS ")


def rgbasm_search() -> Search:
    """A new rgbasm in one of these folders may take the place of the one that was found."""
    chosen = os.environ.get(FOLDER_VARIABLE, "").strip().strip('"')
    folders = [chosen, *os.get_exec_path()]
    return Search(tuple(os.path.abspath(folder) for folder in folders if folder), (_NAME,))


def find_rgbasm() -> Path | None:
    files = (os.path.join(folder, _NAME) for folder in rgbasm_search().folders)
    return next((Path(f) for f in files if os.path.isfile(f) and os.access(f, os.X_OK)), None)


def installed_rgbds() -> Rgbds | None:
    """The linker is the one beside rgbasm, as only that is sure to read its objects."""
    if (rgbasm := find_rgbasm()) is None:
        return None
    programs = rgbasm, rgbasm.with_name(f"rgblink{PROGRAM_SUFFIX}")
    stamps = [
        (each.st_size, each.st_mtime_ns) for each in map(os.stat, filter(Path.exists, programs))
    ]
    return Rgbds(*programs, f"{rgbasm} {stamps}")


def find_rgbds() -> Rgbds:
    if rgbds := installed_rgbds():
        return rgbds
    raise CartsmithError("this game needs RGBDS, which is not installed", hint=install_hint())


def install_hint() -> str:
    from shutil import which

    if sys.platform != "win32" and (installer := next(filter(which, _INSTALLERS), None)):
        return f"run `{_INSTALLERS[installer]} rgbds`"
    system = {"win32": "Windows", "darwin": "macOS"}.get(sys.platform, "Linux")
    return (
        f"unpack the archive for {system} from {_RELEASES}, "
        f"and put its folder on PATH or in the variable {FOLDER_VARIABLE}"
    )


def version_of(rgbasm: Path) -> str:
    return run([rgbasm, "-V"]).output.strip().partition("\n")[0] or "this rgbasm"


@cache
def _version(rgbds: Rgbds) -> str:
    return version_of(rgbds.rgbasm)
