"""Chooses the toolchain: GBDK, else SDCC, else one that it installs."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain import store
from cartsmith.toolchain.installation import (
    GBDK,
    PROGRAM_SUFFIX,
    SDCC,
    Toolchain,
    gbdk_at,
    is_gbdk_folder,
    sdcc_at,
)

CHOICE_VARIABLE = "CARTSMITH_TOOLCHAIN"
_GBDK_VARIABLES = ("GBDK_HOME", "GBDKDIR")


def find_toolchain() -> Toolchain:
    """The toolchain to build with. With none installed, puts one into the user's cache first.

    Finding an installed one only looks at files, so it is cheap enough for a build with
    nothing to do.
    """
    return installed_toolchain() or install_toolchain(forced_choice())


def installed_toolchain() -> Toolchain | None:
    choice = forced_choice()
    gbdk = None if choice == SDCC else find_gbdk()
    return gbdk or (None if choice == GBDK else find_sdcc())


def install_toolchain(name: str | None) -> Toolchain:
    """Installs GBDK or SDCC into the cache; without a name, SDCC wherever apt can give it."""
    # These bring in the network and archive modules, which no later build needs.
    from cartsmith.toolchain import apt, download

    if name == SDCC or (name is None and apt.available()):
        return apt.install_sdcc()
    return download.install_gbdk()


def forced_choice() -> str | None:
    choice = os.environ.get(CHOICE_VARIABLE, "").strip()
    if choice.lower() not in ("", GBDK, SDCC):
        raise CartsmithError(f"{CHOICE_VARIABLE} is {choice!r}", hint=f"use {GBDK} or {SDCC}")
    return choice.lower() or None


def find_gbdk() -> Toolchain | None:
    for variable in _GBDK_VARIABLES:
        # Windows' `set` keeps the quotes that people type around a path.
        if value := os.environ.get(variable, "").strip().strip('"'):
            try:
                return gbdk_at(Path(value).expanduser().resolve())
            except CartsmithError as error:
                hint = f"set {variable} to the folder that holds bin/lcc, or unset it"
                raise CartsmithError([replace(error.problems[0], hint=hint)]) from error
    for folder in _path_folders_with("lcc"):
        home = (folder / f"lcc{PROGRAM_SUFFIX}").resolve().parent.parent
        if is_gbdk_folder(home):
            try:
                return gbdk_at(home)
            except CartsmithError as error:
                hint = f"update it, take it off PATH, or set {CHOICE_VARIABLE}={SDCC}"
                raise CartsmithError([replace(error.problems[0], hint=hint)]) from error
    return gbdk_at(store.folder(GBDK)) if store.is_whole(GBDK) else None


def find_sdcc() -> Toolchain | None:
    for folder in _path_folders_with("sdcc"):
        if toolchain := sdcc_at(folder):
            return toolchain
    return sdcc_at(store.folder(SDCC) / "bin") if store.is_whole(SDCC) else None


def _path_folders_with(program: str) -> Iterator[Path]:
    for entry in filter(None, os.get_exec_path()):
        if os.access(Path(entry, program + PROGRAM_SUFFIX), os.X_OK):
            yield Path(entry).absolute()
