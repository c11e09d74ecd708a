"""Finds a file that another file names, as a Tiled map does its tile set. It imports no Pillow."""

import os
from collections.abc import Callable
from pathlib import Path

# From the naming file's folder, and the name as it is written there.
Locate = Callable[[Path, str], Path]


def beside(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name.replace("\\", "/")))
