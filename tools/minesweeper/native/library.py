"""Finds or builds what the engines run: gb/core as a shared library, and the ROM.

A checkout builds into its own build folder. An installed wheel carries the core's sources (see
setup.py), and compiles them into the user's cache on first use.
"""

import hashlib
import os
import sysconfig
from pathlib import Path

from cartsmith.base.files.atomic import write_atomic
from cartsmith.base.files.lock import locked
from cartsmith.errors import CartsmithError
from cartsmith.rom import Target
from cartsmith.toolchain.compile.host import SHARED_LIBRARY_SUFFIX, build_shared_library
from cartsmith.toolchain.install.store import CACHE_VARIABLE, cache_folder
from minesweeper.limits import CARTRIDGE, HOST, Limits

_PACKAGE = Path(__file__).resolve().parents[1]
_PACKAGED_SOURCES = _PACKAGE / "sources"
_CHECKOUT = _PACKAGE.parent.parent
_LIBRARY_NAME = f"minesweeper{SHARED_LIBRARY_SUFFIX}"
_LIMITS_TEMPLATE = "gb/templates/ms_limits.h.j2"
_DIGEST_CHARACTERS = 16


def sources_root() -> Path:
    """The folder that holds levels.yaml and gb/core."""
    return _PACKAGED_SOURCES if _PACKAGED_SOURCES.is_dir() else _CHECKOUT


def library_path() -> Path:
    """Brings the library up to date, unless MINESWEEPER_CORE names a build to use instead."""
    if chosen := _chosen_file("MINESWEEPER_CORE"):
        return chosen
    if sources_root() != _CHECKOUT:
        return _cached_library()
    from cartsmith.project import build

    library = build(_CHECKOUT, rom=False, host=True).library
    assert library is not None
    return library


def rom_path() -> Path:
    """Brings the ROM for both consoles up to date, unless MINESWEEPER_ROM names one to use."""
    if chosen := _chosen_file("MINESWEEPER_ROM"):
        return chosen
    if sources_root() != _CHECKOUT:
        raise CartsmithError(
            "the rom engine needs the cartridge, which is not in the installed package",
            hint="run it in a clone of the project, or set MINESWEEPER_ROM to a built "
            "minesweeper.gb that has its .sym file beside it",
        )
    from cartsmith.project import build

    return build(_CHECKOUT).roms[Target.DUAL]


def compile_core(core: Path, folder: Path) -> Path:
    """Compiles the C files in `core`, which may be an altered copy, to a library in `folder`."""
    write_limits_header(folder, HOST)
    library = folder / _LIBRARY_NAME
    build_shared_library(sorted(core.glob("*.c")), (core, folder), {}, library)
    return library


def write_limits_header(folder: Path, host_limits: Limits) -> None:
    import jinja2

    template = jinja2.Template((sources_root() / _LIMITS_TEMPLATE).read_text(encoding="utf-8"))
    header = template.render(cartridge_limits=CARTRIDGE, host_limits=host_limits)
    write_atomic(folder / "ms_limits.h", header + "\n")


def _chosen_file(variable: str) -> Path | None:
    if not (chosen := os.environ.get(variable)):
        return None
    if not Path(chosen).is_file():
        raise CartsmithError(f"{variable} names it, but there is no such file", file=chosen)
    return Path(chosen).absolute()


def _cached_library() -> Path:
    """The folder is named after all that goes into the library, so it is never out of date."""
    core = sources_root() / "gb/core"
    digest = hashlib.sha256(f"{sysconfig.get_platform()} {HOST}".encode())
    for source in sorted([*core.glob("*.[ch]"), sources_root() / _LIMITS_TEMPLATE]):
        digest.update(source.name.encode() + b"\0" + source.read_bytes())
    folder = cache_folder() / "minesweeper" / digest.hexdigest()[:_DIGEST_CHARACTERS]
    library = folder / _LIBRARY_NAME
    if not library.is_file():
        try:
            with locked(folder / "lock"):
                if not library.is_file():
                    compile_core(core, folder)
        except OSError as error:
            raise CartsmithError(
                f"cannot build the game's core here: {error.strerror}",
                file=folder,
                hint=f"{CACHE_VARIABLE} chooses another folder; --engine model needs none",
            ) from error
    return library
