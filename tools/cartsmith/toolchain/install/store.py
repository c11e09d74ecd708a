"""The toolchains in the user's cache.

Each is unpacked beside its place and renamed into it, with a manifest of the size of every file.
One whose files do not match counts as absent, and the next install replaces it.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files import in_use
from cartsmith.base.files.lock import locked

CACHE_VARIABLE = "CARTSMITH_CACHE"
MANIFEST = "cartsmith-manifest.json"
# By version, the newest first.
GBDK_FOLDERS = {version: f"gbdk-{version}" for version in ("4.5.0", "4.4.0")}
# Only what a build reads is listed, since every build checks the list.
_LISTED = ("bin/*", "libexec/**/*", "**/include/**/*", "**/lib/sm83/*", "lib/gb/*")


def cache_folder() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).expanduser().absolute()
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Caches"
    else:
        base = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.path.expanduser(base), "cartsmith").absolute()  # noqa: PTH111 (never raises)


def folder(name: str) -> Path:
    return cache_folder() / "toolchains" / name


def is_whole(name: str) -> bool:
    home = folder(name)
    try:
        sizes = json.loads((home / MANIFEST).read_bytes())
        return bool(sizes) and all((home / file).stat().st_size == sizes[file] for file in sizes)
    except (OSError, ValueError, TypeError):
        return False


def install(name: str, unpack: Callable[[Path], Path]) -> Path:
    """Makes `folder(name)` whole. `unpack` fills an empty folder and returns the tree in it."""
    home = folder(name)
    staging = home.with_name(f"{name}.partial")
    try:
        with locked(home.with_name(f"{name}.lock")):
            if is_whole(name):
                return home
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir()
            try:
                tree = unpack(staging)
                _write_manifest(tree)
                if home.exists():
                    home.rename(staging / "damaged")
                in_use.replace(tree, home)  # A virus scanner may be reading the new programs.
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise CartsmithError(
            f"cannot install {name} here: {error.strerror or error}",
            file=home.parent,
            hint=f"{CACHE_VARIABLE} chooses another folder",
        ) from error
    return home


def _write_manifest(tree: Path) -> None:
    files = sorted(file for pattern in _LISTED for file in tree.glob(pattern) if file.is_file())
    sizes = {file.relative_to(tree).as_posix(): file.stat().st_size for file in files}
    (tree / MANIFEST).write_text(json.dumps(sizes), encoding="ascii")
