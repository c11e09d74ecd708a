"""Chooses the toolchain: the one asked for, else one that is there, else one that it installs."""

import os
import sys
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.install import stand_in, store
from cartsmith.toolchain.install.choice import ANY, CHOICE_VARIABLE, Choice, in_effect, is_offline
from cartsmith.toolchain.programs.installation import (
    GBDK,
    PROGRAM_SUFFIX,
    SDCC,
    Toolchain,
    gbdk_at,
    is_gbdk_folder,
    sdcc_at,
)

_GBDK_VARIABLES = ("GBDK_HOME", "GBDKDIR")
# While one thread tries GBDK again, another must not go ahead with SDCC.
_FINDING = threading.Lock()


def find_toolchain(project: Choice = ANY) -> Toolchain:
    """The toolchain to build with. With none installed, puts one into the user's cache first.

    Finding an installed one only looks at files, so it is cheap enough for a build with
    nothing to do.
    """
    with _FINDING:
        return installed_toolchain(project) or install_toolchain(in_effect(project))


def installed_toolchain(project: Choice = ANY) -> Toolchain | None:
    """None if a build would first install one, or try again to get GBDK in place of SDCC."""
    choice = in_effect(project)
    gbdk = None if choice.name == SDCC else find_gbdk(choice.version)
    if gbdk or choice.name == GBDK:
        return gbdk
    sdcc = find_sdcc()
    if sdcc and not choice.name and stand_in.is_standing_in(sdcc) and stand_in.is_retry_due():
        return None
    return sdcc


def install_toolchain(choice: Choice) -> Toolchain:
    """Installs it into the cache. With no choice, SDCC stands in for a GBDK that does not come."""
    # These bring in the network and archive modules, which no later build needs.
    from cartsmith.toolchain.install import apt, download

    if choice.name == SDCC:
        return apt.install_sdcc()
    sdcc = find_sdcc()
    if choice.name == GBDK or not (sdcc or apt.available()):
        return download.install_gbdk(choice.version)
    if not is_offline():
        stand_in.note_try()  # Beforehand, so that a try which Ctrl-C ends counts too.
    try:
        return download.install_gbdk(tries=1 if sdcc else download.TRIES)
    except CartsmithError as error:
        print(
            f"Using SDCC instead of GBDK ({error.problems[0].cause}).\n"
            "  A later build tries GBDK again. `cartsmith toolchain install gbdk` tries now, "
            "and `cartsmith toolchain install sdcc` keeps SDCC.",
            file=sys.stderr,
            flush=True,
        )
    return sdcc or apt.install_sdcc()


def find_gbdk(version: str = "") -> Toolchain | None:
    return next((each for each in _gbdks() if not version or each.version == version), None)


def _gbdks() -> Iterator[Toolchain]:
    for variable in _GBDK_VARIABLES:
        # Windows' `set` keeps the quotes that people type around a path.
        if value := os.environ.get(variable, "").strip().strip('"'):
            hint = f"set {variable} to the folder that holds bin/lcc, or unset it"
            yield _gbdk_or_hint(Path(value).expanduser().resolve(), hint)
    for folder in _path_folders_with("lcc"):
        home = (folder / f"lcc{PROGRAM_SUFFIX}").resolve().parent.parent
        if is_gbdk_folder(home):
            hint = f"update it, take it off PATH, or set {CHOICE_VARIABLE}={SDCC}"
            yield _gbdk_or_hint(home, hint)
    for name in filter(store.is_whole, store.GBDK_FOLDERS.values()):
        yield gbdk_at(store.folder(name))


def _gbdk_or_hint(home: Path, hint: str) -> Toolchain:
    try:
        return gbdk_at(home)
    except CartsmithError as error:
        raise CartsmithError([replace(error.problems[0], hint=hint)]) from error


def find_sdcc() -> Toolchain | None:
    for folder in _path_folders_with("sdcc"):
        if toolchain := sdcc_at(folder):
            return toolchain
    return sdcc_at(store.folder(SDCC) / "bin") if store.is_whole(SDCC) else None


def _path_folders_with(program: str) -> Iterator[Path]:
    for entry in filter(None, os.get_exec_path()):
        if os.access(Path(entry, program + PROGRAM_SUFFIX), os.X_OK):
            yield Path(entry).absolute()
