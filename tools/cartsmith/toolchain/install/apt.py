"""Unpacks Debian's SDCC into the user's cache, which needs no root."""

import shutil
import sys
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.toolchain.install import store
from cartsmith.toolchain.install.trial import why_it_cannot_run
from cartsmith.toolchain.programs.installation import SDCC, Toolchain, sdcc_at
from cartsmith.toolchain.programs.process import Finished, run

PACKAGES = ("sdcc", "sdcc-libraries")
_OTHER_WAYS = "install SDCC 4.2 or newer yourself, or run `cartsmith toolchain install gbdk`"


def available() -> bool:
    return bool(shutil.which("apt-get") and shutil.which("dpkg-deb"))


def require() -> None:
    if not available():
        raise CartsmithError("this system has no apt to get SDCC from", hint=_OTHER_WAYS)


def install_sdcc() -> Toolchain:
    return _working_sdcc(store.install(SDCC, _unpack))


def _unpack(staging: Path) -> Path:
    require()
    print(f"Unpacking SDCC from apt into {store.folder(SDCC)}", file=sys.stderr, flush=True)
    for package in _download(staging):
        _check(run(["dpkg-deb", "-x", package, staging]))
    tree = staging / "usr"
    _working_sdcc(tree)
    return tree


def _download(staging: Path) -> list[Path]:
    if run(["apt-get", "download", *PACKAGES], staging).status:
        # The system's lists are absent or stale, and only root may fetch them. Use our own.
        lists, cache = staging / "lists", staging / "cache"
        (lists / "partial").mkdir(parents=True)
        (cache / "archives" / "partial").mkdir(parents=True)
        apt = ["apt-get", "-o", f"Dir::State::Lists={lists}", "-o", f"Dir::Cache={cache}"]
        # One broken source fails the update, though the source that we need may have answered.
        update = run([*apt, "update"], staging)
        _check(run([*apt, "download", *PACKAGES], staging), update)
    return sorted(staging.glob("*.deb"))


def _check(step: Finished, *earlier: Finished) -> None:
    if step.status:
        lines = [line for each in (*earlier, step) for line in each.output.splitlines()]
        complaints = [line for line in lines if line.startswith(("E:", "W: Failed"))] or lines
        raise CartsmithError(
            "\n  ".join([f"{step.program} could not get SDCC:", *complaints]), hint=_OTHER_WAYS
        )


def _working_sdcc(tree: Path) -> Toolchain:
    toolchain = sdcc_at(tree / "bin")
    if toolchain is None:
        raise CartsmithError("this system's apt has no SDCC as new as 4.2", hint=_OTHER_WAYS)
    if problem := why_it_cannot_run(toolchain, store.folder(SDCC)):
        raise CartsmithError([problem])
    return toolchain
