"""Finds rgbasm: in the folder that the variable RGBDS names, or else on PATH."""

import os
from pathlib import Path

from cartsmith.base.files.search import Search

FOLDER_VARIABLE = "RGBDS"

_NAME = "rgbasm.exe" if os.name == "nt" else "rgbasm"


def rgbasm_search() -> Search:
    """A new rgbasm in one of these folders may take the place of the one that was found."""
    chosen = os.environ.get(FOLDER_VARIABLE, "").strip().strip('"')
    folders = [chosen, *os.get_exec_path()]
    return Search(tuple(os.path.abspath(folder) for folder in folders if folder), (_NAME,))


def find_rgbasm() -> Path | None:
    files = (os.path.join(folder, _NAME) for folder in rgbasm_search().folders)
    return next((Path(f) for f in files if os.path.isfile(f) and os.access(f, os.X_OK)), None)
