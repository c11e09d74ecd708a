"""Where people keep emulators on Windows. Most come as a zip, which no installer puts on PATH."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Each environment variable names a folder; these are the places in it.
_PLACES = {
    "PROGRAMFILES": ("",),
    "PROGRAMFILES(X86)": ("",),
    "LOCALAPPDATA": ("Programs",),
    "USERPROFILE": ("scoop/apps", "", "Desktop", "Documents", "Downloads"),
    "ONEDRIVE": ("Desktop", "Documents"),
    "SYSTEMDRIVE": ("", "tools", "gbdk"),
}


def folders_of(emulator: str) -> Iterator[Path]:
    """Those whose names start with the emulator's, as `bgbw64` and `mGBA-0.10.5-win64` do."""
    for variable, places in _PLACES.items():
        for place in places if (top := os.environ.get(variable)) else ():
            # Without the slash, `C:` would mean the current folder.
            for folder in _subfolders(Path(f"{top}/", place), emulator):
                yield folder
                # Explorer unpacks a zip's own folder into another. Scoop's is `current`.
                yield from _subfolders(folder, emulator)
                yield folder / "current"


def _subfolders(parent: Path, prefix: str) -> list[Path]:
    """The highest version first."""
    names = []
    with suppress(OSError):
        names = [name for name in os.listdir(parent) if name.lower().startswith(prefix.lower())]
    names.sort(key=lambda name: ([*map(int, re.findall("[0-9]+", name))], name), reverse=True)
    return [parent / name for name in names if os.path.isdir(parent / name)]
